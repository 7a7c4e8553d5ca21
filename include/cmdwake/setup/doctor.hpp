#pragma once

#include "cmdwake/config/config.hpp"
#include "cmdwake/util/text.hpp"

namespace cmdwake::setup {

struct Check {
  // Only `broken` means that something is not being recorded that the user set up to be.
  enum class Status { ok, note, warning, broken };

  Status status;
  std::string text;
  std::string remedy;
};

struct CheckGroup {
  std::string title;
  std::vector<Check> checks;
};

// Is each agent recorded, is the store healthy, and how far could each agent reach. Changes nothing.
std::vector<CheckGroup> examine(const std::string& store, const Config& config);

} // namespace cmdwake::setup
