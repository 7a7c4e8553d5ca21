#pragma once

#include "cmdwake/render/terminal.hpp"

namespace cmdwake::render {

// Puts printable text (see printable.hpp) into Markdown so that it stays text. Backslashes would not do:
// GitHub finds mentions, addresses and issue numbers after it has removed them. It finds none in code.

// A code span. Empty for no text.
std::string markdown_code(std::string_view printable);

// Words and the punctuation of sentences as they are, and all else in code spans. It must not start a line.
std::string markdown_prose(std::string_view printable);

// A fenced block of recorded text, which may have several lines.
void print_markdown_block(Terminal& out, std::string_view text);

// The first row is the header. The cells are printable text.
void print_markdown_table(Terminal& out, const std::vector<Strings>& rows);

} // namespace cmdwake::render
