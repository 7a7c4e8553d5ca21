#pragma once

#include "cmdwake/packages/install.hpp"
#include "cmdwake/timeline/timeline.hpp"

namespace cmdwake::report {

// The installs among the calls that a question asks about. The question must have no limit.
packages::InstallList find_installs(const timeline::Question& question, timeline::Timeline& timeline);

// The names and versions of the packages with an install script that this call brought in.
Strings scripted_packages_of(const Occurrence& call, timeline::Timeline& timeline);

} // namespace cmdwake::report
