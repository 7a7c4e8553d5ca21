#pragma once

// What the readers of installers' commands and output share.

#include "cmdwake/packages/installs.hpp"

namespace cmdwake::packages {

// Programs that run commands which only their output shows, and words in the names of scripts that do.
inline constexpr std::string_view k_task_runners = "make gmake just task tox nox";
inline constexpr std::string_view k_setup_words = "setup install bootstrap deps";

// Adds what one argument of an installer names: a package, a foreign source, both, or for a local path
// nothing. Each ecosystem has its own way to write a version. Returns the package's name, if there is one.
std::string add_spec(std::string_view ecosystem, std::string_view spec, Installs& installs);

bool is_package_name(std::string_view name);
bool is_local_spec(std::string_view spec);

// Notes an index, a channel or a tap, unless it is one that the installer uses by default.
void add_index(std::string_view index, Installs& installs);
// Notes the indexes that a command sets for later installs, as a setting or as a variable.
void add_index_settings(const shell::Invocation& invocation, Installs& installs);

// Adds the installs of a command line to those that are known.
void add_installs(const shell::CommandLine& line, Installs& installs);

// pip3.12 is pip.
inline std::string_view without_version(std::string_view program) {
  return program.substr(0, program.find_last_not_of("0123456789.") + 1);
}

} // namespace cmdwake::packages
