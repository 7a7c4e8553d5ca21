#pragma once

#include "../common/layers.hpp"

namespace cmdwake::agents::codex {

// An administrator's limits. It is the strongest layer, but most of its keys are not those of config.toml.
inline constexpr std::string_view k_requirements = "/etc/codex/requirements.toml";
inline constexpr std::string_view k_managed_config = "/etc/codex/managed_config.toml";
inline constexpr std::string_view k_system_hooks = "/etc/codex/hooks.json";

// The files that Codex reads when it is started in this folder.
Layers layers_here();

// Absent if there are none.
Json requirements_in(const Layers& layers);

// "trusted" or "untrusted", as the user answered for a folder of this project; empty if they have not.
std::string trust_in(const std::string& folder, const Layers& layers);

} // namespace cmdwake::agents::codex
