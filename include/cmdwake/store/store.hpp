#pragma once

#include "cmdwake/store/files.hpp"
#include "cmdwake/store/journal.hpp"
#include "cmdwake/store/tables.hpp"
#include "cmdwake/util/pattern.hpp"

namespace cmdwake::store {

// The conditions on calls that SQL can test. Empty fields let everything through.
struct CallFilter {
  Time since = k_earliest;
  Time until = k_latest;
  Strings tools; // names or kinds, in lower case
  bool shell_only = false;
  std::string agent;
  std::string session;
  std::string repo;
  std::string branch;
  std::string host;
  std::optional<Outcome> outcome;
  TestResult tests = TestResult::none;
  std::optional<Pattern> pattern;        // see searchable_text
  std::optional<Pattern> output;         // as it was kept, or without its colours
  std::optional<Pattern> session_prompt; // any prompt of the call's session
};

// A store opened for reading. No snapshot outlives a method, since one that waits on a pager would make
// the WAL grow. A store that does not exist reads as an empty one, and is not created. One that has not
// been upgraded, as on a read-only disk, is derived into temporary tables each time it is opened.
class Store {
  struct Again {};

public:
  explicit Store(const std::string& path);
  Store(const std::string& path, Again /*unused*/);

  // Another connection, for another thread. Null if our tables are temporary ones, which it would not see.
  std::unique_ptr<Store> open_again() const;

  bool exists() const { return m_exists; }
  bool is_outdated() const { return m_outdated; }
  const std::string& path() const { return m_path; }

  // The matching calls, oldest first; with `newest`, only the last so many.
  std::vector<Moment> select(const CallFilter& filter, std::optional<std::size_t> newest = {});
  std::uint64_t count(const CallFilter& filter);
  // The branches and the hosts that recorded calls name, the most recent first.
  Strings branches();
  Strings hosts();
  // The sessions that the filter's times, agent, session and repository let through, oldest first.
  std::vector<Session> sessions(const CallFilter& filter);
  // What was kept of the call's output; empty if nothing was.
  std::string output_of(const Call& call) {
    return call.output_event ? journal().output(*call.output_event) : "";
  }
  // A blank one if it has none.
  Event text_event_of(const Call& call) {
    return call.text_event ? journal().event(*call.text_event).value_or(Event{}) : Event{};
  }
  // The call that an event is part of.
  std::optional<Call> call_with_event(Seq seq);
  std::optional<Seq> call_id_of(Seq seq, const Event& event);
  // The time of the agent's last event in a session with hooks, and in any.
  std::pair<std::optional<Time>, std::optional<Time>> last_events(std::string_view agent);

  // See Writer::cursor.
  std::string cursor(std::int64_t file);
  // Writes a complete copy, which needs no other file.
  void copy_to(const std::string& path);

  Database& database() { return *m_database; }
  Journal journal() { return Journal{*m_database}; }
  Tables tables() { return Tables{*m_database}; }

private:
  struct IdRange {
    Seq first = 0;
    Seq last = std::numeric_limits<Seq>::max();
  };

  void connect();
  // In no particular order.
  std::vector<Moment> select_among(IdRange ids, const CallFilter& filter, std::optional<std::size_t> newest);
  Statement rows_matching(IdRange ids, const CallFilter& filter, std::string_view columns,
                          std::string_view ordering);

  std::string m_path;
  bool m_exists = false;
  bool m_outdated = false;
  StoreFiles m_files;
  std::optional<Database> m_database;
};

// A read transaction: while it lives, all queries see the same state of the store.
class Snapshot {
public:
  explicit Snapshot(Database& database) : m_database(database) { m_database.run("SAVEPOINT reading"); }
  ~Snapshot();
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

private:
  Database& m_database;
};

} // namespace cmdwake::store
