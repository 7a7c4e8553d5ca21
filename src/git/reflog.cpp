#include "cmdwake/git/reflog.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::git {
namespace {

using Line = Reflog::Line;

// "rebase (pick)" in "rebase (pick): Fix the mailer".
std::string_view action_of(const Line& line) {
  return before(line.message, ": ");
}

bool is_squashing_step(const Line& line) {
  return action_of(line).ends_with("(fixup)") || action_of(line).ends_with("(squash)");
}

// Nothing if the line has no time that can be true.
std::optional<Line> parse_line(std::string_view text) {
  const auto after_address = after(text, "> ");
  const auto seconds = leading_integer(after_address);
  if (!checked_time(seconds)) { // also keeps the multiplication from overflowing
    return std::nullopt;
  }
  const auto time = checked_time(*seconds * 1000);
  if (!time) {
    return std::nullopt;
  }
  return Line{.text = text, .message = after(after_address, "\t"), .time = *time};
}

// The subjects of the commits that a rebase kept as commits of their own. `steps` begins after its start.
std::set<std::string_view> picked_subjects(std::span<const Line> steps) {
  std::set<std::string_view> subjects;
  for (const auto& step : steps) {
    if (action_of(step).ends_with("(finish)")) {
      break;
    }
    if (contains_any(action_of(step), {"(pick)", "(continue)"})) {
      subjects.insert(step.subject());
    }
  }
  return subjects;
}

// The last of `lines` moved HEAD back. Gives the commits that this left behind, newest first.
Strings commits_left_behind(std::span<const Line> lines, const std::set<std::string_view>& except_subjects) {
  const auto base = lines.back().to();
  auto tip = lines.back().from();
  Strings commits;
  for (auto line = lines.rbegin(); line != lines.rend() && tip != base; ++line) {
    if (line->to() != tip || !line->makes_commit()) {
      continue;
    }
    if (!except_subjects.contains(line->subject())) {
      add_unique(commits, tip);
    }
    tip = line->from();
  }
  return commits;
}

} // namespace

bool is_hash(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) && is_hex(text);
}

std::string unless_zeros(std::string_view hash) {
  if (hash.find_first_not_of('0') == npos) {
    return {};
  }
  return std::string{hash};
}

std::string_view Reflog::Line::to() const {
  const auto hash_size = text.find(' ');
  return text.substr(hash_size + 1, hash_size);
}

std::optional<HeadMove> Reflog::Line::move() const {
  if (!is_hash(from()) || !is_hash(to())) {
    return std::nullopt;
  }
  const auto after_hashes = text.substr(2 * from().size() + 1);
  return HeadMove{.from = unless_zeros(from()),
                  .to = std::string{to()},
                  .time = time,
                  .author = std::string{trim(before(after_hashes, "<"))},
                  .message = std::string{message}};
}

Reflog::Reflog(std::string text) : m_text(std::make_unique<const std::string>(std::move(text))) {
  const auto lines = split(*m_text, '\n');
  m_lines.reserve(lines.size());
  for (const auto line : lines) {
    if (const auto parsed = parse_line(line)) {
      m_lines.push_back(*parsed);
    }
  }
}

std::vector<HeadMove> Reflog::moves_since(Time time) const {
  std::vector<HeadMove> moves;
  for (const auto& line : m_lines) {
    if (auto move = line.time >= time ? line.move() : std::nullopt) {
      moves.push_back(std::move(*move));
    }
  }
  return moves;
}

bool Reflog::may_fold(const Line& line) const {
  const bool follows_reset = &line != m_lines.data() && std::prev(&line)->message.starts_with("reset: ");
  return is_squashing_step(line) || (follows_reset && line.makes_commit());
}

Strings Reflog::folded_into(const Line& line) const {
  const auto earlier = lines().first(static_cast<std::size_t>(&line - m_lines.data()));
  if (!is_squashing_step(line)) {
    return may_fold(line) ? commits_left_behind(earlier, {}) : Strings{};
  }
  for (auto count = earlier.size(); count > 0; --count) {
    if (action_of(earlier[count - 1]).ends_with("(start)")) {
      return commits_left_behind(earlier.first(count), picked_subjects(lines().subspan(count)));
    }
  }
  return {};
}

} // namespace cmdwake::git
