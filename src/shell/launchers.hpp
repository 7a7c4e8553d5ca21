#pragma once

#include "cmdwake/shell/invocation.hpp"

#include <span>

namespace cmdwake::shell {

// What a program such as `npx`, `docker exec` or `ssh` starts. Unlike a wrapper, it matters by itself too.
struct Launch {
  enum class Kind {
    words,       // a program and its arguments
    package,     // the same, with a package's name in the program's place
    script_file, // a file for an interpreter, and its arguments
    shell_code,  // `code`; if that is empty, what comes on standard input
  };
  Kind kind = Kind::words;
  std::span<const Word> words;
  std::string code;
  Site site = Site::here;
};

// What `sudo`, `env`, `xargs` and their like run. Empty for any other program.
std::span<const Word> command_wrapped_by(std::string_view program, std::span<const Word> arguments);

std::optional<Launch> launch_by(const Invocation& invocation);

// The program that a package is taken to provide: `prisma` for prisma@6, `railway` for @railway/cli.
std::string program_of_package(std::string_view spec);

} // namespace cmdwake::shell
