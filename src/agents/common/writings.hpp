#pragma once

#include "cmdwake/model/event.hpp"
#include "cmdwake/util/json.hpp"

// Finds the text that a call puts into files (see Writing).

namespace cmdwake::agents {

// For the input of any agent's tool that writes or edits a file.
void add_writings_of_tool(Event& event, Json input);

// For the hunks of a diff, whose lines start with "+", "-" or a space.
void add_writings_of_diff(Event& event, std::string_view path, const std::vector<std::string_view>& lines);

// For a patch of the `apply_patch` tool.
void add_writings_of_patch(Event& event, std::string_view patch);

} // namespace cmdwake::agents
