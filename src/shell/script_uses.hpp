#pragma once

#include "cmdwake/shell/invocation.hpp"

namespace cmdwake::shell {

enum class Language { other, shell, powershell, python, javascript, sql };

// That of the text which is run, by the file's first line or else by its name.
Language language_of(const ScriptUse& use, std::string_view text);

// The files that the invocation may run. `source` is what is piped into it, if anything.
std::vector<ScriptUse> scripts_run_by(const Invocation& invocation, const Invocation* source,
                                      std::string_view home);

// For `cat > FILE <<EOF`, `tee FILE`, `cp A B` and the like at the end of the line: the files that may be
// scripts.
std::vector<Writing> scripts_written_by_last(const CommandLine& line, std::string_view home);

// The commands that `make TARGET` runs, those of its prerequisites first. See makefile.cpp for what is read.
std::string recipe_of(std::string_view target, std::string_view makefile);

// The part of a Makefile that `make` runs when it is given no target.
inline constexpr std::string_view k_first_target = ".DEFAULT_GOAL";

} // namespace cmdwake::shell
