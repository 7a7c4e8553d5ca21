#pragma once

#include "cmdwake/store/deriver.hpp"
#include "cmdwake/store/files.hpp"

#include <limits>

namespace cmdwake::store {

// How long to wait for the lock. With its own work on a busy machine, a hook then takes about 250 ms.
inline constexpr Duration k_hook_patience = 170ms;
inline constexpr Duration k_command_patience = 90s;

// One transaction on the store, under its lock. Creates the store as needed. Nothing is
// kept open between transactions, so a store that is deleted or replaced is noticed by the next.
//
// What is committed survives a killed process; a power cut may lose the newest events.
class Writer {
public:
  // What to do with a store that needs an upgrade. `refuse` upgrades a small one and throws for a large one.
  // `accept` leaves it as it is, and then no event may be appended.
  enum class Outdated { refuse, accept };

  // Throws a StoreError, having written nothing, if the lock is not free within `patience`.
  Writer(const std::string& path, Duration patience, Outdated outdated = Outdated::refuse);

  enum class Result {
    stored,
    known,     // the journal has this event already
    redundant, // it is optional, and another route has reported all that it says
    pruned,    // a prune removed this part of its session
  };
  // The event must have been masked. `may_be_old` is false for one that has just happened.
  Result append(Event event, bool may_be_old = true);

  // Brings the derived tables up to date with what was appended.
  void flush() { m_deriver.flush(); }
  void commit();
  // After the commit: rewrites the file, so that nothing deleted is left in it or its WAL. False if a reader
  // kept that from being finished.
  [[nodiscard]] bool compact(Duration patience = 10s);
  // Does what is left of that after an erasure that was killed, or that a reader held up. False if something
  // is still left, as it is if a store of more than `largest_store` bytes would have to be rewritten.
  bool finish_erasure(Duration patience,
                      std::int64_t largest_store = std::numeric_limits<std::int64_t>::max());

  // A note on how far a file has been read.
  std::string cursor(std::int64_t file);
  void set_cursor(std::int64_t file, std::string_view state);

  Database& database() { return m_database; }
  Journal& journal() { return m_journal; }
  SearchIndex& search() { return m_search; }
  Tables tables() { return Tables{m_database}; }

private:
  const std::string& prepare_files(const std::string& path);
  void create();
  void note_lost_store();
  void require_up_to_date();
  bool apply_earlier_prunes(Event& event);
  bool checkpoint();
  bool finish_compacting();

  Deadline m_deadline;
  StoreFiles m_files;
  StoreFiles::State m_found = StoreFiles::State::present; // as it was before this writer changed anything
  Database m_database;
  Journal m_journal{m_database};
  SearchIndex m_search{m_database};
  Deriver m_deriver{m_database, &m_search};
};

// Whether erased text may still be in the store's files.
bool has_unfinished_erasure(Database& database);

} // namespace cmdwake::store
