#include "cmdwake/util/json.hpp"

#include "json_node.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace cmdwake {
namespace {

using Type = JsonNode::Type;

bool has_type(const JsonNode* node, Type type) {
  return node != nullptr && node->type == type;
}

nlohmann::json number_in(std::string_view text) {
  return nlohmann::json::parse(text, nullptr, false);
}

// Digits alone, and few enough that a double holds them exactly.
bool is_plain_integer(std::string_view number) {
  constexpr std::size_t k_surely_exact = 15;
  return number.size() <= k_surely_exact && std::ranges::all_of(number, is_digit);
}

void dump_number(std::string_view text, std::string& out) {
  if (is_plain_integer(text)) {
    out += text;
    return;
  }
  const auto number = number_in(text);
  const bool is_too_large = number.is_discarded();
  out += is_too_large ? "null" : number.dump();
}

} // namespace

JsonItems::JsonItems(Json array) {
  if (array.is_array()) {
    m_begin = Iterator{{array.m_value->first_child(), array.m_document}};
    m_end = Iterator{{array.m_value->next(), array.m_document}};
  }
}

JsonItems::Iterator& JsonItems::Iterator::operator++() {
  m_item.m_value = m_item.m_value->next();
  return *this;
}

std::string_view Json::text_of(const JsonNode* node) const {
  return {m_document + node->offset, node->size};
}

Json::operator bool() const {
  return m_value != nullptr && m_value->type != Type::null;
}

bool Json::is_object() const {
  return has_type(m_value, Type::object);
}

bool Json::is_array() const {
  return has_type(m_value, Type::array);
}

bool Json::is_string() const {
  return has_type(m_value, Type::string);
}

bool Json::is_number() const {
  return has_type(m_value, Type::number);
}
bool Json::is_boolean() const {
  return is_true() || has_type(m_value, Type::false_value);
}

std::optional<std::int64_t> Json::amount() const {
  constexpr auto k_limit = INT64_MAX / 2000;
  const auto number = integer();
  return number > -k_limit && number < k_limit ? number : std::nullopt;
}

bool Json::is_true() const {
  return has_type(m_value, Type::true_value);
}

Json Json::operator[](std::string_view key) const {
  Json found;
  if (is_object()) {
    for (const auto* name = m_value->first_child(); name != m_value->next(); name = (name + 1)->next()) {
      // Most keys differ in length or at once, and this saves calling memcmp for those.
      const auto text = text_of(name);
      if (text.size() == key.size() && (key.empty() || text.front() == key.front()) && text == key) {
        found = Json{name + 1, m_document};
      }
    }
  }
  return found;
}

Json Json::any(std::initializer_list<std::string_view> keys) const {
  if (!is_object()) {
    return {};
  }
  for (const auto key : keys) {
    if (const auto member = (*this)[key]) {
      return member;
    }
  }
  return {};
}

std::size_t Json::size() const {
  std::size_t children = 0;
  if (is_object() || is_array()) {
    for (const auto* child = m_value->first_child(); child != m_value->next(); child = child->next()) {
      ++children;
    }
  }
  return is_object() ? children / 2 : children;
}

JsonItems Json::items() const {
  return JsonItems{*this};
}

Json Json::at(std::size_t index) const {
  for (const auto item : items()) {
    if (index-- == 0) {
      return item;
    }
  }
  return {};
}

std::vector<const JsonNode*> Json::sorted_keys() const {
  std::vector<const JsonNode*> keys;
  if (is_object()) {
    keys.reserve(size());
    for (const auto* key = m_value->first_child(); key != m_value->next(); key = (key + 1)->next()) {
      keys.push_back(key);
    }
  }
  // Of equal keys the last comes first, which is the one that std::unique keeps.
  std::sort(keys.begin(), keys.end(), [&](const JsonNode* one, const JsonNode* other) {
    return std::pair{text_of(one), other} < std::pair{text_of(other), one};
  });
  const auto are_equal = [&](const JsonNode* one, const JsonNode* other) {
    return text_of(one) == text_of(other);
  };
  keys.erase(std::unique(keys.begin(), keys.end(), are_equal), keys.end());
  return keys;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  std::vector<std::pair<std::string_view, Json>> members;
  for (const auto* key : sorted_keys()) {
    members.emplace_back(text_of(key), Json{key + 1, m_document});
  }
  return members;
}

std::vector<std::pair<std::string_view, Json>> Json::members_as_written() const {
  std::vector<std::pair<std::string_view, Json>> members;
  if (is_object()) {
    for (const auto* key = m_value->first_child(); key != m_value->next(); key = (key + 1)->next()) {
      members.emplace_back(text_of(key), Json{key + 1, m_document});
    }
  }
  return members;
}

std::string_view Json::text() const {
  return is_string() ? text_of(m_value) : std::string_view{};
}

Strings Json::texts() const {
  Strings texts;
  for (const auto item : items()) {
    if (item.is_string()) {
      texts.emplace_back(item.text());
    }
  }
  return texts;
}

std::optional<std::int64_t> Json::integer() const {
  constexpr double k_exact_limit = 9e15; // just under 2^53, up to which a double holds every integer
  if (!is_number()) {
    return std::nullopt;
  }
  const auto text = text_of(m_value);
  if (is_plain_integer(text)) {
    return whole_integer(text);
  }
  const auto number = number_in(text);
  if (!number.is_number() || std::abs(number.get<double>()) > k_exact_limit) {
    return std::nullopt;
  }
  return number.get<std::int64_t>();
}

// RapidJSON does the parsing, which is most of an import.
// The keys of events are made from this text, so it must stay as nlohmann/json writes it. That library is
// given one value at a time, since its tree takes tens of times the size of the text.
// Returns false if the value is nested deeper than `levels`.
bool Json::dump_to(std::string& out, std::size_t levels) const {
  switch (m_value->type) {
  case Type::null: out += "null"; return true;
  case Type::false_value: out += "false"; return true;
  case Type::true_value: out += "true"; return true;
  case Type::string: out += nlohmann::json(text()).dump(); return true;
  case Type::number: dump_number(text_of(m_value), out); return true;
  case Type::array:
  case Type::object: break;
  }
  bool fits = levels > 0;
  const auto dump_child = [&](const JsonNode* child, char next) {
    fits = fits && Json{child, m_document}.dump_to(out, levels - 1);
    out += next;
  };
  out += is_object() ? '{' : '[';
  for (const auto item : items()) {
    dump_child(item.m_value, ',');
  }
  for (const auto* key : sorted_keys()) {
    dump_child(key, ':');
    dump_child(key + 1, ',');
  }
  if (out.back() == ',') {
    out.pop_back();
  }
  out += is_object() ? '}' : ']';
  return fits;
}

std::string Json::dump() const {
  std::string text;
  // Writing recurses, and JSON found inside a string has passed no depth check.
  if (m_value == nullptr || !dump_to(text, k_max_json_depth)) {
    return {};
  }
  return text;
}

} // namespace cmdwake
