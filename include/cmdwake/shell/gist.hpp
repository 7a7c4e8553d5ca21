#pragma once

#include "cmdwake/shell/invocation.hpp"

namespace cmdwake::shell {

// The program and subcommand for whose sake the line was run: "go test" for `cd api && go test ./... | tail`.
// Empty if it runs no program.
std::string gist_of(const CommandLine& line);

} // namespace cmdwake::shell
