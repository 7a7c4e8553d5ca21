#pragma once

#include "cmdwake/shell/parse.hpp"

#include <utility>

namespace cmdwake::shell {

// Collects a Script from what the grammar, or the word scan, comes across.
class Builder {
public:
  struct Heredoc {
    std::size_t command;
    std::size_t redirect;
    std::string delimiter;
    bool strips_tabs;
    bool expands;
  };

  enum class Role { assignment, argument, ignored };

  explicit Builder(std::string_view source) : m_source(source) {}

  std::size_t offset_of(const char* position) const {
    return static_cast<std::size_t>(position - m_source.data());
  }

  void append(std::string_view text) { level().word.text += text; }
  // Variables and substitutions keep their spelling; what was collected inside them is dropped.
  void begin_expansion() { level().expansion_starts.push_back(level().word.text.size()); }
  void end_expansion(std::string_view spelling);

  void end_word(std::string_view spelling, Role role);
  void begin_redirect(std::string_view op) { level().op = op; }
  void end_redirect(std::string_view spelling);
  void end_command(bool piped);

  // A subshell or substitution. `leave` returns to the command around it.
  void enter(bool substitution);
  void leave();
  int depth() const { return static_cast<int>(m_levels.size()) - 1; }

  // The heredocs whose bodies start on the next line.
  std::vector<Heredoc> take_heredocs() { return std::exchange(m_heredocs, {}); }
  void set_body(const Heredoc& heredoc, std::string_view body);

  Script script;

private:
  struct Level {
    Word word;
    std::vector<std::size_t> expansion_starts;
    std::string op;
    std::optional<std::size_t> command;
    std::optional<std::size_t> piped_from;
    std::optional<std::size_t> inside;
  };

  Level& level() { return m_levels.back(); }
  std::size_t current_command();
  Word take_word(std::string_view spelling);

  std::string_view m_source;
  std::vector<Level> m_levels{1};
  std::vector<Heredoc> m_heredocs;
};

} // namespace cmdwake::shell
