#pragma once

#include "cmdwake/render/terminal.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/text.hpp"

// What goes to stderr. All of it is masked and escaped, since it may quote input.
namespace cmdwake::cli {

void report(const Error& error);
void note(std::string_view text);

// Asks on the terminal itself, since stdin may carry data. Throws if there is no terminal.
bool confirm(std::string_view question);

// The exit status of a gate that found nothing: 0, or if it has doubts 3, which it then explains.
int status_without_findings(const Strings& doubts);

} // namespace cmdwake::cli
