#include "mention.hpp"
#include "scan.hpp"
#include "values.hpp"

// The forms that put a value after its name with no = or : in between.
namespace cmdwake::redact {
namespace {

constexpr std::string_view k_stated_rule = "stated-password";
constexpr std::string_view k_setters = "ENV ARG SetEnv define setenv setx set -x -gx -xg -Ux -xU";

// Where the value starts, if the text has the form.
using ValueAt = std::optional<std::size_t>;

std::size_t after_blanks(const Mention& mention) {
  return skip_blanks(mention.text, mention.end);
}

bool has_blank_after(const Mention& mention) {
  return is_blank(char_at(mention.text, mention.end));
}

// "--password", "x" in a list of arguments, and define('DB_PASSWORD', 'x').
ValueAt next_string(const Mention& mention) {
  const auto text = mention.text;
  if (!is_quote(char_at(text, mention.end)) || char_at(text, mention.end + 1) != ',') {
    return std::nullopt;
  }
  const auto at = skip(text, mention.end + 2, is_space);
  if (!is_quote(char_at(text, at))) {
    return std::nullopt;
  }
  return at;
}

// The next item of a list in YAML, such as a container's arguments.
ValueAt next_item(const Mention& mention) {
  const auto text = mention.text;
  const auto line_end = skip(text, mention.end, [](char c) { return is_quote(c) || c == '\r'; });
  const auto dash = skip(text, line_end + 1, is_blank);
  if (char_at(text, line_end) != '\n' || !from(text, dash).starts_with("- ")) {
    return next_string(mention);
  }
  return dash + 2;
}

ValueAt after_flag(const Mention& mention) {
  if (!mention.name().starts_with('-')) { // programs in Go take long flags with one dash
    return std::nullopt;
  }
  const auto at = has_blank_after(mention) ? after_blanks(mention) : next_item(mention);
  if (!at) {
    return std::nullopt;
  }
  // A program's help has `--password PASSWORD` or `--password   The password`, and prose "the --password
  // flag".
  const auto literal = literal_at(mention, *at);
  const auto value = slice(mention.text, literal.begin, literal.end);
  const bool is_word =
      std::ranges::all_of(value, [](char c) { return is_alpha(c) || c == '_'; }) && !looks_random(value);
  const bool is_help = std::ranges::none_of(value, is_lower) ||
                       from(mention.text, mention.end).starts_with("  ") ||
                       listed(value, "flag flags option options argument and for was are with instead");
  const bool spared =
      (is_word && is_help) || starts_with_any(value, {"-", "<", "[", "id=", "pass:", "env:", "file:", "fd:"});
  const bool is_assignment = contains("=:", char_at(mention.text, *at)); // in a line that a diff removes
  if (is_assignment || (spared && value.size() <= k_max_look)) {
    return std::nullopt;
  }
  return at;
}

ValueAt in_defining_call(const Mention& mention) {
  if (mention.begin < 2 || mention.text[mention.begin - 2] != '(') {
    return std::nullopt;
  }
  const auto function = words_of(word_before(mention.text, mention.begin - 2));
  const auto defines = [](const auto& word) {
    return listed(word, "define set setenv put putenv setdefault getenv get");
  };
  return std::ranges::any_of(function, defines) ? next_string(mention) : std::nullopt;
}

// PASSWORD 'x', IDENTIFIED BY 'x' and IDENTIFIED WITH plugin BY 'x'.
ValueAt in_sql(const Mention& mention) {
  const auto name = lower(mention.name());
  if (!listed(name, "password identified") || !has_blank_after(mention)) {
    return std::nullopt;
  }
  auto at = after_blanks(mention);
  if (name == "identified") {
    const auto clause = lower(line_after(mention.text, mention.end));
    const auto by = clause.find(" by ");
    if (by == npos || (by > 0 && !clause.starts_with(" with "))) {
      return std::nullopt;
    }
    at = mention.end + by + 4;
  }
  if (!is_quote(char_at(mention.text, at))) {
    return std::nullopt;
  }
  return at;
}

// A line of .netrc or redis.conf, or a command that sets a variable.
ValueAt in_directive(const Mention& mention) {
  const auto text = mention.text;
  if (!has_blank_after(mention)) {
    return std::nullopt;
  }
  const auto at = after_blanks(mention);
  const auto previous = word_before(text, mention.begin);
  const auto rest = trim(line_after(text, at));
  if (rest.empty() || contains("=:-", rest[0])) {
    return std::nullopt;
  }
  const bool ends_line = !contains(rest, ' ') || is_quote(rest[0]);
  const bool is_variable = std::ranges::none_of(mention.name(), is_lower) || contains(mention.name(), '_');
  const bool is_set = is_variable && listed(previous, k_setters) && ends_line;
  const bool is_directive = listed(mention.name(), "password requirepass masterauth");
  const bool fills_line = is_directive && trim(line_before(text, mention.begin)).empty() && ends_line;
  const bool after_login = is_directive && !previous.empty() &&
                           listed(word_before(text, offset_in(text, previous)), "login machine") &&
                           contains_any(line_before(text, mention.begin), {"machine ", "default "});
  if (is_set || fills_line || after_login || mention.name() == "_authToken") {
    return at;
  }
  return std::nullopt;
}

// "The password is x7Kq2m."
std::optional<Literal> in_sentence(const Mention& mention) {
  constexpr std::string_view k_verb = " is ";
  if (!from(mention.text, mention.end).starts_with(k_verb)) {
    return std::nullopt;
  }
  const auto at = mention.end + k_verb.size();
  auto literal = literal_at(mention, at);
  if (literal.quote == 0 && literal.end > at && mention.text[literal.end - 1] == '.') {
    --literal.end;
  }
  return literal;
}

// A row of a table, whose cells are parted by a bar, a tab or several spaces.
ValueAt in_next_cell(const Mention& mention) {
  const auto at = skip(mention.text, mention.end, [](char c) { return is_blank(c) || c == '|'; });
  const auto gap = slice(mention.text, mention.end, at);
  const bool has_pipe = contains(gap, '|') && mention.dialect == Dialect::code;
  const bool parts_cells = gap.size() > 1 || gap == "\t";
  if (has_pipe || !parts_cells || !is_alnum(char_at(mention.text, at))) {
    return std::nullopt;
  }
  return at;
}

// <password>x</password>
std::optional<Literal> in_element(const Mention& mention) {
  if (char_before(mention.text, mention.begin) != '<' || char_at(mention.text, mention.end) != '>') {
    return std::nullopt;
  }
  const auto begin = mention.end + 1;
  const auto end = skip(mention.text, begin, [](char c) { return c != '<' && !is_line_end(c); });
  if (!from(mention.text, end).starts_with("</")) {
    return std::nullopt;
  }
  return Literal{begin, end, '>'};
}

} // namespace

std::optional<std::size_t> find_stated_value(const Mention& mention, Spans& found) {
  auto stated = mention;
  if (const auto at = in_sql(mention)) {
    stated.secrecy = Secrecy::certain;
    return report_if_secret(stated, literal_at(mention, *at), k_stated_rule, found);
  }
  if (mention.secrecy == Secrecy::none) {
    return std::nullopt;
  }
  if (const auto at = after_flag(mention)) {
    return report_if_secret(mention, literal_at(mention, *at), "password-flag", found);
  }
  for (const auto form : {in_defining_call, in_directive}) {
    if (const auto at = form(mention)) {
      return report_if_secret(mention, literal_at(mention, *at), k_stated_rule, found);
    }
  }
  if (const auto literal = in_element(mention)) {
    return report_if_secret(mention, *literal, k_stated_rule, found);
  }
  if (const auto at = in_next_cell(mention)) {
    stated.secrecy = Secrecy::if_random;
    return report_if_secret(stated, literal_at(mention, *at), k_stated_rule, found);
  }
  if (const auto literal = in_sentence(mention)) {
    const bool of_password = contains(lower(mention.name()), "pass");
    stated.secrecy = std::min(mention.secrecy, of_password ? Secrecy::unless_word : Secrecy::if_random);
    return report_if_secret(stated, *literal, k_stated_rule, found);
  }
  return std::nullopt;
}

} // namespace cmdwake::redact
