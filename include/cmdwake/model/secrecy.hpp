#pragma once

#include "cmdwake/util/text.hpp"

// What counts as a secret, for masking and for the rules alike.
namespace cmdwake {

// What a name says about the value that goes by it.
enum class Secrecy {
  none,
  if_random,   // STRIPE_KEY holds a secret, but SORT_BY_KEY a word
  unless_word, // `token` holds a secret in a client, but a word in a parser
  certain,     // SMTP_PASSWORD
};

// For the name of a variable, a field, a header or a flag, in any convention of spelling.
Secrecy secrecy_of(std::string_view name);

// For a shell's variable, whose value cannot be looked at.
bool is_secret_variable(std::string_view name);

// The words of `dbPassword`, `DB_PASSWORD` or `--db-password`, in lower case. Digits part words too.
Strings words_of(std::string_view name);

// What a command's words say about its output. A bare password has no shape and no name to give it away.
struct PrintedSecret {
  enum class Extent { none, among_other_output, all_output };
  Extent extent = Extent::none;
  Strings leads; // texts that the command prints in front of it, as in `echo "Key: $API_KEY"`
};

// The rule of a mask that was made for that reason alone.
inline constexpr std::string_view k_printed_secret_rule = "credential-output";
// The rule of a mask whose value reads as made up or as a mere setting, like `test-token` or `8080`. It is
// masked in case it is not, but nobody is told to replace it.
inline constexpr std::string_view k_plain_value_rule = "plain-value";

// Whether masks of this rule go by a name or a place beside the value, and not by the value's own shape.
bool goes_by_name(std::string_view rule);

} // namespace cmdwake
