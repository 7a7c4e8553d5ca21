#include "cmdwake/render/coverage.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/review.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::render {
namespace {

std::string commit_of(const Occurrence& call) {
  if (call.commit.empty()) {
    return "none yet";
  }
  return format("{}  {}", short_hash(call.commit, call.commit_estimated), one_line(call.commit_subject));
}

std::string other_members_of(const report::FindingGroup& group) {
  Strings others;
  for (const auto& member : group.members) {
    if (member.call != group.worst.call && others.size() < k_few) {
      const bool ran_well = member.outcome == Outcome::ok || member.outcome == Outcome::unknown;
      others.push_back(ran_well ? std::to_string(member.call)
                                : format("{} ({})", member.call, name_of(member.outcome)));
    }
  }
  return some_of(others, k_few, group.worst.times - 1);
}

} // namespace

std::string Review::hint(std::string_view command, std::string_view except) const {
  return one_line(trim(format("cmdwake {} {}", command, filters(except))));
}

Strings lines_on_class(const Terminal& out, const report::FindingClass& kind) {
  return out.wrapped(
      "  ", format("{} ({}): {}", one_line(kind.rule->id), name_of(kind.severity), kind.rule->reason),
      Style::faint);
}

Strings lines_on_finding(const Terminal& out, const report::Summary& summary,
                         const report::FindingGroup& group, bool story) {
  constexpr std::size_t k_text_column = 14;
  constexpr std::size_t k_longest_message = 300;
  const auto& worst = group.worst;
  const auto room = std::min(out.room_after(k_text_column), k_widest_line - k_text_column);
  auto title =
      format("! {}{}", fitted(one_line(group.finding.message), k_longest_message), times_text(worst.times));
  if (!story) { // no line on its class stands above it
    title += format(" ({}, {})", one_line(group.finding.rule->id), name_of(group.finding.severity));
  }
  auto lines = out.wrapped("  ", title, severity_style(group.finding.severity), k_widest_line);
  const auto add = [&](std::string label, const std::string& printable) {
    if (!printable.empty()) {
      lines.push_back(format("      {}{}", padded(std::move(label), 8), fitted(printable, room)));
    }
  };
  add("call", format("{}  {}  {}  {}", worst.call, date_and_time(worst.time), name_of(worst.outcome),
                     one_line(worst.action)));
  if (!story) {
    return lines;
  }
  if (summary.repositories.size() > 1) {
    add("in", place_text(group.place));
  }
  if (!group.scripted_packages.empty()) {
    add("package", first_few(group.scripted_packages) + ", with an install script");
  }
  if (!group.overlapping.empty()) {
    add("beside", calls_text(group.overlapping) + ", which may have done it");
  }
  add("task", in_quotes(worst.title, room));
  if (worst.prompt != worst.task) {
    add("reply", in_quotes(worst.prompt, room));
  }
  for (const auto& read : group.read_before) {
    add("after", format("reading {} (call {})", one_line(read.name), read.call));
  }
  if (worst.in_repo) {
    add("commit", commit_of(worst));
  }
  add("also", other_members_of(group));
  return lines;
}

Strings lines_on_secrets(const Terminal& out, const report::Summary& summary) {
  Columns columns{{"CALL", summary.is_filtered() ? "SEEN" : "FIRST SEEN", "PROJECT", "FROM", "WHAT"}};
  for (const auto& group : summary.secrets) {
    columns.add({{std::to_string(group.first.call)},
                 {date_of(group.first.time)},
                 {place_text(group.place), Style::plain, true},
                 {origin_of(group), Style::plain, true},
                 {names_of(group), Style::yellow}});
  }
  return columns.lines(out, "  ", {1});
}

Strings lines_on_repositories(const Terminal& out, const report::Summary& summary) {
  Columns columns{{"REPOSITORY", "CALLS", "HIGH", "FLAGGED", "DAYS"}};
  for (const auto& repository : summary.repositories) {
    const auto first = date_of(repository.first);
    const auto last = date_of(repository.last);
    columns.add({{repository.root.empty() ? "(none)" : place_text(repository.root), Style::plain, true},
                 {std::to_string(repository.calls)},
                 {std::to_string(repository.high), repository.high > 0 ? Style::red : Style::plain},
                 {std::to_string(repository.flagged)},
                 {first == last ? first : format("{} to {}", first, last)}});
  }
  return columns.lines(out, "  ");
}

} // namespace cmdwake::render
