#pragma once

#include "../common/layers.hpp"
#include "cmdwake/agents/file_edit.hpp"

namespace cmdwake::agents::claude {

// What its settings let it do.
Checks exposure_of(const Layers& layers);

// Why the sandbox could not start on this machine; nothing if it could.
std::optional<Check> obstacle_to_sandbox();
// The full paths that commands in the sandbox cannot read.
Strings hidden_in_sandbox(const Layers& layers);
// The credentials that no deny rule keeps from the Read tool.
Strings open_to_read_tool(const Layers& layers);
Strings unasked_install_forms(const Layers& layers);

// With bypassPermissions, a command otherwise leaves the sandbox just by saying that it wants to.
inline constexpr std::string_view k_rule_on_leaving_sandbox = "Bash(dangerouslyDisableSandbox:true)";
bool always_asks_before_leaving_sandbox(const Layers& layers);

// The user's own settings with what these checks miss. It only adds restrictions.
FileEdit made_safer(SavedFile file, const Layers& layers);

} // namespace cmdwake::agents::claude
