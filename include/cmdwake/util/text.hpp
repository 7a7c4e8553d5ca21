#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cmdwake {

using Strings = std::vector<std::string>;

inline constexpr auto npos = std::string_view::npos;

// ASCII only, whatever the locale.
constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
constexpr bool is_alpha(char c) {
  return is_upper(c) || is_lower(c);
}
constexpr bool is_alnum(char c) {
  return is_alpha(c) || is_digit(c);
}
constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != npos;
}
constexpr bool contains(std::string_view text, char c) {
  return text.find(c) != npos;
}
bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);
bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);
bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> suffixes);

// Whether `word` is one of the space-separated words of `list`.
bool listed(std::string_view word, std::string_view list);

std::string lower(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// With the byte that each %XX stands for.
std::string without_percent_escapes(std::string_view text);

// The text up to the first `separator`; all of it if there is none.
std::string_view before(std::string_view text, std::string_view separator);
// The text after the first `separator`; empty if there is none.
std::string_view after(std::string_view text, std::string_view separator);
// The text between the first `open` and the next `close`; empty unless both are there.
std::string_view between(std::string_view text, std::string_view open, std::string_view close);

// The integer that `text` starts with.
std::optional<std::int64_t> leading_integer(std::string_view text);
// Nothing unless all of `text` is one integer.
std::optional<std::int64_t> whole_integer(std::string_view text);
// Whether it is one or more hex digits, in lower case.
bool is_hex(std::string_view text);

// "1 call", "2 calls".
std::string counted(std::uint64_t count, std::string_view noun);

template <typename Item>
void append(std::vector<Item>& list, const auto& more) {
  list.insert(list.end(), more.begin(), more.end());
}
template <typename Item>
void append(std::vector<Item>& list, std::vector<Item>&& more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

// Appends `value` unless it is empty or already there. For short lists.
void add_unique(Strings& list, std::string_view value);

} // namespace cmdwake
