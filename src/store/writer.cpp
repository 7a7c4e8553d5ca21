#include "cmdwake/store/writer.hpp"

#include "cmdwake/store/cache.hpp"
#include "cmdwake/store/erasure.hpp"
#include "cmdwake/store/hook_notes.hpp"
#include "cmdwake/store/repeats.hpp"
#include "cmdwake/store/schema.hpp"
#include "cmdwake/store/upgrade.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::store {
namespace {

// Its state is the last erasure whose text has left the files. With words after it, the rewritten pages have
// yet to be copied from the WAL. So an erasure that was killed shows by what is missing.
constexpr std::int64_t k_compaction_cursor = 0;

} // namespace

const std::string& Writer::prepare_files(const std::string& path) {
  m_files.lock(m_deadline);
  m_found = m_files.inspect();
  if (m_found != StoreFiles::State::present) {
    m_files.start_afresh();
  }
  return path;
}

Writer::Writer(const std::string& path, Duration patience, Outdated outdated)
    : m_deadline(patience), m_files(path), m_database(prepare_files(path), Database::Access::write) {
  // For a writer that is not ours, such as the sqlite3 shell.
  m_database.set_busy_timeout(std::max(m_deadline.left(), 1ms));
  const bool is_new = checked_version(m_database) == 0;
  if (is_new) {
    create();
  }
  if (is_new || m_found != StoreFiles::State::present) {
    m_files.expect_epoch(m_database.value<std::string>("SELECT mark FROM epoch"));
  }
  // WAL mode is set each time. A copy lacks it, as does a store whose maker was killed just before this step.
  // With NORMAL a power cut may cost the last events, but an fsync for each would slow every call of the
  // agent.
  m_database.execute("PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF; "
                     "PRAGMA cache_size = -32000; BEGIN IMMEDIATE");
  if (m_found == StoreFiles::State::deleted || m_found == StoreFiles::State::replaced) {
    note_lost_store();
  }
  if (outdated == Outdated::refuse) {
    require_up_to_date();
  }
}

void Writer::create() {
  // Until this commits, a new store is not in WAL mode, so that its header says whose it is.
  m_database.execute("PRAGMA page_size = 4096; BEGIN IMMEDIATE");
  migrate(m_database);
  rebuild(m_database, no_progress);
  m_database.execute("COMMIT");
}

void Writer::note_lost_store() {
  const auto* fate = m_found == StoreFiles::State::deleted ? "deleted" : "replaced by another file";
  const Event gap{.key = to_hex(random_bytes(16)),
                  .time = now(),
                  .kind = EventKind::gap,
                  .text = format("the store was {}, so earlier events may be missing; `cmdwake import` "
                                 "restores what a mirror or the agents' logs hold",
                                 fate)};
  const auto seq = m_journal.append(gap);
  if (is_up_to_date(m_database)) {
    m_deriver.add(seq, gap);
  }
  // At once, since no later writer would notice the loss.
  m_database.execute("COMMIT; BEGIN IMMEDIATE");
}

void Writer::require_up_to_date() {
  constexpr Seq k_upgraded_in_passing = 1000; // takes less time than a hook would wait for the lock
  if (is_up_to_date(m_database)) {
    return;
  }
  if (m_journal.head().seq > k_upgraded_in_passing) {
    throw StoreError{StoreError::Kind::outdated, m_database.path(),
                     "its upgrade to this release is not finished",
                     "run `cmdwake doctor`, which finishes it"};
  }
  migrate(m_database);
  rebuild(m_database, no_progress);
}

// Keeps an import from bringing back what was pruned. Clears the event's output if that was, and returns
// false if the whole event was.
bool Writer::apply_earlier_prunes(Event& event) {
  if (!m_database.value<bool>("SELECT 1 FROM pruned")) {
    return true;
  }
  for (const int shift : {-1, 0, 1}) {
    for (const auto mark : marks_of(event, shift)) {
      bool output_only = false;
      if (!m_database.query("SELECT output_only FROM pruned_marks WHERE mark = ?", mark).next(output_only)) {
        continue;
      }
      if (!output_only) {
        return false;
      }
      event.output.clear();
    }
  }

  Time events_before = k_earliest;
  Time output_before = k_earliest;
  m_database
      .query("SELECT events_before, output_before FROM pruned WHERE session = ?",
             session_number(event.session))
      .next(events_before, output_before);
  const bool session_was_pruned = output_before > k_earliest;

  auto time = event.time;
  if (event.estimated && session_was_pruned) {
    // The guess may be as late as its file's last change. The event is no newer than the rest of its session.
    const auto session = tables().session(event.session).value_or(Session{});
    time = std::min(time, session.last);
  }
  if (time < events_before && event.kind != EventKind::erasure) {
    return false;
  }
  if (time < output_before) {
    event.output.clear();
  }
  return true;
}

Writer::Result Writer::append(Event event, bool may_be_old) {
  if (Repeats{m_database}.has(event)) {
    return Result::known;
  }
  const bool another_event_has_key = m_journal.find(event.key).has_value();
  if (another_event_has_key) {
    if (event.repeats.empty()) {
      event.repeats = event.key;
    }
    event.key = to_hex(random_bytes(16));
  }
  if (may_be_old && !apply_earlier_prunes(event)) {
    return Result::pruned;
  }
  if (event.optional && !m_deriver.would_add_something(event)) {
    return Result::redundant;
  }
  const auto seq = m_journal.append(event);
  m_deriver.add(seq, std::move(event));
  return Result::stored;
}

void Writer::commit() {
  // Each process reads the whole WAL on opening, and each checkpoint costs fsyncs. This balances the two.
  constexpr int k_checkpoint_frames = 128;
  flush();
  m_database.execute("COMMIT");
  if (m_database.wal_frames() >= k_checkpoint_frames) {
    try {
      m_database.set_busy_timeout(0ms);
      checkpoint();
    } catch (const Error&) { // NOLINT(bugprone-empty-catch)
      // The events are safe in the WAL, and the next writer tries again.
    }
  }
}

bool Writer::checkpoint() {
  // Under SQLite's own lock too, so that two writers cannot both change the epoch if our lock file is
  // deleted.
  m_database.execute("BEGIN IMMEDIATE");
  const bool is_only_writer = m_files.holds_lock();
  // If the WAL holds a newer epoch than the file, the file may get it at any time, so it must stay expected.
  if (is_only_writer && m_database.value<std::string>("SELECT mark FROM epoch") == m_files.epoch_on_disk()) {
    const auto epoch = StoreFiles::new_epoch();
    m_files.expect_epoch(epoch);
    m_database.run("UPDATE epoch SET mark = ?", epoch);
  }
  m_database.execute("COMMIT");
  return is_only_writer && m_database.checkpoint();
}

bool Writer::compact(Duration patience) {
  m_database.set_busy_timeout(patience);
  m_database.execute("VACUUM");
  set_cursor(k_compaction_cursor, format("{} in the WAL", tables().last_erasure()));
  return finish_compacting();
}

bool Writer::finish_compacting() {
  if (!checkpoint()) {
    return false;
  }
  set_cursor(k_compaction_cursor, std::to_string(tables().last_erasure()));
  return true;
}

bool Writer::finish_erasure(Duration patience, std::int64_t largest_store) {
  if (!has_unfinished_erasure(m_database)) {
    return true;
  }
  // Only now that the erasure is committed can no question put the text back there.
  HookNotes{m_database.path()}.remove_all();
  if (!remove_cache(m_database.path())) {
    throw os_error("cannot remove " + cache_file(m_database.path()));
  }
  if (leading_integer(cursor(k_compaction_cursor)) == tables().last_erasure()) {
    m_database.set_busy_timeout(patience);
    return finish_compacting();
  }
  const auto size = m_database.value<std::int64_t>("PRAGMA page_count") *
                    m_database.value<std::int64_t>("PRAGMA page_size");
  return size <= largest_store && compact(patience);
}

bool has_unfinished_erasure(Database& database) {
  const auto last = Tables{database}.last_erasure();
  return last != 0 && database.value<std::string>("SELECT state FROM cursors WHERE file = ?",
                                                  k_compaction_cursor) != std::to_string(last);
}

std::string Writer::cursor(std::int64_t file) {
  return m_database.value<std::string>("SELECT state FROM cursors WHERE file = ?", file);
}
void Writer::set_cursor(std::int64_t file, std::string_view state) {
  m_database.run("REPLACE INTO cursors (file, state) VALUES (?, ?)", file, state);
}

} // namespace cmdwake::store
