#pragma once

#include "cmdwake/model/secrecy.hpp"
#include "text.hpp"

// A text is searched once for names that tell of a secret. The rules here read what follows each.
namespace cmdwake::redact {

inline constexpr std::string_view k_assignment_rule = "secret-assignment";

struct Mention {
  std::string_view text; // all of it
  Dialect dialect = Dialect::output;
  std::size_t begin = 0; // of the name
  std::size_t end = 0;
  Secrecy secrecy = Secrecy::none;
  char open_quote = 0; // of the string that the name stands in

  std::string_view name() const { return text.substr(begin, end - begin); }
  // Whether only an indent, a line number, a list's or a diff's mark, or `export` stands before it.
  bool starts_line() const;
  bool is_in_query() const;
};

// A value as it is written, without its quotes. It is empty if there is none.
struct Literal {
  std::size_t begin = 0;
  std::size_t end = 0;
  char quote = 0;
};

// The string or the bare word at `at`, which belongs to the name mentioned.
Literal literal_at(const Mention& mention, std::size_t at);

// Adds the literal to `found` if it is a secret. Returns where the search for names goes on.
std::size_t report_if_secret(const Mention& mention, const Literal& literal, std::string_view rule,
                             Spans& found);

// Where it goes on after a literal that is no secret.
std::size_t end_of_rejected(const Mention& mention, const Literal& literal);

// Each returns where the search for names goes on, or nothing if the text does not have its form.
std::optional<std::size_t> find_header_value(const Mention& mention, Spans& found);   // Authorization: ...
std::optional<std::size_t> find_assigned_value(const Mention& mention, Spans& found); // name = value
std::optional<std::size_t> find_stated_value(const Mention& mention, Spans& found);   // name value

// For a name whose line has no value: the one on the next line, and those of a YAML block after `name: |`.
std::size_t find_value_below(const Mention& mention, std::size_t line_end, Spans& found);
std::size_t find_block_below(const Mention& mention, std::size_t line_end, Spans& found);

} // namespace cmdwake::redact
