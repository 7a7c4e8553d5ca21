#pragma once

#include "cmdwake/shell/invocation.hpp"

// What a command is for, as far as its words make that certain.

namespace cmdwake::shell {

// Whether the program changes no file and starts no other. Its redirections do not count.
bool only_reads(const Invocation& invocation);
// The same for a whole line, with its redirections.
bool only_reads(const CommandLine& line);

// Whether it has git put versions of files in place that were written at another time, as a pull does.
bool brings_other_versions(const CommandLine& line);

} // namespace cmdwake::shell
