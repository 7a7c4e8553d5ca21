#pragma once

#include "cmdwake/store/journal.hpp"
#include "cmdwake/store/search.hpp"
#include "cmdwake/store/sightings.hpp"
#include "cmdwake/store/tables.hpp"

#include <unordered_map>

namespace cmdwake::store {

// Keeps the tables `calls` and `sightings` in step with the journal. merge/pairing.hpp explains the terms.
//
// `verify` derives everything again and compares, so the result must not depend on when `flush` is called.
// For calls with unique ids it does not. For a session whose calls need pairing, the caller must flush before
// and after each event.
class CallDeriver {
public:
  // `search` may be null.
  CallDeriver(Database& database, SearchIndex* search) : m_database(database), m_search(search) {}

  // Returns the id of the sighting that the event is part of. To be called once for each event, before `add`.
  std::int64_t assign(Seq seq, const Event& event);
  // In the place of `assign`, for an event that is known to be part of a sighting with another id.
  void assign_to(std::int64_t sighting, Seq seq, const Event& event);
  void add(std::int64_t sighting, Seq seq, Event event);
  // Valid until the next flush.
  const std::vector<merge::Recorded>& events_of(std::int64_t sighting) { return load(sighting).events; }
  bool would_add_something(const Event& event);
  void flush();
  void remove_calls_of(const std::string& session);

  // The call that an event is part of.
  static std::optional<Seq> call_of(Database& database, Seq seq, const Event& event);

private:
  // A sighting that has been looked up since the last flush.
  struct Loaded {
    std::vector<merge::Recorded> events;
    std::optional<SightingRow> old_row;
    bool changed = false;
  };

  Loaded& load(std::int64_t sighting);
  void append_events(const std::vector<Seq>& seqs, std::vector<merge::Recorded>& events);
  void write_sighting(std::int64_t id, const Call& call);
  std::vector<SightingRow> rows_to_pair(std::int64_t bucket, const SightingRow* waiting, Seq former_call);
  void pair_again(std::vector<SightingRow> rows);
  void write_group(const std::vector<SightingRow*>& members);
  void write_call(const Call& call);
  void remove_call(Seq id);

  Database& m_database;
  SearchIndex* m_search;
  Sightings m_sightings{m_database};
  std::unordered_map<std::int64_t, Loaded> m_loaded;
};

} // namespace cmdwake::store
