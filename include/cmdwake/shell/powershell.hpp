#pragma once

#include <string>
#include <string_view>

namespace cmdwake::shell {

// Respells PowerShell's paths, escapes and here-strings as a POSIX shell has them, so that one parser reads
// both. Each word keeps its position.
std::string from_powershell(std::string_view script);

} // namespace cmdwake::shell
