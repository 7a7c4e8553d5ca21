#include "cmdwake/rules/assess.hpp"
#include "cmdwake/shell/powershell.hpp"
#include "cmdwake/util/json.hpp"

namespace cmdwake::rules {
namespace {

// The command of a shell call, or of an MCP tool that runs one. What was typed into a running shell is as
// much a command as the line that started it.
std::string command_of(const Call& call) {
  if (call.kind == ToolKind::mcp && contains(call.arguments, R"("command":")")) {
    return std::string{JsonDocument{call.arguments}.root()["command"].text()};
  }
  if (call.kind != ToolKind::shell) {
    return {};
  }
  return call.input.empty() ? call.command : call.command + "\n" + call.input;
}

} // namespace

shell::CommandLine command_line_of(const Call& call, const Surroundings& around) {
  auto text = command_of(call);
  if (text.empty()) {
    return {};
  }
  if (around.powershell) {
    text = shell::from_powershell(text);
  }
  if (contains(text, "%USERPROFILE%")) {
    text = replace_all(text, "%USERPROFILE%", "~");
  }
  return shell::invocations_behind(text, {call.cwd.empty() ? call.repo : call.cwd, around.home},
                                   around.scripts);
}

} // namespace cmdwake::rules
