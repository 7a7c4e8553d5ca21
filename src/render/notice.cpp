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

  Strings last;
  if (alarms.size() > k_max_told) {
    last.push_back(format("And {} more.", alarms.size() - k_max_told));
  }
  if (turn.unread > 0) {
    last.push_back(format("cmdwake had no time to check {} of this turn.", counted(turn.unread, "call")));
  }
  if (alarms.empty() && last.empty()) {
    return {};
  }
  if (last.empty() && alarms.front()->call.id == alarms.back()->call.id) {
    last.push_back(format("To see more, run: cmdwake show {}{}", alarms.front()->call.id, options));
  } else {
    last.push_back(format("To see more, run: cmdwake review --session {}{}", shell::quote(session), options));
  }
  lines.push_back(one_line(join(last, " ")));
  return lines;
}

} // namespace cmdwake::render
