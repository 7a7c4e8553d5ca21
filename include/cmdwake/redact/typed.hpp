#pragma once

#include "cmdwake/util/text.hpp"

// What an agent types into a running program. Only the reader of its log knows what that program asked.
namespace cmdwake::redact {

// As in "[sudo] password for dev: " or "Enter passphrase for key 'id_rsa':".
bool asks_for_secret(std::string_view line);

// For when the question is not known: one word, and none of the usual answers.
bool may_be_password(std::string_view typed);

// Masks each line of it, there and in the program's `output`, which may echo it.
std::string mask_typed_secret(std::string_view typed, std::string& output);

} // namespace cmdwake::redact
