#include "cmdwake/record/batch_writer.hpp"

#include "cmdwake/record/saved_logs.hpp"
#include "cmdwake/util/digest.hpp"

#include <thread>
#include <utility>

namespace cmdwake::record {
namespace {

constexpr std::int64_t k_index_batch = 1000;

void let_hooks_in() {
  std::this_thread::sleep_for(2ms);
}

} // namespace

void BatchWriter::store(std::vector<Piece> pieces) {
  Recorder::Transaction transaction{m_recorder, store::k_command_patience};
  auto& writer = transaction.writer();
  const auto head = writer.journal().head().seq;
  pace(m_head != 0 && head != m_head);
  for (auto& piece : pieces) {
    note_saved_log(piece.path, sessions_saved_in(piece.events), m_recorder, writer);
    for (auto& event : std::exchange(piece.events, {})) {
      if (RunMatcher::has_run(event)) {
        append_all(m_runs.add(std::move(event), writer), transaction);
      } else {
        append(event, transaction);
      }
    }
    if (piece.ends_file) {
      append_all(std::exchange(m_runs, {}).finish(writer), transaction);
      if (!piece.state.empty()) {
        writer.set_cursor(piece.cursor, piece.state);
      }
    }
  }
  writer.flush();
  m_head = writer.journal().head().seq;
  m_appended.push_back({.after = head, .last = m_head});
  writer.search().extend(k_index_batch, std::max(k_index_batch, m_head - head));
  transaction.commit();
  let_hooks_in();
}

void BatchWriter::pace(bool others_wrote) {
  if (others_wrote) {
    m_stay_small = Deadline{1min};
  }
  m_wanted_size = m_stay_small.passed() ? std::min(2 * m_wanted_size, k_largest) : k_smallest;
}

namespace {

// The event may have been imported before, with another repository or none. It is then stored once more,
// under the next key of a chain, and the last one counts.
std::string key_of_tie(const Event& event, store::Journal journal) {
  auto key = event.key;
  for (auto stored = journal.event_with_key(key); stored;) {
    auto next_key = fingerprint({key, "tied again"});
    auto next = journal.event_with_key(next_key);
    if (!next && stored->repo == event.repo) {
      break;
    }
    key = std::move(next_key);
    stored = std::move(next);
  }
  return key;
}

} // namespace

void BatchWriter::append(Event& event, Recorder::Transaction& transaction) {
  using Result = store::Writer::Result;
  if (m_ties && event.elsewhere && !event.tool.empty()) {
    event.key = key_of_tie(event, transaction.writer().journal());
  }
  switch (transaction.append_saved(std::move(event))) {
  case Result::stored:
    if (++m_counts.new_events % k_smallest == 0) {
      transaction.writer().flush(); // or it would keep the whole batch
    }
    break;
  case Result::pruned: ++m_counts.pruned_events; break;
  default: ++m_counts.known_events;
  }
}

void BatchWriter::append_all(std::vector<Event> events, Recorder::Transaction& transaction) {
  for (auto& event : events) {
    append(event, transaction);
  }
}

StoredCounts BatchWriter::finish() {
  for (bool more = m_counts.new_events > 0; more; let_hooks_in()) {
    Recorder::Transaction transaction{m_recorder, store::k_command_patience};
    more = transaction.writer().search().extend(0, k_index_batch);
    if (!more) {
      m_counts.new_calls = count_new_calls(transaction.writer().tables());
    }
    transaction.commit(!more);
  }
  return m_counts;
}

// Only at the end: a call has the number of its first event, and a later batch may be what completes it.
std::uint64_t BatchWriter::count_new_calls(store::Tables tables) const {
  std::uint64_t count = 0;
  for (const auto& [after, last] : m_appended) {
    count += tables.count_calls(after, last);
  }
  return count;
}

} // namespace cmdwake::record
