#include "variables.hpp"

#include <algorithm>

namespace cmdwake::shell {
namespace {

// A use of a variable, such as `$A`, `${A:?}` or `$env:A`.
struct Reference {
  std::string_view name; // empty if it is some other expansion
  std::size_t size = 1;
};

std::string_view leading_name(std::string_view text) {
  const auto* end = std::ranges::find_if_not(text, [](char c) { return is_alnum(c) || c == '_'; });
  return {text.begin(), end};
}

// `text` starts with a dollar sign.
Reference reference_at(std::string_view text) {
  constexpr std::size_t k_max_size = 256;
  if (!text.starts_with("${")) {
    const std::size_t start = text.starts_with("$env:") ? 5 : 1;
    const auto name = leading_name(text.substr(start));
    return {name, start + name.size()};
  }
  const auto inner = between(text.substr(0, k_max_size), "${", "}");
  const auto name = leading_name(inner);
  const auto modifier = inner.substr(name.size());
  const bool keeps_value = modifier.empty() || starts_with_any(modifier, {":-", ":?", ":=", "?", "-"});
  if (name.empty() || !keeps_value) {
    return {};
  }
  return {name, inner.size() + 3};
}

void add_fields(const Word& word, std::vector<Word>& words) {
  const auto text = replace_all(word.text, "\n", " ");
  const auto known = words.size();
  for (const auto field : split(text, ' ')) {
    if (!field.empty()) {
      words.push_back({std::string{field}, word.begin, word.end});
    }
  }
  if (words.size() == known) {
    words.push_back(word);
  }
}

} // namespace

void Variables::set(std::string_view name, std::string_view value) {
  const bool is_new_temporary = starts_with_any(value, {"$(mktemp", "`mktemp"});
  m_values.insert_or_assign(std::string{name}, is_new_temporary ? "$TMPDIR/tmp" : value);
}

void Variables::note(const Invocation& invocation) {
  const auto& program = invocation.program;
  const auto& arguments = invocation.arguments;
  if (program.starts_with('$') && arguments.size() == 2 && arguments[0].text == "=") {
    set(reference_at(program).name, arguments[1].text);
  } else if (program.empty() || listed(program, "export local declare readonly typeset")) {
    for (const auto& word : program.empty() ? invocation.assignments : arguments) {
      if (contains(word.text, '=')) {
        set(before(word.text, "="), after(word.text, "="));
      }
    }
  } else if (listed(program, "unset read")) {
    for (const auto& word : arguments) {
      m_values.erase(word.text);
    }
  }
}

void Variables::note_loop(std::string_view text) {
  constexpr std::size_t k_max_size = 1000;
  text = trim(text.substr(text.size() - std::min(text.size(), k_max_size)));
  if (!text.ends_with("do") || !contains(text, "for ")) {
    return;
  }
  const auto head = text.substr(text.rfind("for ") + 4);
  auto script = parse(head.substr(0, head.find_first_of(";\n")));
  if (script.commands.empty()) {
    return;
  }
  expand(script.commands[0]);
  const auto& words = script.commands[0].words;
  if (words.size() < 3 || words[1].text != "in") {
    return;
  }
  const auto chosen = std::find_if(words.begin() + 2, words.end(), [](const Word& word) {
    return starts_with_any(word.text, {"/", "~", "../", "$HOME", "${HOME}"});
  });
  // A loop over the current folder usually has a test inside it, so `*` would say too much.
  if (chosen == words.end()) {
    m_values.erase(words[0].text);
  } else {
    set(words[0].text, chosen->text);
  }
}

std::optional<std::string_view> Variables::value_of(std::string_view name) const {
  if (const auto found = m_values.find(name); found != m_values.end() && !name.empty()) {
    return found->second;
  }
  if (listed(name, "USERPROFILE HOME")) {
    return "${HOME}";
  }
  if (listed(name, "TEMP TMP")) {
    return "${TMPDIR}";
  }
  return std::nullopt;
}

void Variables::expand(Word& word) {
  if (word.literal) {
    return;
  }
  std::string text;
  std::string_view rest = word.text;
  for (auto at = rest.find('$'); at != npos; at = rest.find('$')) {
    text += rest.substr(0, at);
    const auto reference = reference_at(rest.substr(at));
    const auto spelling = rest.substr(at, reference.size);
    const auto value = value_of(reference.name);
    if (value && value->size() <= m_budget && (spelling != "$HOME" || *value != "${HOME}")) {
      m_budget -= value->size();
      text += *value;
    } else {
      text += spelling;
    }
    rest.remove_prefix(at + spelling.size());
  }
  text += rest;
  if (text != word.text) {
    word.text = std::move(text);
    word.literal = word.text.find_first_of("$`") == npos;
  }
}

void Variables::expand(SimpleCommand& command) {
  auto& words = command.words;
  const bool is_powershell_assignment = words.size() > 1 && words[1].text == "=";
  if (is_powershell_assignment) {
    std::for_each(words.begin() + 1, words.end(), [&](Word& word) { expand(word); });
    return;
  }
  std::vector<Word> expanded;
  for (auto& word : words) {
    // The shell keeps a word whole if it has quotes, which take up room in the line, or is an assignment.
    const bool has_quotes = word.end - word.begin != word.text.size();
    const bool may_split = !word.literal && (expanded.empty() || (!has_quotes && !contains(word.text, '=')));
    expand(word);
    if (may_split && word.literal) {
      add_fields(word, expanded);
    } else {
      expanded.push_back(std::move(word));
    }
  }
  words = std::move(expanded);
  std::ranges::for_each(command.assignments, [&](Word& word) { expand(word); });
  for (auto& redirect : command.redirects) {
    expand(redirect.target);
  }
}

} // namespace cmdwake::shell
