#pragma once

// JSON and YAML as a stream of values. A question may need hundreds of versions of a large lock file, and
// only a few fields of each, so no tree is built.

#include "cmdwake/util/text.hpp"

#include <functional>
#include <span>

namespace cmdwake::packages {

// The keys that lead to a value. An item of a list has its index for a key.
using Keys = std::span<const std::string>;

// Called with each scalar, and with an empty value at the start of each map or list.
using VisitValue = std::function<void(Keys keys, std::string_view value)>;

// What a reader throws for text that is not of its format.
struct Malformed {
  std::string cause;
  std::size_t line = 0; // from 1, if one line is to blame
};

void walk_json(std::string_view text, const VisitValue& visit);
void walk_yaml(std::string_view text, const VisitValue& visit);

// An array of its documents, in which all scalars but null are strings.
std::string yaml_as_json(std::string_view text);

// With a line feed for each line end of Windows or of the old Mac OS.
std::string with_line_feeds(std::string_view text);

// The text without a byte order mark. Throws Malformed if it is UTF-16, or no text at all.
std::string_view checked_text(std::string_view bytes);

} // namespace cmdwake::packages
