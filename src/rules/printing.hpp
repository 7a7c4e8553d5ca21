#pragma once

#include "cmdwake/model/secrecy.hpp"
#include "cmdwake/shell/invocation.hpp"

// Which parts of a command line print a secret. The rules and masking both go by this.
namespace cmdwake::rules {

// The first variable in the text whose name says that it holds a secret. `${A:+set}` and `${#A}` show none.
std::string_view secret_variable_in(std::string_view text);

// The invocation into which this one is piped.
std::optional<std::size_t> reader_of(std::size_t index, const shell::CommandLine& line);

// Whether it, or what it is piped into, prints only the lines that match.
bool picks_lines(std::size_t index, const shell::CommandLine& line);

// Whether what it prints gets to the agent, and not only into a variable, a file or another program.
bool is_shown(std::size_t index, const shell::CommandLine& line);

// The secret that `env`, `printenv NAME` or `echo $NAME` prints; empty for any other command.
std::string variable_printed_by(std::size_t index, const shell::CommandLine& line);

bool writes_to_file(const shell::Invocation& invocation);

} // namespace cmdwake::rules
