#include "cmdwake/git/reflog.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::git {
namespace {

// Whether the new HEAD has the old one among its ancestors.
bool advances(std::string_view message) {
  return starts_with_any(message, {"commit:", "commit (merge):", "cherry-pick:", "revert:"}) ||
         (starts_with_any(message, {"merge ", "pull"}) &&
          contains_any(message, {": Fast-forward", ": Merge made by"}));
}

} // namespace

bool is_hash(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) && is_hex(text);
}

std::string_view Reflog::Line::to() const {
  const auto size = text.find(' ');
  return text.substr(size + 1, size);
}

std::optional<HeadMove> Reflog::Line::move() const {
  const auto from = this->from();
  if (!is_hash(from) || !is_hash(to())) {
    return std::nullopt;
  }
  return HeadMove{.from = std::string{from.find_first_not_of('0') == npos ? "" : from},
                  .to = std::string{to()},
                  .time = time,
                  .author = std::string{trim(before(text.substr(2 * from.size() + 1), "<"))},
                  .message = std::string{message}};
}

Reflog::Reflog(std::string text, std::string_view head)
    : m_text(std::make_unique<const std::string>(std::move(text))) {
  const auto lines = split(*m_text, '\n');
  m_lines.reserve(lines.size());
  for (const auto line : lines) {
    const auto stamp = after(line, "> ");
    const auto seconds = leading_integer(stamp);
    if (const auto time = checked_time(seconds) ? checked_time(*seconds * 1000) : std::nullopt) {
      m_lines.push_back({line, after(stamp, "\t"), *time});
    }
  }
  std::for_each(m_lines.rbegin(), m_lines.rend(), [&](Line& line) {
    line.leads_to_head = line.to() == head;
    head = line.leads_to_head && advances(line.message) ? line.from() : head;
  });
}

Strings Reflog::folded_into(const Line& line) const {
  const auto action_of = [](const Line& other) { return before(other.message, ": "); };
  const auto earlier = lines().first(static_cast<std::size_t>(&line - m_lines.data()));
  const bool squashed = contains_any(action_of(line), {"(fixup)", "(squash)"});
  auto step = squashed
                  ? std::find_if(earlier.rbegin(), earlier.rend(),
                                 [&](const Line& other) { return action_of(other).ends_with("(start)"); })
                  : earlier.rbegin();
  if (step == earlier.rend() || !(squashed || (line.makes_commit() && action_of(*step) == "reset"))) {
    return {};
  }
  std::set<std::string_view> picked; // and so still commits of their own
  for (auto later = m_lines.begin() + (earlier.rend() - step);
       squashed && later != m_lines.end() && !action_of(*later).ends_with("(finish)"); ++later) {
    if (action_of(*later).ends_with("(pick)")) {
      picked.insert(later->subject());
    }
  }
  Strings folded;
  for (auto tip = step->from(), base = step->to(); step != earlier.rend() && tip != base; ++step) {
    if (step->to() == tip && step->makes_commit()) {
      add_unique(folded, picked.contains(step->subject()) ? "" : tip);
      tip = step->from();
    }
  }
  return folded;
}

} // namespace cmdwake::git
