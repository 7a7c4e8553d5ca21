#pragma once

#include "cmdwake/rules/assess.hpp"

namespace cmdwake::analysis {

// As far as the call alone tells them. It is enough for reading its command.
rules::Surroundings surroundings_of(const Call& call);

} // namespace cmdwake::analysis
