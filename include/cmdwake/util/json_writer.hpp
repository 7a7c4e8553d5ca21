#pragma once

#include "cmdwake/util/text.hpp"
#include "cmdwake/util/time.hpp"

#include <concepts>

namespace cmdwake {

// A JSON string. Besides what JSON demands it escapes every unprintable character, so that the result
// is safe on a terminal, and replaces bytes that are not UTF-8.
void append_json_string(std::string& out, std::string_view text);
std::string json_string(std::string_view text);
std::string json_strings(const Strings& texts);

// Writes one compact object, members in the order given, without building a tree first.
class JsonWriter {
public:
  JsonWriter& add(std::string_view key, std::string_view text);
  JsonWriter& add(std::string_view key, const Strings& texts);
  JsonWriter& add(std::string_view key, Time time) { return add(key, rfc3339(time)); }

  template <std::integral Number>
  JsonWriter& add(std::string_view key, Number number) {
    if constexpr (std::same_as<Number, bool>) {
      return add_raw(key, number ? "true" : "false");
    } else {
      return add_raw(key, std::to_string(number));
    }
  }

  template <typename Value>
  JsonWriter& add(std::string_view key, const std::optional<Value>& value) {
    return value ? add(key, *value) : add_raw(key, "null");
  }

  JsonWriter& add_raw(std::string_view key, std::string_view json);
  // For a key and a value that come from input. What is not JSON, as after masking, is written as a string.
  JsonWriter& add_any(std::string_view key, std::string_view json);
  std::string finish();

private:
  void start_member(std::string_view key);

  std::string m_text = "{";
};

} // namespace cmdwake
