#pragma once

#include "cmdwake/packages/install.hpp"
#include "cmdwake/timeline/timeline.hpp"

namespace cmdwake::report {

// The installs among the calls that a question asks about. The question must have no limit.
packages::InstallList find_installs(const timeline::Question& question, timeline::Timeline& timeline);

// The same for one call; empty if it is no install.
packages::InstallList install_of(const Moment& call, timeline::Timeline& timeline);
// All that they brought in, with those that only a lock file names.
std::vector<packages::Package> packages_of(const packages::InstallList& list);

// The names and versions of the packages with an install script that this call brought in.
Strings scripted_packages_of(const Occurrence& call, timeline::Timeline& timeline);

} // namespace cmdwake::report
