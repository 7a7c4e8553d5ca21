#pragma once

#include "cmdwake/model/event.hpp"

namespace cmdwake::redact {

// Readers keep a file tool's path and not its text. This closes the other ways by which a file could reach
// the record: attached to a prompt, given to an MCP tool, or quoted by an error.
void leave_out_file_contents(Event& event);

} // namespace cmdwake::redact
