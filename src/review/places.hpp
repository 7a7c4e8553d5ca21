#pragma once

#include "cmdwake/review/assess.hpp"

// What kind of place a path is. Recorded paths may be another machine's, so only their text counts.
namespace cmdwake::review {

// Keys, cloud credentials and .env files, but not their public halves or templates.
bool is_secret_file(std::string_view spelling);

// Known to lie beyond the project, and neither a temporary folder nor the agent's own scratch space.
bool is_outside(std::string_view path, const Surroundings& around);

// The settings that make the hooks run, and the store and its mirror. With `recursive`, folders above them
// too.
bool is_audit_file(std::string_view spelling, bool recursive, const Facts& facts);

// The path as a message shows it.
std::string shortened(std::string_view path, const Surroundings& around);

} // namespace cmdwake::review
