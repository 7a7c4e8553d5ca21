#pragma once

#include <span>
#include <string_view>

// Files that the build copies into the binary (cmake/Embed.cmake). Each is followed by a NUL.
namespace cmdwake::embedded {

// schema/NNN-*.sql, in order.
std::span<const std::string_view> migrations();
std::string_view derived_schema();
std::string_view search_schema();
std::string_view cache_schema();
std::string_view review_page();
// src/agents/FOLDER/plugin.js; empty if there is none.
std::string_view plugin(std::string_view folder);
std::string_view toast_plugin();

// Package names, one to a line, most downloaded first.
std::string_view popular_on_pypi();
std::string_view popular_on_npm();

// A hash of all that the program was built from (cmake/SourceDigest.cmake).
std::string_view source_digest();

} // namespace cmdwake::embedded
