#include "tools.hpp"

#include "cmdwake/shell/unwrap.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"
#include "patches.hpp"
#include "writings.hpp"

#include <algorithm>

namespace cmdwake::agents {

namespace {

// Extensions and new releases bring tools that no table has, so their arguments have to say what they do.
ToolKind kind_by_arguments(Json input) {
  const auto command = input.any({"command", "cmd", "commands"});
  const bool is_editors_verb =
      input.any({"path", "old_path"}) &&
      listed(command.text(), "view create str_replace insert undo_edit delete rename");
  if (!is_editors_verb && (!command.text().empty() || !command.texts().empty())) {
    return ToolKind::shell;
  }
  const auto address = (input["urls"] ? input["urls"].at(0) : input["url"]).text();
  return starts_with_any(address, {"http://", "https://"}) ? ToolKind::web : ToolKind::other;
}

} // namespace

void describe_tool(Event& event, const ToolTable& table, std::string_view tool, Json input) {
  event.tool = tool;
  const auto known =
      std::ranges::find_if(table.tools, [&](const Tools& tools) { return listed(tool, tools.names); });
  if (known != table.tools.end()) {
    event.tool_kind = known->kind;
  } else if (tool.starts_with("mcp__") || (table.is_mcp != nullptr && table.is_mcp(tool))) {
    event.tool_kind = ToolKind::mcp;
  } else {
    event.tool_kind = kind_by_arguments(input);
  }
  if (event.tool_kind == ToolKind::web) {
    event.targets = input["urls"].texts();
  }

  if (event.tool_kind != ToolKind::shell) {
    for (const auto key : split(table.target_keys, ' ')) {
      add_unique(event.targets, input[key].text());
    }
  }
  if (event.tool_kind == ToolKind::write) {
    add_writings_of_tool(event, input);
  }
  if (event.tool_kind == ToolKind::mcp) {
    event.arguments = input ? input.dump() : "";
    return;
  }
  for (const auto key : split(table.description_keys, ' ')) {
    if (event.description.empty()) {
      event.description = input[key].text();
    }
  }
  if (known != table.tools.end() && !input[known->kept_argument].text().empty()) {
    event.arguments = JsonWriter{}.add(known->kept_argument, input[known->kept_argument].text()).finish();
  }
}

void describe_any_tool(Event& event, const ToolTable& table, std::string_view tool, Json input) {
  describe_tool(event, table, tool, input);
  if (event.tool_kind != ToolKind::shell) {
    return;
  }
  try {
    describe_shell_command(event, command_in(input));
  } catch (const BadRecord&) {
    event.tool_kind = ToolKind::other;
    return;
  }
  for (const auto key : split(table.folder_keys, ' ')) {
    const auto folder = input[key].text();
    if (is_absolute(folder) || (!folder.empty() && !event.cwd.empty())) {
      event.cwd = resolve_path(event.cwd, folder);
    }
  }
}

void describe_shell_command(Event& event, std::string command) {
  if (event.tool.empty()) {
    event.tool = "Bash";
  }
  event.tool_kind = ToolKind::shell;
  if (contains(command, "*** Begin Patch")) {
    add_writings_of_patch(event, command);
    command = without_patch_bodies(command);
  }
  event.command = std::move(command);
}

std::string command_in(Json input) {
  if (contains_any(input.text(),
                   {R"("command")", R"("cmd")"})) { // a model's JSON that the client could not parse
    return std::string{input.text()};
  }
  if (const auto several = input["commands"].texts(); !several.empty()) {
    return join(several, "\n");
  }
  return command_of(input.any({"command", "cmd", "commands"}));
}

std::string command_of(Json script_or_words) {
  if (script_or_words.is_string()) {
    return std::string{script_or_words.text()};
  }
  const auto words = script_or_words.texts();
  if (words.empty() || words.size() != script_or_words.size()) {
    throw BadRecord{"a shell call's \"command\" is missing or is not text"};
  }
  const bool patch = words.size() == 2 && listed(words[0], "apply_patch applypatch");
  return patch ? "apply_patch <<EOF\n" + words[1] + "\nEOF" : shell::unwrap(words);
}

void append_line(std::string& text, std::string_view line) {
  if (!text.empty()) {
    text += '\n';
  }
  text += line;
}

std::string text_of(Json content) {
  std::string text{content.text()};
  for (const auto part : content.items()) {
    if (part["text"].is_string()) {
      append_line(text, part["text"].text());
    }
  }
  return text;
}

void set_exit_code(Event& event, std::optional<std::int64_t> code) {
  event.exit_code = code;
  if (!code) {
    event.outcome = Outcome::unknown;
  } else {
    event.outcome = *code == 0 ? Outcome::ok : Outcome::failed;
  }
}

void set_refused(Event& event, Refuser by, std::string_view message) {
  event.outcome = Outcome::denied;
  event.refused_by = by;
  event.output = message;
}

void set_succeeded(Event& event, std::string_view output) {
  event.outcome = Outcome::ok;
  if (event.tool_kind == ToolKind::shell) {
    event.exit_code = 0;
    event.output = output;
  }
}

void set_failed(Event& event, std::string_view message) {
  event.outcome = Outcome::failed;
  if (event.tool_kind != ToolKind::write) { // a failed edit may quote the file
    event.output = message;
  }
}

std::string_view required_tool(Json name) {
  if (name.text().empty()) {
    throw BadRecord{"a hook payload's \"tool_name\" is missing or is not text"};
  }
  return name.text();
}

std::string_view last_line_of(std::string_view text) {
  return text.substr(text.rfind('\n') + 1);
}

std::string_view without_last_line(std::string_view text) {
  return contains(text, '\n') ? text.substr(0, text.rfind('\n')) : std::string_view{};
}

} // namespace cmdwake::agents
