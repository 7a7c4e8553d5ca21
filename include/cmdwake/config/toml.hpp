#pragma once

#include "cmdwake/util/json.hpp"

namespace cmdwake {

// A TOML document, read through the same forgiving view as JSON. Throws an Error that names `path`
// and the line.
JsonDocument parse_toml(std::string_view text, const std::string& path);

// What is left of a document without the lines that do not parse.
JsonDocument salvage_toml(std::string_view text);

// These two edit a document as text, so that its comments and its layout stay. The first throws an Error if
// it cannot.
std::string with_top_level_text(std::string_view text, std::string_view key, std::string_view value);
std::string with_tables(std::string_view text, std::string_view tables);

} // namespace cmdwake
