#pragma once

#include "cmdwake/util/text.hpp"

#include <iterator>
#include <memory>
#include <utility>

namespace cmdwake {

struct JsonNode;
class JsonItems;

// A lenient view of a JSON value: a member that is missing or of another type reads as empty.
// Agents change their formats without notice, so readers ask for what they hope for and check only
// what they cannot do without. A view lives as long as its JsonDocument.
class Json {
public:
  Json() = default;

  // False when absent or null.
  explicit operator bool() const;
  bool is_object() const;
  bool is_array() const;
  bool is_string() const;
  bool is_boolean() const;
  bool is_number() const;

  Json operator[](std::string_view key) const;
  // The first of these members that is present, for fields that go by several names.
  Json any(std::initializer_list<std::string_view> keys) const;
  // The number of an object's members or an array's items.
  std::size_t size() const;
  JsonItems items() const;
  // The item at that place in an array.
  Json at(std::size_t index) const;
  // Sorted by key. Of members with the same key, here and above, the last one counts.
  std::vector<std::pair<std::string_view, Json>> members() const;
  // All of them, in the order of the text.
  std::vector<std::pair<std::string_view, Json>> members_as_written() const;

  std::string_view text() const;
  Strings texts() const;
  std::optional<std::int64_t> integer() const;
  // An integer that is small enough to be added to another, or multiplied by a thousand.
  std::optional<std::int64_t> amount() const;
  bool is_true() const;

  // Compact, with sorted keys: equal values give equal text however they were laid out.
  std::string dump() const;

private:
  friend class JsonDocument;
  friend class JsonItems;

  Json(const JsonNode* value, const char* document) : m_value(value), m_document(document) {}
  std::string_view text_of(const JsonNode* node) const;
  std::vector<const JsonNode*> sorted_keys() const;
  bool dump_to(std::string& out, std::size_t levels) const;

  const JsonNode* m_value = nullptr;
  const char* m_document = nullptr;
};

// The items of an array. It is no vector, since a hostile record may have tens of millions.
class JsonItems {
public:
  class Iterator {
  public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Json;
    using reference = Json;
    using pointer = void;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(Json item) : m_item(item) {}

    Json operator*() const { return m_item; }
    Iterator& operator++();
    Iterator operator++(int) { return std::exchange(*this, ++Iterator{*this}); }
    bool operator==(const Iterator& other) const { return m_item.m_value == other.m_item.m_value; }

  private:
    Json m_item;
  };

  explicit JsonItems(Json array);

  Iterator begin() const { return m_begin; }
  Iterator end() const { return m_end; }
  bool empty() const { return m_begin == m_end; }

private:
  Iterator m_begin;
  Iterator m_end;
};

class JsonDocument {
public:
  // The root of text that does not parse is absent. Half of a surrogate pair, which JavaScript writes
  // when it cuts an emoji, becomes U+FFFD. A number beyond the range of a double becomes a string.
  explicit JsonDocument(std::string_view text);
  Json root() const { return Json{m_root.get(), m_text}; }
  // How many arrays and objects lie inside each other.
  std::size_t depth() const { return m_depth; }

private:
  std::shared_ptr<const JsonNode> m_root;
  const char* m_text = nullptr; // which m_root owns too
  std::size_t m_depth = 0;
};

inline constexpr std::size_t k_max_json_depth = 256;

} // namespace cmdwake
