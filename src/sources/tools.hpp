#pragma once

#include "cmdwake/model/event.hpp"
#include "cmdwake/util/json.hpp"

// What the agents' tools are and which parts of their input we keep. File contents are never among them.
namespace cmdwake::sources {

// Fills in the tool, its kind, and its command, targets or arguments. Throws BadRecord for a command
// that is not text.
void describe_call(Event& event, std::string_view tool, Json input);

void describe_command(Event& event, std::string command);
// For a script, or for the words of a command with or without a shell in front.
std::string command_of(Json script_or_words);

void describe_patch(Event& event, std::string_view patch);
// For Codex's lists of changes: an array of objects with a path, or an object keyed by path.
void describe_changes(Event& event, Json changes);

// A string, or the text parts of a message run together.
std::string text_of(Json content);

// Sets the exit code and the outcome that it implies.
void set_exit_code(Event& event, std::optional<std::int64_t> code);

} // namespace cmdwake::sources
