#pragma once

#include "cmdwake/record/recorder.hpp"
#include "cmdwake/record/run_matcher.hpp"

#include <atomic>

namespace cmdwake::record {

// Some of one file's events.
struct Piece {
  std::vector<Event> events;
  std::string path; // absolute; empty for a pipe
  bool ends_file = false;
  std::int64_t cursor = 0;
  std::string state; // to remember if the whole file was read without a problem
};

struct StoredCounts {
  std::uint64_t new_events = 0;
  std::uint64_t new_calls = 0;
  std::uint64_t known_events = 0;
  std::uint64_t pruned_events = 0;
};

// The half of an import that holds the lock. It runs beside the half that reads.
//
// Each transaction costs several syncs and many scattered pages, so large ones are much faster. But a hook
// has to wait for one, or spool. So they grow only while nobody else writes.
class BatchWriter {
public:
  BatchWriter(Recorder& recorder, bool ties_to_repo) : m_recorder(recorder), m_ties(ties_to_repo) {}

  // How many events the next batch should have. The other half may ask at any time.
  std::size_t wanted_size() const { return m_wanted_size; }
  void store(std::vector<Piece> pieces);
  // Completes the search index.
  StoredCounts finish();

private:
  // The first holds the lock for some tens of milliseconds.
  static constexpr std::size_t k_smallest = 600;
  static constexpr std::size_t k_largest = 16000;

  // The events of one batch. Hooks may write theirs between two batches.
  struct EventRange {
    Seq after = 0;
    Seq last = 0;
  };

  void append(Event& event, Recorder::Transaction& transaction); // takes its content
  void append_all(std::vector<Event> events, Recorder::Transaction& transaction);
  void pace(bool others_wrote);
  std::uint64_t count_new_calls(store::Tables tables) const;

  Recorder& m_recorder;
  bool m_ties;
  RunMatcher m_runs;
  StoredCounts m_counts;
  std::vector<EventRange> m_appended;
  std::atomic<std::size_t> m_wanted_size = k_smallest;
  Deadline m_stay_small{0ms};
  Seq m_head = 0; // as we left it
};

} // namespace cmdwake::record
