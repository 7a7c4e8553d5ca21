#pragma once

#include "cmdwake/util/text.hpp"

// The ways in which a name can differ a little from another.
namespace cmdwake::packages {

enum class Slip {
  none,
  letter_case,    // jsonstream for JSONStream
  swap,           // reqeusts
  repeat,         // a letter doubled, or no longer doubled
  stray_letter,   // one more in the middle
  missing_letter, // one fewer in the middle
  near_letter,    // in the middle, one that is next to it on the keyboard or looks like it
  letter,         // any other letter dropped, added or replaced; what holds for this holds for the last three
  sign,           // the same with a digit or a separator
  separators,     // crossenv, types-node for @types/node
  word_order,     // dateutil-python
  moved_letter,   // degbu
  plurals,        // require-ports for requires-port
  two_slips,
  dropped_scope, // plugin-syntax-jsx for @babel/plugin-syntax-jsx
};

constexpr bool is_separator(char c) {
  return c == '-' || c == '_' || c == '.' || c == '/' || c == '@';
}

// `name` is in lower case.
Slip slip_between(std::string_view name, std::string_view popular);

// The slips that two names hardly ever differ by, unless one imitates the other.
bool is_telling_slip(std::string_view name, std::string_view popular);

std::vector<std::string_view> words_of(std::string_view name);

} // namespace cmdwake::packages
