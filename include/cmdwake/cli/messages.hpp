#pragma once

#include "cmdwake/render/terminal.hpp"
#include "cmdwake/util/error.hpp"

// What goes to stderr. All of it is masked and escaped, since it may quote input.
namespace cmdwake::cli {

void report(const Error& error);
void note(std::string_view text);

// Asks on the terminal itself, since stdin may carry data. Throws if there is no terminal.
bool confirm(std::string_view question);

} // namespace cmdwake::cli
