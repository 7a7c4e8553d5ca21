#pragma once

#include "cmdwake/store/call_deriver.hpp"
#include "cmdwake/util/progress.hpp"

#include <set>

namespace cmdwake::store {

// Turns events, in the journal's order, into the rows of schema/derived.sql.
class Deriver {
public:
  Deriver(Database& database, SearchIndex* search) : m_database(database), m_calls(database, search) {}

  void add(Seq seq, Event event);
  // Whether the event tells anything that the store does not have from another route.
  bool would_add_something(const Event& event);
  void flush();

  // Derives up to `count` of the journal's events after `seq`, and returns the number of the last.
  Seq add_stored(Seq seq, std::int64_t count);
  // Derives the whole journal into empty tables.
  void add_all(const Progress& progress);

private:
  Session& session_of(const Event& event);
  std::optional<std::int64_t> rewritten_call_ended_by(const Event& end);
  void add_to_call(Seq seq, Event event);
  void add_to_sighting(std::int64_t sighting, Seq seq, Event event);
  void add_to_session(Seq seq, const Event& event);
  void interrupt_running_call(Seq seq, const Event& event);
  void add_request_to_its_call(Seq seq, const Event& request);
  void forget_session(const std::string& id);
  void add_workplace(const Event& event);

  Database& m_database;
  CallDeriver m_calls;
  std::map<std::string, Session> m_sessions; // those in use since the last flush
  std::set<Workplace> m_places;              // those known to have a row
};

} // namespace cmdwake::store
