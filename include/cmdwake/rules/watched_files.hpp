#pragma once

#include "cmdwake/util/text.hpp"

namespace cmdwake::rules {

// The files that keep an effect alive, and at which hooks therefore look, apart from the agents' own. Each
// starts with "~/", "/" or ".git/", and a folder ends with a slash.
std::vector<std::string_view> watched_files();

} // namespace cmdwake::rules
