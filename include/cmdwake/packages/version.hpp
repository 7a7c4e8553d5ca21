#pragma once

#include "cmdwake/util/text.hpp"

namespace cmdwake::packages {

// The same for all spellings of a version. "v1.2.0", "1.2" and "1.2.0+build" give one text, and for PyPI so
// do "2.0.0-beta1" and "2.0b1".
std::string comparable_version(std::string_view ecosystem, std::string_view version);

// Whether a list's `text` may mean a version that it is not. "1.2.3.tgz" may mean 1.2.3, and outside PyPI so
// may "1.2".
bool may_stand_for(std::string_view ecosystem, std::string_view text, std::string_view version);

// The word without a "v", "=" or "@" in front of its digits.
std::string_view from_first_digit(std::string_view word);

} // namespace cmdwake::packages
