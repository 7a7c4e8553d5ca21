#include "cmdwake/report/sessions.hpp"

#include "cmdwake/render/columns.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/views.hpp"
#include "cmdwake/timeline/liveness.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::render {
namespace {

Columns::Cell count_cell(std::uint64_t count, Style unless_zero) {
  return {std::to_string(count), count == 0 ? Style::faint : unless_zero};
}

// "a1b2c3d4, e5f6a7b8", or "7 sessions".
std::string name_or_count(const Strings& prefixes) {
  constexpr std::size_t k_max_named = 3;
  if (prefixes.size() > k_max_named) {
    return counted(prefixes.size(), "session");
  }
  Strings labels;
  for (const auto& prefix : prefixes) {
    labels.push_back(session_label(prefix));
  }
  return join(labels, ", ");
}

Columns::Cell title_cell(const std::string& title) {
  if (title.empty()) {
    return {"(no prompt was recorded)", Style::faint};
  }
  return {fitted(one_line(title), k_widest_title)};
}

const std::string& folder_of(const Session& session) {
  return session.repo.empty() ? session.cwd : session.repo;
}

std::string marked_label(const report::SessionSummary& summary) {
  auto label = session_label(summary.label);
  if (timeline::is_live(summary.session, now())) {
    label += '+';
  }
  if (!report::doubt_about(summary.session).empty()) {
    label += '*';
  }
  return label;
}

std::string total_of(std::span<const report::SessionSummary> sessions, const std::string& where) {
  report::SessionSummary total;
  std::set<std::string> commits;
  for (const auto& summary : sessions) {
    total.commands += summary.commands;
    total.failed += summary.failed;
    total.flagged += summary.flagged;
    commits.insert(summary.commits.begin(), summary.commits.end());
  }
  return format("{}{}: {} ({} failed), {}, {}.", counted(sessions.size(), "session"),
                where.empty() ? "" : " in " + where, counted(total.commands, "command"), total.failed,
                counted(total.flagged, "flagged call"), counted(commits.size(), "commit"));
}

// Each session stands under the day on which it started.
void print_by_day(Terminal& out, std::span<const report::SessionSummary> sessions, const Strings& lines) {
  out.line(lines.front());
  std::string last_day;
  for (std::size_t i = 0; i < sessions.size(); ++i) {
    if (const auto day = day_heading(sessions[i].session.first); std::exchange(last_day, day) != day) {
      out.line(out.styled(Style::bold, day));
    }
    out.line(lines[i + 1]);
  }
}

} // namespace

void print_sessions(Terminal& out, std::span<const report::SessionSummary> sessions) {
  enum Column : std::size_t { label, agent, time, commands, failed, flagged, commits, where };
  constexpr std::size_t k_wanted_for_title = 40;
  const auto& first = sessions.front().session;
  const bool has_one_host =
      std::ranges::all_of(sessions, [&](const auto& one) { return one.session.host == first.host; });
  const bool are_several = sessions.size() > 1;
  const bool share_a_place =
      are_several && has_one_host && std::ranges::all_of(sessions, [&](const auto& one) {
        return folder_of(one.session) == folder_of(first);
      });
  Columns columns{{"SESSION", "AGENT", "START", "COMMANDS", "FAILED", "FLAGGED", "COMMITS", "WHERE", "TITLE"},
                  k_wanted_for_title};
  if (share_a_place) {
    columns.leave_out(where);
  }
  Strings running;
  for (const auto& summary : sessions) {
    const auto& session = summary.session;
    if (timeline::is_live(session, now())) {
      running.push_back(summary.label);
    }
    auto place = out.is_terminal() ? one_line(base_name(folder_of(session))) : place_text(folder_of(session));
    if (!has_one_host && !session.host.empty()) {
      place = format("{}:{}", one_line(before(session.host, ".")), place);
    }
    columns.add({{marked_label(summary), summary.flagged > 0 ? Style::red : Style::cyan},
                 {one_line(session.agent)},
                 {format_local(session.first, "%H:%M")},
                 count_cell(summary.commands, Style::plain),
                 count_cell(summary.failed, Style::red),
                 count_cell(summary.flagged, Style::red),
                 count_cell(summary.commits.size(), Style::yellow),
                 {place},
                 title_cell(summary.title)});
  }
  print_by_day(out, sessions, columns.lines(out, "  ", {failed, commands, agent, commits, flagged}));
  if (are_several) {
    out.paragraph("", total_of(sessions, share_a_place ? place_text(folder_of(first)) : ""));
  }
  if (!running.empty()) {
    out.paragraph("+ ", format("{} {} running.", name_or_count(running), running.size() == 1 ? "is" : "are"),
                  Style::faint);
  }
  for (const auto& [reason, labels] : report::partial_sessions(sessions)) {
    out.paragraph("* ", partly_recorded(name_or_count(labels), reason), Style::faint);
  }
}

} // namespace cmdwake::render
