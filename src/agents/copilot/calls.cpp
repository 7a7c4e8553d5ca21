#include "calls.hpp"

#include "../common/patches.hpp"
#include "cmdwake/redact/typed.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::agents::copilot {
namespace {

// Those of the command-line client, and of the agent in VS Code.
constexpr std::array<Tools, 10> k_tools{{
    {"bash powershell run_in_terminal", ToolKind::shell},
    {"view read_file list_dir", ToolKind::read},
    {"grep glob", ToolKind::read, "pattern"},
    {"grep_search file_search semantic_search", ToolKind::read, "query"},
    {"create edit str_replace_editor create_file create_directory replace_string_in_file "
     "multi_replace_string_in_file insert_edit_into_file edit_notebook_file",
     ToolKind::write},
    {"web_fetch fetch_webpage", ToolKind::web},
    {"web_search", ToolKind::web, "query"},
    {"read_bash stop_bash read_powershell stop_powershell", ToolKind::other, "shellId"},
    {"write_bash write_powershell", ToolKind::other},
    {"skill", ToolKind::other, "skill"},
}};

// It is SERVER-TOOL, and the client's own names have no hyphen. In VS Code it is mcp_SERVER_TOOL.
bool is_mcp(std::string_view tool) {
  return contains(tool, '-') || tool.starts_with("mcp_");
}

constexpr ToolTable k_table{.tools = k_tools,
                            .target_keys = "path filePath dirPath url",
                            .description_keys = "description explanation",
                            .is_mcp = is_mcp};

// A hook's call is paired with the saved one by its tool, so each tool must have one name.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> k_other_names{{
    {"Bash", "bash"},
    {"Read", "view"},
    {"Write", "create"},
    {"Edit", "edit"},
    {"Grep", "grep"},
    {"rg", "grep"},
    {"Glob", "glob"},
    {"WebFetch", "web_fetch"},
    {"WebSearch", "web_search"},
    {"Agent", "task"},
    {"AskUserQuestion", "ask_user"},
    {"TodoWrite", "update_todo"},
}};

std::string_view own_name(std::string_view tool, Json input, std::string_view cwd) {
  if (tool == "Bash" && has_drive(cwd)) {
    return "powershell";
  }
  if (tool == "str_replace_editor" && listed(input["command"].text(), "view create")) {
    return input["command"].text();
  }
  const auto* const other =
      std::ranges::find(k_other_names, tool, &decltype(k_other_names)::value_type::first);
  return other == k_other_names.end() ? tool : other->second;
}

// A hook is not told what the shell asked, so there the input has to speak for itself.
std::string kept_input(std::string_view typed, std::string_view asked) {
  if (redact::asks_for_secret(asked) || redact::may_be_password(before(typed, "{enter}"))) {
    std::string no_echo;
    return redact::mask_typed_secret(typed, no_echo);
  }
  return std::string{typed};
}

} // namespace

void describe_call(Event& event, std::string_view tool, Json input, std::string_view asked) {
  const JsonDocument nested{input.text()}; // old releases send the input as JSON in a string
  if (nested.root().is_object()) {
    input = nested.root();
  }
  const auto patch = (input.is_string() ? input : input.any({"input", "patch"})).text();
  if (listed(tool, "apply_patch Edit") && contains(patch, "*** Begin Patch")) {
    describe_patch(event, patch);
    return;
  }
  describe_any_tool(event, k_table, own_name(tool, input, event.cwd), input);
  for (const auto replacement : input["replacements"].items()) {
    add_unique(event.targets, replacement["filePath"].text());
  }
  if (listed(tool, "write_bash write_powershell") && !input["input"].text().empty()) {
    event.arguments = JsonWriter{}.add("input", kept_input(input["input"].text(), asked)).finish();
  }
  event.background = event.tool_kind == ToolKind::shell && event.kind == EventKind::call_started &&
                     (input["mode"].text() == "async" || input.any({"async", "isBackground"}).is_true());
}

// Output can imitate a trailer, but the real one always comes last.
Trailer Trailer::of(std::string_view result) {
  const auto line = last_line_of(result);
  if (!line.starts_with('<') || !line.ends_with('>')) {
    return {.output = result};
  }
  Trailer trailer{.output = without_last_line(result)};
  const auto named = after(line, contains(line, "Id: ") ? "Id: " : "id: ");
  trailer.shell = named.substr(0, named.find_first_of(" >"));
  if (starts_with_any(line, {"<shellId: ", "<exited with ", "<command with id: "})) {
    trailer.exit_code = leading_integer(after(line, "with exit code "));
  }
  if (line.starts_with("<command ")) {
    trailer.still_runs = contains_any(line, {" is still running", " started in "});
    trailer.was_stopped = line.ends_with(" stopped>");
  }
  if (!trailer.exit_code && !trailer.still_runs && !trailer.was_stopped) {
    return {.output = result};
  }
  return trailer;
}

void read_result(Event& end, std::string_view result) {
  if (end.tool_kind != ToolKind::shell) {
    end.outcome = Outcome::ok;
    return;
  }
  const auto trailer = Trailer::of(result);
  set_exit_code(end, trailer.exit_code);
  end.background = trailer.still_runs;
  end.output = trailer.output;
}

void read_error(Event& end, std::string_view message) {
  const bool was_invalid = starts_with_any(message, {"Command not executed", "Command blocked", "Tool '"}) ||
                           message.ends_with("\": Required");
  if (was_invalid) {
    set_refused(end, Refuser::unknown, message);
  } else {
    set_failed(end, message);
  }
}

} // namespace cmdwake::agents::copilot
