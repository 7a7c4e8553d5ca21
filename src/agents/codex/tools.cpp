#include "tools.hpp"

#include "../common/writings.hpp"
#include "cmdwake/shell/invocation.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <array>

namespace cmdwake::agents::codex {
namespace {

constexpr std::string_view k_shells = "shell shell_command exec_command local_shell container.exec";

constexpr std::array<Tools, 5> k_tools{{
    {"Bash", ToolKind::shell},
    {"view_image read_file list_dir", ToolKind::read},
    {"grep_files", ToolKind::read, "pattern"},
    {"apply_patch", ToolKind::write},
    {"WebSearch web_search", ToolKind::web, "query"},
}};

constexpr ToolTable k_table{.tools = k_tools,
                            .target_keys = "file_path path dir_path url",
                            .description_keys = "description justification"};

// Its hooks call every shell "Bash", and run the namespace of the tools for sub-agents into their names.
std::string usual_name(std::string_view tool) {
  constexpr std::string_view k_namespace = "collaboration";
  if (tool.starts_with(k_namespace) && !contains(tool, '.')) {
    return format("{}.{}", k_namespace, after(tool, k_namespace));
  }
  return std::string{listed(tool, k_shells) ? "Bash" : tool};
}

// Codex applies `[cd DIR &&] apply_patch <<EOF` itself. With anything else around it, it is a command.
bool describe_heredoc_patch(Event& event, std::string_view command) {
  const auto first_line = before(command, "\n");
  const auto body = after(command, "\n");
  if (!contains(first_line, "apply") || !trim(body).starts_with("*** Begin Patch")) {
    return false;
  }
  const auto end_mark = trim(after(body, "\n*** End Patch"));
  if (contains(end_mark, '\n') ||
      (!end_mark.empty() && contains(before(body, "\n*** End Patch"), format("\n{}\n", end_mark)))) {
    return false;
  }
  const auto programs = shell::invocations_of(first_line, {.cwd = event.cwd}).invocations;
  if (programs.empty() || !listed(programs.back().program, "apply_patch applypatch") ||
      !std::all_of(programs.begin(), programs.end() - 1,
                   [](const auto& other) { return other.program == "cd"; })) {
    return false;
  }
  describe_patch(event, body);
  if (programs.size() > 1) {
    for (auto& target : event.targets) {
      target = resolve_path(programs.back().cwd, target);
    }
    for (auto& writing : event.writings) {
      writing.path = resolve_path(programs.back().cwd, writing.path);
    }
  }
  return true;
}

} // namespace

void describe_command(Event& event, std::string command) {
  if (!describe_heredoc_patch(event, command)) {
    describe_shell_command(event, std::move(command));
  }
}

void describe_call(Event& event, std::string_view tool, Json input) {
  describe_tool(event, k_table, usual_name(tool), input);
  if (tool == "apply_patch") {
    describe_patch(event, input.is_string() ? input.text() : input.any({"command", "input", "patch"}).text());
  } else if (event.tool_kind == ToolKind::shell) {
    if (const auto folder = input["workdir"].text(); !folder.empty()) {
      event.cwd = resolve_path(event.cwd, folder);
    }
    describe_command(event, command_in(input));
  }
}

void describe_changes(Event& event, Json changes) {
  Strings paths;
  Strings destinations;
  for (const auto change : changes.items()) {
    paths.emplace_back(change["path"].text());
  }
  for (const auto& [path, change] : changes.members()) {
    paths.emplace_back(path);
    const auto details = change.any({"add", "update"}) ? change.any({"add", "update"}) : change;
    const auto moved = details["move_path"];
    if (moved.is_string()) {
      destinations.emplace_back(moved.text());
    }
    if (details["content"] && change["type"].text() != "delete") {
      event.writings.push_back({std::string{path}, std::string{details["content"].text()}, {}, true});
    }
    add_writings_of_diff(event, moved.is_string() ? moved.text() : path,
                         split(details["unified_diff"].text(), '\n'));
  }
  set_patch_targets(event, std::move(paths), destinations);
}

} // namespace cmdwake::agents::codex
