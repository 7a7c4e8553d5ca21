#pragma once

// The words of a list that no entry accounts for. advisory.hpp says why they are kept.

#include "cmdwake/packages/advisory.hpp"

namespace cmdwake::packages {

// Adds all that could be a package's name or version in the text, also inside a link, a path or a file's
// name.
void add_loose_words(std::string_view text, std::string_view place, Advisory& advisory);

// The same for what hides in a name that may have been misread, such as "chalk-5.6.1" or
// "node_modules/chalk".
void add_words_inside(std::string_view name, std::string_view place, Advisory& advisory);

// Whether a number with a dot, as in "1.0", stands anywhere in it.
bool has_dotted_number(std::string_view text);

} // namespace cmdwake::packages
