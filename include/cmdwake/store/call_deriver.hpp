#pragma once

#include "cmdwake/merge/pairing.hpp"
#include "cmdwake/store/journal.hpp"
#include "cmdwake/store/search.hpp"
#include "cmdwake/store/tables.hpp"

#include <set>
#include <unordered_map>

namespace cmdwake::store {

// Keeps `calls` and `sightings` in step with the journal. The result is the same wherever flushes fall,
// which is what lets `verify` derive everything again and compare.
class CallDeriver {
public:
  // `search` may be null.
  CallDeriver(Database& database, SearchIndex* search) : m_database(database), m_search(search) {}

  void add(std::int64_t sighting, Seq seq, Event event);
  bool would_add_something(const Event& event);
  void flush();

  // The call that an event is part of.
  static std::optional<Seq> call_of(Database& database, const Event& event);

private:
  struct Row {
    std::int64_t id = 0;

    Seq call = 0;
    std::size_t size = 0;
    std::vector<Seq> events;
  };

  // A sighting that has been looked up since the last flush.
  struct Loaded {
    std::vector<merge::Recorded> events;
    std::optional<std::int64_t> old_bucket;
    bool paired = false;
    bool changed = false;
  };

  Loaded& load(std::int64_t sighting);
  void append_events(const std::vector<Seq>& seqs, std::vector<merge::Recorded>& events);
  void regroup(std::int64_t bucket);
  void write_call(const Call& call);
  void remove_call(Seq id);

  Database& m_database;
  SearchIndex* m_search;
  std::unordered_map<std::int64_t, Loaded> m_loaded;
};

} // namespace cmdwake::store
