#pragma once

#include "cmdwake/packages/installers.hpp"

namespace cmdwake::packages {

using Words = std::span<const shell::Word>;

// Adds what one start of an installer asks for. `leading` are the words up to and including the verb, and
// `arguments` the rest. Returns the command that the installer goes on to run, if it is of that kind.
Words read_installer_run(const Installer& installer, Words leading, Words arguments, std::string_view cwd,
                         Installs& installs);

} // namespace cmdwake::packages
