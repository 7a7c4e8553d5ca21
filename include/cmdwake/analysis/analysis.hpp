#pragma once

#include "cmdwake/analysis/reading.hpp"
#include "cmdwake/analysis/tracked_paths.hpp"
#include "cmdwake/analysis/uninstalls.hpp"
#include "cmdwake/commits/history.hpp"
#include "cmdwake/commits/lineage.hpp"
#include "cmdwake/store/cache.hpp"
#include "cmdwake/util/progress.hpp"

namespace cmdwake::analysis {

// All that is worked out about calls: their contexts, findings and commits. It is worked out once and kept in
// the cache, which is opened and brought up to date when it is first needed.
class Analysis {
public:
  Analysis(store::Store& store, const Config& config, Progress progress);

  // For all calls and all repositories.
  void fill_cache();

  // Those of the calls that still exist, in order. Their contexts and rules point into this object.
  std::vector<Reading> readings(std::span<const Moment> moments);
  // Other questions wait while `ask` runs, and it may have to be run again.
  void with_history(const std::function<void(commits::History&)>& ask);
  commits::Origins origins_of(const std::string& repo, const Strings& hashes);

  // The calls of that time that wrote the file in any of the repository's work trees, in order. Without a
  // repository the path is a full one.
  std::vector<Reading> writers_of(const std::string& repo, const std::string& file, Time from, Time to);
  // By repository, why git could not be asked about it.
  std::map<std::string, std::string> git_failures();

private:
  struct KnownContext {
    Context context;
    const std::vector<commits::Link>* links = nullptr; // of its session in its place, once looked up
  };

  void take_turn(const std::function<void(store::Database&)>& work);
  bool update(store::Database& cache);
  void forget_links();
  KnownContext& context_with_id(std::int64_t id, store::Database& cache);
  void add_context_and_links(Reading& reading, KnownContext& known);
  std::vector<Reading> read_page(std::span<const Moment> moments, store::Database& cache);

  store::Store& m_store;
  const Config& m_config;
  rules::Assessor m_assessor;
  TrackedPaths m_tracked;
  Progress m_progress;
  store::Cache m_cache;
  Uninstalls m_uninstalls{m_store, k_earliest};
  int m_edition = -1; // of the cache, as far as the members below know
  bool m_is_up_to_date = false;
  std::uint64_t m_sessions_read = 0;
  std::optional<commits::History> m_history;
  std::unordered_map<std::int64_t, KnownContext> m_contexts;
  std::map<std::pair<std::string, Workplace>, std::vector<commits::Link>> m_links; // by session and place
};

} // namespace cmdwake::analysis
