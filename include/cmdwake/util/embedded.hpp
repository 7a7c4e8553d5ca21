#pragma once

#include <span>
#include <string_view>

// Files that the build copies into the binary (cmake/Embed.cmake). Each is followed by a NUL.
namespace cmdwake::embedded {

// schema/NNN-*.sql, in order.
std::span<const std::string_view> migrations();
std::string_view derived_schema();
std::string_view search_schema();

} // namespace cmdwake::embedded
