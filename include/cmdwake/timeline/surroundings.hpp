#pragma once

#include "cmdwake/review/assess.hpp"

namespace cmdwake::timeline {

// The home folder of whoever worked in `cwd`.
std::string home_around(std::string_view cwd);

// As far as the call alone tells them. It is enough for reading its command.
review::Surroundings surroundings_of(const Call& call);

} // namespace cmdwake::timeline
