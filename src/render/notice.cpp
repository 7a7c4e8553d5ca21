#include "cmdwake/render/notice.hpp"

#include "cmdwake/render/printable.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::render {
namespace {

std::string_view how_far_it_got(const Call& call) {
  switch (call.outcome) {
  case Outcome::ok: return "ran";
  case Outcome::failed: return "ran and failed";
  case Outcome::denied: return "was stopped before it ran";
  case Outcome::interrupted: return "was interrupted";
  case Outcome::unknown: break;
  }
  return "may have run";
}

std::string line_for(const analysis::Alarm& alarm) {
  constexpr std::size_t k_widest_message = 140;
  const auto without_links = replace_all(alarm.message, "://", "[:]//"); // clients make one of any address
  return format("cmdwake flagged a call that {}: {}", how_far_it_got(alarm.call),
                fitted(one_line(without_links), k_widest_message));
}

} // namespace

Strings notice_of(const analysis::TurnFindings& turn, std::string_view session, std::string_view options) {
  constexpr std::size_t k_max_told = 2;
  std::vector<const analysis::Alarm*> alarms;
  for (const auto& alarm : turn.alarms) {
    alarms.push_back(&alarm);
  }
  std::ranges::stable_sort(alarms, std::greater{},
                           [](const analysis::Alarm* alarm) { return progress_of(alarm->call.outcome); });
  Strings lines;
  for (const auto* alarm : std::span{alarms}.first(std::min(alarms.size(), k_max_told))) {
    lines.push_back(line_for(*alarm));
  }

  if (alarms.size() == 1) {
    lines.emplace_back(alarms.front()->reason);
  }

  Strings rest;
  if (alarms.size() > k_max_told) {
    rest.push_back(format("{} more", alarms.size() - k_max_told));
  }
  if (turn.unread > 0) {
    rest.push_back(format("{} that cmdwake had no time to check", counted(turn.unread, "call")));
  }
  const auto review = format("cmdwake review --session {}{}", shell::quote(std::string{session}), options);
  if (!rest.empty()) {
    const auto* lead = lines.empty() ? "This turn had" : "And";
    lines.push_back(one_line(format("{} {}. To see all, run: {}", lead, join(rest, ", and "), review)));
  } else if (!alarms.empty() && alarms.front()->call.id != alarms.back()->call.id) {
    lines.push_back(one_line("To see both, run: " + review));
  } else if (!alarms.empty()) {
    lines.push_back(
        one_line(format("To see more, run: cmdwake show {}{}", alarms.front()->call.id, options)));
  }
  return lines;
}

} // namespace cmdwake::render
