#pragma once

#include "cmdwake/analysis/session_reader.hpp"
#include "cmdwake/analysis/tracked_paths.hpp"

namespace cmdwake::analysis {

struct UpdateStep {
  std::uint64_t sessions_read = 0;
  std::uint64_t sessions_left = 0;
};

// Takes note of the store's new events, and reads the sessions that they have changed, for about a second. So
// other questions get their turn, and an interrupt loses little. Nothing if the cache was made from another
// record.
std::optional<UpdateStep> update_cache(store::Store& store, store::Database& cache, rules::Assessor& assessor,
                                       TrackedPaths& tracked);

} // namespace cmdwake::analysis
