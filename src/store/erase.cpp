#include "cmdwake/store/erase.hpp"

#include "cmdwake/store/erasure.hpp"
#include "cmdwake/store/upgrade.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::store {
namespace {

void scan_events(Database& database, ErasurePlan& plan, const Progress& progress,
                 const std::function<bool(Seq, Event&)>& wanted) {
  constexpr std::int64_t k_batch = 2000;
  Journal journal{database};
  for (const auto last = journal.head().seq; plan.scanned < last;) {
    plan.scanned = journal.scan(plan.scanned, k_batch, [&](const JournalRow& row) {
      auto event = row.event();
      const bool can_be_erased = !row.body.empty() && event.kind != EventKind::erasure;
      if (can_be_erased && wanted(row.seq, event)) {
        plan.events.push_back(row.seq);
      }
    });
    progress(static_cast<std::uint64_t>(plan.scanned), static_cast<std::uint64_t>(last));
  }
}

// Events must come in order.
void add_to_ranges(std::vector<std::pair<Seq, Seq>>& ranges, Seq seq) {
  if (!ranges.empty() && ranges.back().second + 1 == seq) {
    ranges.back().second = seq;
  } else {
    ranges.emplace_back(seq, seq);
  }
}

// When its call started, if it is part of one.
Time time_for_pruning(Database& database, Seq seq, const Event& event) {
  if (!event.is_about_a_call()) {
    return event.time;
  }
  const auto call = CallDeriver::call_of(database, seq, event);
  return database.value<std::optional<Time>>("SELECT time FROM calls WHERE id = ?", call)
      .value_or(event.time);
}

// With no `edit`, the events' texts are dropped.
void erase(Writer& writer, const ErasurePlan& plan, const Edit& edit, Erasure erasure,
           const Progress& progress) {
  constexpr std::size_t k_entries_per_event = 1000;
  const bool is_prune = !erasure.sessions.empty();
  auto& journal = writer.journal();
  writer.flush();
  const auto append_erasure_event = [&] {
    std::ranges::sort(erasure.marks);
    erasure.marks.erase(std::unique(erasure.marks.begin(), erasure.marks.end()), erasure.marks.end());
    journal.append(erasure.to_event());
    erasure = {.reason = erasure.reason, .before = erasure.before, .output_only = erasure.output_only};
  };
  for (const auto seq : plan.events) {
    if (erasure.dropped.size() + erasure.replaced.size() + erasure.marks.size() >= k_entries_per_event) {
      append_erasure_event();
    }
    auto event = journal.event(seq);
    if (event && is_prune) {
      append(erasure.marks, marks_of(*event));
    }
    if (!edit) {
      journal.erase(seq, nullptr);
      add_to_ranges(erasure.dropped, seq);
    } else if (event && edit(*event)) {
      const auto new_digests = journal.erase(seq, &*event);
      erasure.replaced.emplace_back(seq, seal_of(new_digests));
    }
  }
  append_erasure_event();
  // The paths of saved logs (see record/saved_logs.hpp) may hold what was just erased.
  writer.database().run("DELETE FROM cursors WHERE state LIKE '/%'");
  rebuild(writer.database(), progress);
}

} // namespace

void plan_edits(Database& database, const Edit& edit, ErasurePlan& plan, const Progress& progress) {
  scan_events(database, plan, progress, [&](Seq /*seq*/, Event& event) { return edit(event); });
}

ErasurePlan plan_prune(Database& database, Time before, bool output_only, const Progress& progress) {
  ErasurePlan plan;
  scan_events(database, plan, progress, [&](Seq seq, const Event& event) {
    if (time_for_pruning(database, seq, event) >= before) {
      return false;
    }
    plan.sessions.insert(session_number(event.session));
    return !output_only || !event.output.empty();
  });
  return plan;
}

void apply_edits(Writer& writer, const ErasurePlan& plan, const Edit& edit, const std::string& reason,
                 const Progress& progress) {
  erase(writer, plan, edit, {.reason = reason}, progress);
}

void apply_prune(Writer& writer, const ErasurePlan& plan, Time before, bool output_only,
                 const Progress& progress) {
  const Edit drop_output = [](Event& event) {
    const bool had_output = !event.output.empty();
    event.output.clear();
    return had_output;
  };
  Erasure erasure{.reason =
                      format("prune of {} before {}", output_only ? "output" : "events", rfc3339(before)),
                  .sessions = {plan.sessions.begin(), plan.sessions.end()},
                  .before = before,
                  .output_only = output_only};
  erase(writer, plan, output_only ? drop_output : Edit{}, std::move(erasure), progress);
}

} // namespace cmdwake::store
