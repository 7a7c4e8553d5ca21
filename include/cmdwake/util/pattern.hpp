#pragma once

#include "cmdwake/util/text.hpp"

#include <memory>

namespace re2 {
class RE2;
}

namespace cmdwake {

// A pattern that a user supplied. RE2 matches in linear time, whatever the pattern and the text.
class Pattern {
public:
  enum class Syntax { literal, regex };
  enum class Case { exact, blind_unless_capital };

  // Throws an Error if a regex does not compile.
  Pattern(std::string_view text, Syntax syntax, Case letter_case);

  const std::string& text() const { return m_text; }

  bool found_in(std::string_view text) const;
  // A view into `text`.
  std::optional<std::string_view> first_match_in(std::string_view text) const;
  // Every match, or its first group if the pattern has one, as views into `text`.
  std::vector<std::string_view> matches_in(std::string_view text) const;

  // What a search index can look up: every matching text holds all strings of one of the lists,
  // apart from letter case. Empty if the pattern requires no fixed text.
  std::vector<Strings> required_literals() const;

private:
  std::string m_text;
  Syntax m_syntax;
  std::shared_ptr<const re2::RE2> m_regex;
};

} // namespace cmdwake
