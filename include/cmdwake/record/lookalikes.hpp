#pragma once

#include "cmdwake/model/event.hpp"
#include "cmdwake/shell/invocation.hpp"

namespace cmdwake::record {

// `npm install` names no package, and prints none. So the hook reads the requirements files and manifests
// that the line's installers use, with what the line itself writes into them, and gives the look-alike names
// that the last commit did not have there. Nothing else of a file is kept, since a command may name any file.
Strings new_lookalikes_used_by(const shell::CommandLine& line, const Event& call);

} // namespace cmdwake::record
