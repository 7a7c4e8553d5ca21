#pragma once

#include "cmdwake/shell/invocation.hpp"

namespace cmdwake::review {

struct Package {
  std::string ecosystem;
  std::string name;
  std::string version;    // as the installer reported it, or else as it was pinned
  bool pinned = false;    // the command asked for one exact version
  bool requested = true;  // the command names it; otherwise only its output does
  bool confirmed = false; // the installer says that it is in place
  bool missing = false;   // the registry says that there is no such name
  bool common = true;     // it is on our list of popular names, or is trusted, or there is no list
  std::string looks_like;
};

struct Installs {
  std::vector<Package> packages;
  Strings ecosystems;      // of the installers that the command runs
  Strings foreign_sources; // URLs, git repositories and indexes other than the registry
};

// What a command line asks package managers for.
Installs installs_in(const shell::CommandLine& line);

// Adds what the installers printed: versions, packages that the command did not name, missing names.
void read_installer_output(std::string_view output, Installs& installs);

} // namespace cmdwake::review
