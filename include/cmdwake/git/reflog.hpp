#pragma once

#include "cmdwake/model/commit.hpp"

#include <memory>
#include <span>

namespace cmdwake::git {

// Part of a reflog. It may be long, so lines are kept as views into its text, and are parsed in full only
// when they are needed.
class Reflog {
public:
  struct Line {
    std::string_view text; // OLD NEW Name <address> SECONDS ZONE, then a tab and the message
    std::string_view message;
    Time time;

    std::string_view from() const { return before(text, " "); }
    std::string_view to() const;
    std::string_view subject() const { return after(message, ": "); }
    bool makes_commit() const { return tells_of_commit(message); }
    // Nothing if the line is damaged.
    std::optional<HeadMove> move() const;
  };

  Reflog() : Reflog(std::string{}) {}
  explicit Reflog(std::string text);

  std::string_view text() const { return *m_text; }
  std::span<const Line> lines() const { return m_lines; }
  std::vector<HeadMove> moves_since(Time time) const;

  // The commits that may have been combined into the one that `line` leads to, newest first: those that a
  // rebase squashed, or that a reset undid just before. After a reset, the caller must compare their content
  // to be sure. `line` must be one of lines().
  Strings folded_into(const Line& line) const;
  // A quick test, without which that gives nothing.
  bool may_fold(const Line& line) const;

private:
  std::unique_ptr<const std::string> m_text;
  std::vector<Line> m_lines;
};

// Whether it is a full SHA-1 or SHA-256 hash.
bool is_hash(std::string_view text);
// git writes a hash of zeros for "no commit". Gives an empty text for that, and any other hash as it is.
std::string unless_zeros(std::string_view hash);

} // namespace cmdwake::git
