#pragma once

#include "cmdwake/model/secrecy.hpp"
#include "cmdwake/shell/invocation.hpp"

// Which parts of a command line print a secret. The rules and masking both go by this.
namespace cmdwake::rules {

// The first variable in the text whose name says that it holds a secret. `${A:+set}` and `${#A}` show none.
std::string_view secret_variable_in(std::string_view text);

// Whether what it prints gets to the agent, and not only into a variable, a file or another program.
bool is_shown(std::size_t index, const shell::CommandLine& line);

// The secret that `env`, `printenv NAME` or `echo $NAME` prints; empty for any other command.
std::string variable_printed_by(std::size_t index, const shell::CommandLine& line);

bool writes_to_file(const shell::Invocation& invocation);

} // namespace cmdwake::rules
