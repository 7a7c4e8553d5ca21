#include "cmdwake/util/text.hpp"

#include <algorithm>
#include <charconv>

namespace cmdwake {

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return contains(text, part); });
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
}

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> suffixes) {
  return std::ranges::any_of(suffixes, [&](auto suffix) { return text.ends_with(suffix); });
}

bool listed(std::string_view word, std::string_view list) {
  if (word.empty()) {
    return false;
  }
  // The rules ask this many times for each call. Most places fail on their edges, before any text is
  // compared.
  for (auto at = list.find(word[0]); at != npos && word.size() <= list.size() - at;
       at = list.find(word[0], at + 1)) {
    const auto end = at + word.size();
    const bool starts_word = at == 0 || list[at - 1] == ' ';
    const bool ends_word = end == list.size() || list[end] == ' ';
    if (starts_word && ends_word && list.substr(at, word.size()) == word) {
      return !contains(word, ' ');
    }
  }
  return false;
}

std::string lower(std::string_view text) {
  std::string result{text};
  std::ranges::transform(result, result.begin(), to_lower);
  return result;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_space(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const auto end = text.find(separator);
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end == npos ? text.size() : end + 1);
  }
  return parts;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string result;
  for (const auto& part : parts) {
    if (&part != parts.data()) {
      result += separator;
    }
    result += part;
  }
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string without_percent_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto digits = text[i] == '%' ? lower(text.substr(i + 1, 2)) : std::string{};
    if (digits.size() == 2 && is_hex(digits)) {
      plain += static_cast<char>(std::stoi(digits, nullptr, 16));
      i += 2;
    } else {
      plain += text[i];
    }
  }
  return plain;
}

std::string_view before(std::string_view text, std::string_view separator) {
  return text.substr(0, text.find(separator));
}

std::string_view after(std::string_view text, std::string_view separator) {
  const auto at = text.find(separator);
  return at == npos ? std::string_view{} : text.substr(at + separator.size());
}

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  const auto rest = after(text, open);
  return contains(rest, close) ? before(rest, close) : std::string_view{};
}

std::optional<std::int64_t> leading_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec != std::errc{}) {
    return std::nullopt;
  }
  return value;
}

std::optional<std::int64_t> whole_integer(std::string_view text) {
  const auto digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (!std::ranges::all_of(digits, is_digit)) {
    return std::nullopt;
  }
  return leading_integer(text);
}

bool is_hex(std::string_view text) {
  const auto is_hex_digit = [](char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); };
  return !text.empty() && std::ranges::all_of(text, is_hex_digit);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

void add_unique(Strings& list, std::string_view value) {
  if (!value.empty() && std::ranges::find(list, value) == list.end()) {
    list.emplace_back(value);
  }
}

} // namespace cmdwake
