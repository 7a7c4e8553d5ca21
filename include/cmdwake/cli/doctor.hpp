#pragma once

#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/setup/doctor.hpp"

namespace cmdwake::cli {

void print_checks(const std::vector<setup::CheckGroup>& groups, render::Terminal& out);

// `doctor --fix`. Returns the exit status.
int fix_settings(const Arguments& arguments, Workspace& workspace);

} // namespace cmdwake::cli
