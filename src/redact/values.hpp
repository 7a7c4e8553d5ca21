#pragma once

#include "cmdwake/model/secrecy.hpp"

// Judges a value by itself: could it be a secret, or is it something that the reader of a log must see?
namespace cmdwake::redact {

// Whether a generator made it: hexadecimal, base64 and the like, long, and not made of words.
bool looks_random(std::string_view value);

// Whether it has letters and digits, which few words and most passwords do.
bool mixes_letters_and_digits(std::string_view value);

bool mixes_cases(std::string_view value);

// `your-key-here`, `xxxx` and the like.
bool is_example(std::string_view value);

// A few words that say what they stand for, as `test-key`, `supersecret` and `provider-token-2` do.
bool describes_itself(std::string_view value);

// Encrypted, a reference to where the secret is kept, or a key that is meant to be seen.
bool is_sealed_or_public(std::string_view value);

// A path, a URL or a host.
bool is_location(std::string_view value);

// Whether a line of source code goes on with a call or an index from here.
bool is_call_or_index(std::string_view line);

// In single quotes `$ecret` is no variable. Elsewhere it may be one.
enum class Dollar { may_expand, literal };

// Whether to mask a value whose name has this secrecy. Variables, templates, examples, masks, locations
// and command lines are never masked.
bool is_secret(std::string_view value, Secrecy secrecy = Secrecy::certain,
               Dollar dollar = Dollar::may_expand);

} // namespace cmdwake::redact
