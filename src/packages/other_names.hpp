#pragma once

#include <string>
#include <string_view>

namespace cmdwake::packages {

// People know some projects and modules by another name than their package's, and impostors take that name or
// a slip of it. Empty for any other name.
std::string package_known_as(std::string_view name, bool pypi);

} // namespace cmdwake::packages
