#pragma once

#include "cmdwake/shell/invocation.hpp"

#include <map>

namespace cmdwake::shell {

// The variables that a command line sets. Branches and subshells are ignored: the last value in the text
// holds.
class Variables {
public:
  // Takes note of `A=1`, `export A=1` and PowerShell's `$a = 1`.
  void note(const Invocation& invocation);
  // If `text` ends in `for NAME in WORDS; do`, the name stands from now on for the first of the words that
  // leads out of the current folder.
  void note_loop(std::string_view text);
  // Fills in the known ones. A value with spaces becomes several words, unless it is a quoted argument.
  void expand(SimpleCommand& command);

private:
  void set(std::string_view name, std::string_view value);
  void expand(Word& word);
  std::optional<std::string_view> value_of(std::string_view name) const;

  std::map<std::string, std::string, std::less<>> m_values;
  std::size_t m_budget = 65536; // of bytes to fill in, since each assignment may double the one before
};

} // namespace cmdwake::shell
