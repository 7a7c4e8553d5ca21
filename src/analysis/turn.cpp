#include "cmdwake/analysis/turn.hpp"

#include "cmdwake/analysis/session_reader.hpp"
#include "cmdwake/analysis/uninstalls.hpp"
#include "cmdwake/store/cache.hpp"

#include <algorithm>

namespace cmdwake::analysis {
namespace {

void add_alarms(const Call& call, const rules::Assessment& assessment, std::vector<Alarm>& alarms,
                std::map<std::string, std::size_t>& places) {
  for (const auto& finding : assessment.findings) {
    if (finding.severity != rules::Severity::high) {
      continue;
    }
    const auto [place, is_new] = places.try_emplace(finding.message, alarms.size());
    if (is_new) {
      alarms.push_back({call, finding.message, finding.rule->reason});
    } else if (auto& told = alarms[place->second].call;
               progress_of(call.outcome) > progress_of(told.outcome)) {
      told = call;
    }
  }
}

} // namespace

TurnFindings findings_of_turn(const std::string& session, Time since, store::Store& store,
                              const Config& config, const Deadline& deadline) {
  constexpr std::ptrdiff_t k_most_remembered = 1000;
  const auto moments = store.tables().calls_of(session);
  const auto first_of_turn = std::ranges::lower_bound(moments, since, {}, &Moment::time);
  TurnFindings turn{.unread = static_cast<std::size_t>(moments.end() - first_of_turn)};
  rules::Assessor assessor{config, store.path()};
  Uninstalls uninstalls{store, since};
  std::map<std::string, std::size_t> places; // of the alarms, by message

  // If the earlier calls take too long, it starts again with so few of them as there is time for.
  auto remembered = std::min(k_most_remembered, first_of_turn - moments.begin());
  const auto calls_of_turn = turn.unread;
  while (calls_of_turn > 0 && turn.unread == calls_of_turn) {
    const Deadline for_earlier_calls{deadline.left() / 3};
    const auto first = first_of_turn - remembered;
    std::ptrdiff_t earlier_calls_read = 0;
    const auto take = [&](const Call& call, rules::Assessment assessment) {
      if (earlier_calls_read < remembered) {
        return ++earlier_calls_read == remembered || !for_earlier_calls.passed();
      }
      uninstalls.add_to_findings(assessment, moment_of(call), call.repo);
      add_alarms(call, assessment, turn.alarms, places);
      --turn.unread;
      return !deadline.passed();
    };
    store::Cache in_memory{"", 0};
    in_memory.take_turn([&](store::Database& cache) {
      WorkTrees trees{store.tables(), cache};
      TrackedPaths tracked{Deadline{deadline.left() / 4}};
      read_calls(session, {first, moments.end()}, {store, cache, assessor, trees, tracked}, take);
    });
    remembered = earlier_calls_read / 4;
  }
  return turn;
}

} // namespace cmdwake::analysis
