#pragma once

#include <span>
#include <string_view>

namespace cmdwake::redact {

// How a program takes a password where no name says so: -p is a password to mysql, and a port to psql.
// Flags such as --password need no row. Lists are separated by spaces.
struct PasswordOption {
  enum class Position {
    value,        // -p SECRET, -pSECRET or --option=SECRET
    attached,     // only -pSECRET, since a bare -p asks for it
    operand,      // any word that is no option
    last_operand, // the last word
    input,        // piped in from echo, or a here-string
  };

  std::string_view programs; // empty for any
  std::string_view needs;    // one of these words or short options must be there too
  Position place;
  std::string_view options;
  std::string_view example; // "{}" stands for the secret
  std::string_view near_miss;
  std::string_view lead; // the secret is what follows this in the value, as in user:SECRET
};
std::span<const PasswordOption> password_options();

} // namespace cmdwake::redact
