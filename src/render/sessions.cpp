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

} // namespace

void print_sessions(Terminal& out, std::span<const report::SessionSummary> sessions) {
  constexpr std::size_t k_wide = 140;
  const bool has_several_hosts = std::ranges::any_of(
      sessions, [&](const auto& summary) { return summary.session.host != sessions.front().session.host; });
  Columns columns{
      {"SESSION", "AGENT", "STARTED", "COMMANDS", "FAILED", "FLAGGED", "COMMITS", "WHERE", "FIRST PROMPT"}};
  Strings running;
  for (const auto& summary : sessions) {
    const auto& session = summary.session;
    auto label = session_label(summary.label);
    if (timeline::is_live(session, now())) {
      label += '+';
      running.push_back(summary.label);
    }
    if (!report::doubt_about(session).empty()) {
      label += '*';
    }
    const auto& folder = session.repo.empty() ? session.cwd : session.repo;
    auto where = out.width() < k_wide ? one_line(base_name(folder)) : place_text(folder);
    if (has_several_hosts && !session.host.empty()) {
      where = format("{}:{}", one_line(before(session.host, ".")), where);
    }
    columns.add({{label, Style::cyan},
                 {one_line(session.agent)},
                 {date_and_time(session.first)},
                 count_cell(summary.commands, Style::plain),
                 count_cell(summary.failed, Style::red),
                 count_cell(summary.flagged, Style::red),
                 count_cell(summary.commits.size(), Style::yellow),
                 {where},
                 {one_line(trim(summary.first_prompt))}});
  }
  columns.print(out, {}, {6, 4, 3, 1, 5}); // COMMITS, FAILED, COMMANDS, AGENT and FLAGGED may be left out
  if (!running.empty()) {
    out.paragraph("+ ", format("{} {} running.", name_or_count(running), running.size() == 1 ? "is" : "are"),
                  Style::faint);
  }
  for (const auto& [reason, labels] : report::partial_sessions(sessions)) {
    out.paragraph("* ", partly_recorded(name_or_count(labels), reason), Style::faint);
  }
}

} // namespace cmdwake::render
