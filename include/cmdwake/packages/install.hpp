#pragma once

#include "cmdwake/model/occurrence.hpp"
#include "cmdwake/packages/installs.hpp"

namespace cmdwake::packages {

// A call that started a package manager.
struct Install {
  Occurrence occurrence;
  Time ended;
  std::string host;
  std::string repo;
  bool ran_here = false; // on this machine, and not in another clone
  // What its command and output name. The runs' folders are those of our clone.
  std::vector<Package> packages;
  std::vector<InstallerRun> runs;
  bool too_many = false; // it names more packages than were read
};

struct InstallList {
  std::vector<Install> installs; // oldest first
  std::size_t gaps = 0;          // in the record, over the same time
};

} // namespace cmdwake::packages
