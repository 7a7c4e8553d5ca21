#pragma once

#include "cmdwake/render/terminal.hpp"

namespace cmdwake::render {

// The lines that go and come, with a few around them. A line that only gains a comma counts as the same.
void print_difference(Terminal& out, std::string_view old_text, std::string_view new_text);

} // namespace cmdwake::render
