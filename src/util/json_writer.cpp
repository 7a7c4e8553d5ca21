#include "cmdwake/util/json_writer.hpp"

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/unicode.hpp"

#include <algorithm>
#include <array>

namespace cmdwake {
namespace {

// A table, since a listing asks this of every byte.
constexpr auto k_stands_for_itself = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = ' '; byte <= '~'; ++byte) {
    table[byte] = byte != '"' && byte != '\\';
  }
  return table;
}();

constexpr bool is_plain(char c) {
  return k_stands_for_itself[static_cast<unsigned char>(c)];
}

// Empty if JSON has no two-character escape for it that we use.
std::string_view short_escape(char32_t code) {
  switch (code) {
  case '"': return "\\\"";
  case '\\': return "\\\\";
  case '\n': return "\\n";
  case '\r': return "\\r";
  case '\t': return "\\t";
  default: return {};
  }
}

void append_escaped(std::string& out, char32_t code) {
  const auto number = static_cast<std::uint32_t>(code);
  if (const auto escape = short_escape(code); !escape.empty()) {
    out += escape;
  } else if (!is_unprintable(code)) {
    append_character(out, code);
  } else if (number < 0x10000) {
    out += format("\\u{:04x}", number);
  } else {
    // A UTF-16 surrogate pair.
    const auto offset = number - 0x10000;
    out += format("\\u{:04x}\\u{:04x}", 0xD800 + (offset >> 10U), 0xDC00 + (offset & 0x3FFU));
  }
}

} // namespace

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const auto plain = static_cast<std::size_t>(
        std::ranges::find_if_not(text, [](char c) { return is_plain(c); }) - text.begin());
    out.append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (!text.empty()) {
      const auto character = first_character(text);
      append_escaped(out, character.code);
      text.remove_prefix(character.size);
    }
  }
  out += '"';
}

void JsonWriter::start_member(std::string_view key) {
  if (m_text.size() > 1) {
    m_text += ',';
  } else {
    m_text.reserve(512);
  }
  append_json_string(m_text, key);
  m_text += ':';
}

std::string json_strings(const Strings& texts) {
  std::string json = "[";
  for (const auto& text : texts) {
    if (&text != &texts.front()) {
      json += ',';
    }
    append_json_string(json, text);
  }
  return json + ']';
}

std::string json_string(std::string_view text) {
  std::string literal;
  append_json_string(literal, text);
  return literal;
}

JsonWriter& JsonWriter::add(std::string_view key, std::string_view text) {
  start_member(key);
  append_json_string(m_text, text);
  return *this;
}

JsonWriter& JsonWriter::add(std::string_view key, const Strings& texts) {
  return add_raw(key, json_strings(texts));
}

JsonWriter& JsonWriter::add_raw(std::string_view key, std::string_view json) {
  start_member(key);
  m_text += json;
  return *this;
}

JsonWriter& JsonWriter::add_any(std::string_view key, std::string_view json) {
  if (!JsonDocument{json}.root()) {
    return add(key, json);
  }
  start_member(key);
  // What is not plain can only stand inside a string, where an escape means the same.
  while (!json.empty()) {
    const auto character = first_character(json);
    if (is_unprintable(character.code)) {
      append_escaped(m_text, character.code);
    } else {
      append_character(m_text, character.code);
    }
    json.remove_prefix(character.size);
  }
  return *this;
}

std::string JsonWriter::finish() {
  m_text += '}';
  return std::move(m_text);
}

} // namespace cmdwake
