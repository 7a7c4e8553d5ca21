#pragma once

#include "cmdwake/util/json.hpp"

// Edits a JSON settings file as text, so that its comments and its layout stay as they are. The text must be
// a valid object, apart from its comments.
namespace cmdwake::agents {

// With spaces in place of the comments and of a byte order mark, so that each offset stays the same.
std::string without_comments(std::string_view text);

// A member of an object or an item of a list, as offsets in the text. They hold until it is next changed.
struct Element {
  std::string key;
  std::size_t begin = 0; // of the key, if it has one
  std::size_t value = 0;
  std::size_t end = 0;
  std::size_t depth = 0;
};

class SettingsText {
public:
  explicit SettingsText(std::string text) : m_text(std::move(text)), m_json(without_comments(m_text)) {}

  const std::string& text() const { return m_text; }
  Element root() const;
  // Empty unless it is an object or a list.
  std::vector<Element> elements_of(const Element& parent) const;
  // Of two with one key, the last counts.
  std::optional<Element> member_of(const Element& object, std::string_view key) const;
  JsonDocument value_of(const Element& element) const;

  enum class End { front, back };
  // The same as `member_of`, but it adds one that is absent.
  Element member_or_new(const Element& object, std::string_view key, std::string_view empty_value,
                        End end = End::back);
  // On a line of its own.
  void insert(const Element& parent, std::string_view element, End end = End::back);
  void set_value(const Element& element, std::string_view value);
  // Takes its comma with it, and its line if nothing else stands there.
  void erase(const Element& element);

private:
  std::string new_line(std::size_t depth) const;
  void replace(std::size_t at, std::size_t count, std::string_view text);

  std::string m_text;
  std::string m_json; // without comments
};

} // namespace cmdwake::agents
