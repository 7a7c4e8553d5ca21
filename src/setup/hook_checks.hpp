#pragma once

#include "layers.hpp"

namespace cmdwake::setup {

struct HookReport {
  bool installed = false;
  std::vector<Check> checks;
};

// Whether our hooks are in the agent's settings and would run, and would write to `store`.
HookReport check_hooks(const Agent& agent, const Layers& layers, const std::string& store);

} // namespace cmdwake::setup
