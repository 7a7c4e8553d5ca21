#pragma once

#include "cmdwake/model/commit.hpp"

#include <memory>
#include <span>

namespace cmdwake::git {

// Part of a reflog. Each query reads all of one, so its lines are only views until one is needed.
class Reflog {
public:
  struct Line {
    std::string_view text; // OLD NEW Name <address> SECONDS ZONE, then a tab and the message
    std::string_view message;
    Time time;
    bool leads_to_head = false; // by the reflog's own account, HEAD descends from its commit

    std::string_view from() const { return before(text, " "); }
    std::string_view to() const;
    std::string_view subject() const { return after(message, ": "); }
    bool makes_commit() const { return tells_of_commit(message); }
    // Nothing if the line is damaged.
    std::optional<HeadMove> move() const;
  };

  Reflog() = default;
  Reflog(std::string text, std::string_view head);

  std::span<const Line> lines() const { return m_lines; }

  // The commits that a rebase squashed into the one that `line` leads to, or that the reset just before
  // it undid. Only their content tells whether the latter are in it.
  Strings folded_into(const Line& line) const;

  template <typename Test>
  std::vector<HeadMove> moves_where(Test test) const {
    std::vector<HeadMove> moves;
    for (const auto& line : m_lines) {
      if (auto move = test(line) ? line.move() : std::nullopt) {
        moves.push_back(std::move(*move));
      }
    }
    return moves;
  }

private:
  std::unique_ptr<const std::string> m_text;
  std::vector<Line> m_lines;
};

bool is_hash(std::string_view text);

} // namespace cmdwake::git
