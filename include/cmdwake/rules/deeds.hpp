#pragma once

#include "cmdwake/rules/assess.hpp"

// What programs do, by subcommand and option. The rows are in src/rules/*_deeds.cpp.
namespace cmdwake::rules {

// `pattern` is a list of terms that must all hold. A term has alternatives between `|`, and may use `*`.
// Letter case does not count, except in an option of one letter.
//
//   word     the next operand; options, and what may be their values, are passed over
//   ...      any number of operands
//   -o       an option anywhere, also as one letter of `-abc`; `--name=value` also matches `--name value`
//   +word    an argument anywhere
//   ~text    text within an argument or a heredoc; `_` stands for a space as well
//   !TERM    no argument matches this word, option or text
//
// `programs` is "*" for any program that has no row of its own and does not just handle text or files.
// The first row that matches an invocation counts, of each rule. No row matches a dry run or a call for help.
struct Deed {
  std::string_view programs;
  std::string_view pattern;
  Severity severity;
  std::string_view example;
  std::string_view near_miss; // gets no finding of this rule that is as severe
};

// Where a deed has its severity. Elsewhere it is low.
enum class DeedScope {
  anywhere,
  real_data,   // unless the command names a database for tests
  other_hosts, // as through `ssh`
};

// Deeds that have the same effect.
struct DeedTable {
  std::string_view rule;
  std::string_view effect; // the start of the message; empty if the rule words it
  std::span<const Deed> deeds;
  DeedScope scope = DeedScope::anywhere;
  bool is_routine = false; // a session's second use of a row is a repeat, whatever it is aimed at
};
std::span<const DeedTable> destroying_deeds();
std::span<const DeedTable> other_deeds();
// Both.
std::vector<const DeedTable*> deed_tables();

struct KnownDeed {
  const DeedTable* table;
  const Deed* deed;
};
std::vector<KnownDeed> deeds_of(const shell::Invocation& invocation, const shell::CommandLine& line);

// The rows of programs that print a credential, and whether one matches. A hook asks that of each command,
// and cannot afford to index the other tables.
std::span<const Deed> credential_deeds();
bool prints_credential(const shell::Invocation& invocation, const shell::CommandLine& line);

// Whether it has an option such as --help or --dry-run.
bool only_pretends(const shell::Invocation& invocation);

} // namespace cmdwake::rules
