#pragma once

#include <string>
#include <string_view>

namespace cmdwake {

inline constexpr char32_t k_replacement_character = 0xFFFD;

struct Character {
  char32_t code = k_replacement_character;
  std::size_t size = 1; // in bytes
  bool valid = false;
};

// The first character of non-empty `text`. A byte that is not UTF-8 reads as one U+FFFD.
Character first_character(std::string_view text);
void append_character(std::string& text, char32_t code);
bool is_utf8(std::string_view text);
// Replaces each byte that is not UTF-8 with U+FFFD.
void make_utf8(std::string& text);
constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

// At most `size` bytes from either end, never half a character.
std::string_view head_of(std::string_view text, std::size_t size);
std::string_view tail_of(std::string_view text, std::size_t size);

// Controls, line separators and invisible formatting: whatever could move, reorder or hide text.
bool is_unprintable(char32_t code);
std::size_t columns_of(char32_t code);

bool has_capital(std::string_view text);
// Maps all cases of a letter to one, character for character.
std::string fold_case(std::string_view text);
// Lower case without accents, invisible characters or compatibility forms.
std::string base_letters(std::string_view text);

} // namespace cmdwake
