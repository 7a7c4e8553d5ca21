#include "settings_text.hpp"

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"

#include <algorithm>

namespace cmdwake::agents {
namespace {

constexpr std::string_view k_spaces = " \t\r\n";

// The offset after the string that starts at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\') {
      ++at;
    }
  }
  return std::min(at + 1, text.size());
}

std::size_t skip_spaces(std::string_view text, std::size_t at) {
  return std::min(text.find_first_not_of(k_spaces, at), text.size());
}

std::size_t end_of_value(std::string_view json, std::size_t at) {
  if (!contains("\"{[", json[at])) {
    return json.find_first_of(",]} \t\r\n", at);
  }
  std::size_t depth = 0;
  do {
    if (contains("{[", json[at])) {
      ++depth;
    } else if (contains("}]", json[at])) {
      --depth;
    }
    at = json[at] == '"' ? end_of_string(json, at) : at + 1;
  } while (depth > 0);
  return at;
}

} // namespace

std::string without_comments(std::string_view text) {
  std::string json{text};
  const auto blank_out = [&](std::size_t begin, std::size_t end) {
    for (auto at = begin; at < end; ++at) {
      if (json[at] != '\n') {
        json[at] = ' ';
      }
    }
    return end;
  };
  for (auto at = blank_out(0, text.size() - without_byte_order_mark(text).size()); at < text.size();) {
    const auto rest = text.substr(at);
    if (rest.starts_with('"')) {
      at = end_of_string(text, at);
    } else if (rest.starts_with("//")) {
      at = blank_out(at, at + before(rest, "\n").size());
    } else if (const auto close = rest.starts_with("/*") ? rest.find("*/", 2) : npos; close != npos) {
      at = blank_out(at, at + close + 2);
    } else if (rest.starts_with("/*")) {
      break; // it is never closed, so the text does not parse
    } else {
      ++at;
    }
  }
  return json;
}

Element SettingsText::root() const {
  const auto open = m_json.find('{');
  return {.begin = open, .value = open, .end = end_of_value(m_json, open)};
}

JsonDocument SettingsText::value_of(const Element& element) const {
  return JsonDocument{std::string_view{m_json}.substr(element.value, element.end - element.value)};
}

std::vector<Element> SettingsText::elements_of(const Element& parent) const {
  std::vector<Element> elements;
  if (!contains("{[", m_json[parent.value])) {
    return elements;
  }
  for (auto at = skip_spaces(m_json, parent.value + 1); !contains("}]", m_json[at]);) {
    Element element{.begin = at, .value = at, .depth = parent.depth + 1};
    if (m_json[parent.value] == '{') {
      const auto key_end = end_of_string(m_json, at);
      element.key = value_of({.value = at, .end = key_end}).root().text();
      element.value = skip_spaces(m_json, m_json.find(':', key_end) + 1);
    }
    element.end = end_of_value(m_json, element.value);
    at = skip_spaces(m_json, element.end);
    if (m_json[at] == ',') {
      at = skip_spaces(m_json, at + 1);
    }
    elements.push_back(std::move(element));
  }
  return elements;
}

std::optional<Element> SettingsText::member_of(const Element& object, std::string_view key) const {
  const auto members = elements_of(object);
  const auto found =
      std::find_if(members.rbegin(), members.rend(), [&](const Element& one) { return one.key == key; });
  return found == members.rend() ? std::nullopt : std::optional{*found};
}

Element SettingsText::member_or_new(const Element& object, std::string_view key, std::string_view empty_value,
                                    End end) {
  if (auto found = member_of(object, key)) {
    return *found;
  }
  insert(object, format("\"{}\": {}", key, empty_value), end);
  return member_of(object, key).value_or(Element{});
}

void SettingsText::replace(std::size_t at, std::size_t count, std::string_view text) {
  m_text.replace(at, count, text);
  m_json.replace(at, count, text);
}

// A line break, and the file's own indentation.
std::string SettingsText::new_line(std::size_t depth) const {
  const auto second_line = after(m_json, "\n");
  std::string step{second_line.substr(0, second_line.find_first_not_of(" \t"))};
  if (step.empty() || step.size() > 4) {
    step = "  ";
  }
  return (contains(m_text, "\r\n") ? "\r\n" : "\n") + join(Strings(depth, step), "");
}

void SettingsText::insert(const Element& parent, std::string_view element, End end) {
  const auto line = new_line(parent.depth + 1) + std::string{element};
  const auto others = elements_of(parent);
  if (end == End::front && !others.empty()) {
    replace(parent.value + 1, 0, line + ",");
    return;
  }
  // After any comment too, which may be about the last of the others.
  const auto close = end_of_value(m_json, parent.value) - 1;
  const auto at = m_text.find_last_not_of(k_spaces, close - 1) + 1;
  const bool closes_on_own_line = m_text.find('\n', at) < close;
  replace(at, 0, closes_on_own_line ? line : line + new_line(parent.depth));
  if (!others.empty()) {
    replace(others.back().end, 0, ",");
  }
}

void SettingsText::set_value(const Element& element, std::string_view value) {
  replace(element.value, element.end - element.value, value);
}

void SettingsText::erase(const Element& element) {
  const auto next = skip_spaces(m_json, element.end);
  const auto previous = m_json.find_last_not_of(k_spaces, element.begin - 1);
  const bool has_next = m_json[next] == ',';
  if (has_next) {
    replace(next, 1, "");
  }
  const auto previous_text = m_text.find_last_not_of(k_spaces, element.begin - 1);
  const bool may_join_lines = previous_text == previous || contains("\r\n", m_text[element.end]);
  const auto begin = may_join_lines ? previous_text + 1 : element.begin;
  replace(begin, element.end - begin, "");
  if (!has_next && m_json[previous] == ',') {
    replace(previous, 1, "");
  }
}

} // namespace cmdwake::agents
