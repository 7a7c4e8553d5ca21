#include "tools.hpp"

#include <array>

namespace cmdwake::agents::claude {
namespace {

constexpr std::array<Tools, 8> k_tools{{
    {"Bash PowerShell Monitor", ToolKind::shell},
    {"Read NotebookRead LS", ToolKind::read},
    {"Grep Glob", ToolKind::read, "pattern"},
    {"Write Edit MultiEdit NotebookEdit", ToolKind::write},
    {"WebFetch", ToolKind::web},
    {"WebSearch", ToolKind::web, "query"},
    {"Skill", ToolKind::other, "skill"},
    {"SlashCommand", ToolKind::other},
}};

constexpr ToolTable k_table{
    .tools = k_tools, .target_keys = "file_path notebook_path path url", .description_keys = "description"};

} // namespace

void describe_call(Event& event, std::string_view tool, Json input) {
  describe_tool(event, k_table, tool, input);
  if (event.tool_kind != ToolKind::shell) {
    return;
  }
  if (const auto socket = input["ws"]["url"].text();
      tool == "Monitor" && !input["command"] && !socket.empty()) {
    event.tool_kind = ToolKind::web;
    event.targets = {std::string{socket}};
    return;
  }
  if (input["dangerouslyDisableSandbox"].is_true()) {
    event.arguments = k_sandbox_override;
  }
  event.background = input["run_in_background"].is_true() || tool == "Monitor";
  describe_shell_command(event, command_in(input));
}

} // namespace cmdwake::agents::claude
