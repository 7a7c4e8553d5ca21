#pragma once

#include "cmdwake/render/terminal.hpp"
#include "cmdwake/util/time.hpp"

namespace cmdwake::render {

// A line of `show`: a label, and its value in the next column. Prints nothing for an empty value.
void print_field(Terminal& out, std::string_view label, const std::string& printable,
                 Style style = Style::plain);
// The same for prose, which is broken between words.
void print_wrapped_field(Terminal& out, std::string_view label, const std::string& printable, Style style);
// The same for several values, of which only the first has the label.
void print_fields(Terminal& out, std::string_view label, const Strings& printables);
// Recorded text of several lines under a title. Prints nothing if it is empty.
void print_block(Terminal& out, std::string_view title, std::string_view text);
std::string full_time(Time time);

} // namespace cmdwake::render
