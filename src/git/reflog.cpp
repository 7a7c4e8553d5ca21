#include "cmdwake/git/reflog.hpp"

#include <algorithm>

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
  const auto from = before(text, " ");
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
    head = line.leads_to_head && advances(line.message) ? before(line.text, " ") : head;
  });
}

} // namespace cmdwake::git
