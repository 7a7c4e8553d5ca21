#pragma once

#include "cmdwake/packages/install.hpp"
#include "cmdwake/timeline/timeline.hpp"

namespace cmdwake::report {

// The installs among the calls that a question asks about. The question must have no limit.
packages::InstallList find_installs(const timeline::Question& question, timeline::Timeline& timeline);

} // namespace cmdwake::report
