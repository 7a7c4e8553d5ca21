#pragma once

#include "cmdwake/model/event.hpp"
#include "cmdwake/sources/format.hpp"
#include "cmdwake/util/json.hpp"

#include <span>

namespace cmdwake::agents {

using sources::BadRecord;
using sources::Context;
using sources::FormatEntry;
using sources::Match;
using sources::Origin;

// Tools of one kind, and the argument that is worth keeping. File contents never are.
struct Tools {
  std::string_view names; // space-separated
  ToolKind kind;
  std::string_view kept_argument;
};

// An agent's tools, and the keys of their input. Each list of keys is space-separated.
struct ToolTable {
  std::span<const Tools> tools;
  std::string_view target_keys;
  std::string_view description_keys;
  // Whether a tool that is not in the table is an MCP server's, if its name need not start with "mcp__".
  bool (*is_mcp)(std::string_view tool) = nullptr;
  std::string_view folder_keys; // where a command is to run
};

// Fills in the tool and its kind, and but for a command its targets and arguments. A tool that is not in the
// table is a shell if it takes a command.
void describe_tool(Event& event, const ToolTable& table, std::string_view tool, Json input);
// The same, with the command and its folder. A shell call that has no command is of the kind `other`.
void describe_any_tool(Event& event, const ToolTable& table, std::string_view tool, Json input);
void describe_shell_command(Event& event, std::string command);

// The name of the tool in a hook's payload. Throws BadRecord if there is none.
std::string_view required_tool(Json name);
// For a script, or for the words of a command with or without a shell in front. Throws BadRecord for anything
// else.
std::string command_of(Json script_or_words);
// The same, from a tool's whole input.
std::string command_in(Json input);

// A string, or the text parts of a message run together.
std::string text_of(Json content);
void append_line(std::string& text, std::string_view line);

// Sets the exit code and the outcome that it implies.
void set_exit_code(Event& event, std::optional<std::int64_t> code);
// For a call that never ran.
void set_refused(Event& event, Refuser by, std::string_view message);
// Only a command's output is kept, since that of other tools may be a file's content. So is an error's text.
void set_succeeded(Event& event, std::string_view output);
void set_failed(Event& event, std::string_view message);

// What follows the last line break.
std::string_view last_line_of(std::string_view text);
std::string_view without_last_line(std::string_view text);

} // namespace cmdwake::agents
