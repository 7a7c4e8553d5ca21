#pragma once

#include "cmdwake/model/secrecy.hpp"
#include "cmdwake/shell/parse.hpp"
#include "decoded.hpp"

namespace cmdwake::redact {

// A word or a heredoc of a parsed command, as the program gets it.
class CommandWord {
public:
  CommandWord(std::string_view source, const shell::Word& word);
  CommandWord(std::string_view source, const shell::Redirect& redirect);

  std::string_view text() const { return m_decoded.text(); }
  // Where in the command text() ends: before the word's first substitution, if it has one.
  std::size_t source_end() const { return m_decoded.source_end(); }

  // Adds a span of text() to `found` as spans of the command.
  void report(Span span, Spans& found) const;

  // Adds `value`, which is a part of text(), to `found` if it is a secret.
  void report_if_secret(std::string_view value, Secrecy secrecy, std::string_view rule, Spans& found) const;

private:
  Decoded m_decoded;
  bool m_literal;
};

std::vector<CommandWord> words_in(std::string_view source, const shell::SimpleCommand& command);

} // namespace cmdwake::redact
