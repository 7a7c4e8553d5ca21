#pragma once

#include "cmdwake/agents/check.hpp"
#include "cmdwake/config/config.hpp"

namespace cmdwake::setup {

using agents::Check;
using agents::Checks;

struct CheckGroup {
  std::string_view topic; // for programs: store, git, recording or exposure
  std::string_view agent; // empty if it is about none
  std::string title;
  Checks checks;
  bool agent_is_absent = false; // from this machine, so that its checks matter little
};

// Is the store healthy, does git work, is each agent recorded, and how far could each reach. Changes nothing.
std::vector<CheckGroup> examine(const std::string& store, const Config& config);

} // namespace cmdwake::setup
