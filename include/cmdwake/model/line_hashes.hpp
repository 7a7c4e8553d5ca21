#pragma once

#include "cmdwake/model/effects.hpp"

// By these a line can be traced to the call that wrote it, though no text of the file is kept. A hash has 20
// bits: enough to tell the lines of one file apart, and so few that countless other texts have the same one.

namespace cmdwake {

// The text without what formatters change: white space, quotes, commas and semicolons.
std::string essence_of(std::string_view text);

// Empty for a line such as "}", which says too little to be traced.
std::string hash_of_line(std::string_view line);

// An edit may replace only a piece of a line. These are the hashes that any piece of this one would have.
Strings hashes_of_pieces(std::string_view line);

// Appends the hashes of the lines that its text has more often than what it replaces. Both must be masked, or
// a hash would help to check a guess at a secret.
void add_hashes_of_new_lines(const Writing& writing, std::string& hashes);

bool has_line_hash(std::string_view hashes, std::string_view hash);

} // namespace cmdwake
