#pragma once

#include "cmdwake/record/look.hpp"

namespace cmdwake::record {

// A look at the short list of files that keep an effect alive: those of the home folder and the system, and
// git's and the agents' of the work tree at `root`, which may be empty. Paths are full ones.
//
// These are compared by what they say, since tools often write them again as they were. A file that says
// nothing of note has the stamp 0.
Look look_at_start_up_files(const std::string& root);

} // namespace cmdwake::record
