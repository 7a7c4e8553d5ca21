#include "cmdwake/analysis/turn.hpp"

#include "cmdwake/analysis/session_reader.hpp"
#include "cmdwake/analysis/uninstalls.hpp"
#include "cmdwake/store/cache.hpp"
#include "cmdwake/util/packing.hpp"

#include <algorithm>

namespace cmdwake::analysis {

TurnFindings findings_of_turn(const std::string& session, Time since, store::Store& store,
                              const Config& config, const Deadline& deadline) {
  constexpr std::ptrdiff_t k_remembered_calls = 1000;
  const auto moments = store.tables().calls_of(session);
  const auto first_of_turn = std::ranges::lower_bound(moments, since, {}, &Moment::time);
  TurnFindings turn{.unread = static_cast<std::size_t>(moments.end() - first_of_turn)};
  if (turn.unread == 0) {
    return turn;
  }

  rules::Assessor assessor{config, store.path()};
  Uninstalls uninstalls{store, since};
  std::map<std::int64_t, int> progress_by_topic;
  std::map<std::int64_t, std::size_t> place_by_topic;
  const auto take = [&](const Call& call, rules::Assessment assessment) {
    const bool is_of_turn = call.time >= since;
    if (is_of_turn) {
      uninstalls.add_to_findings(assessment, moment_of(call), call.repo);
      --turn.unread;
    }
    for (auto& finding : assessment.findings) {
      if (finding.severity != rules::Severity::high) {
        continue;
      }
      // A rule of the user's own has no topic, and one message for all that it finds.
      const auto topic = finding.topic != 0 ? finding.topic
                                            : digest_of(std::string{finding.rule->id}, searchable_text(call));
      auto& progress = progress_by_topic.try_emplace(topic, -1).first->second;
      if (is_of_turn && progress_of(call.outcome) > progress) {
        const auto place = place_by_topic.try_emplace(topic, turn.alarms.size()).first->second;
        turn.alarms.resize(std::max(turn.alarms.size(), place + 1));
        turn.alarms[place] = {call, std::move(finding.message), finding.rule->reason};
      }
      progress = std::max(progress, progress_of(call.outcome));
    }
  };
  store::Cache in_memory{"", 0};
  in_memory.take_turn([&](store::Database& cache) {
    WorkTrees trees{store.tables(), cache, Deadline{deadline.left() / 4}};
    const auto first = first_of_turn - std::min(k_remembered_calls, first_of_turn - moments.begin());
    read_calls(session, {first, moments.end()}, {store, cache, assessor, trees}, deadline, take);
  });
  return turn;
}

} // namespace cmdwake::analysis
