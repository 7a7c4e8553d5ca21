#pragma once

#include "cmdwake/analysis/tracked_paths.hpp"
#include "cmdwake/analysis/work_trees.hpp"
#include "cmdwake/rules/assess.hpp"
#include "cmdwake/store/store.hpp"

namespace cmdwake::analysis {

struct ReadingTools {
  store::Store& store;
  store::Database& cache;
  rules::Assessor& assessor;
  WorkTrees& trees;
  TrackedPaths& tracked;
};

// Makes the cache's rows for one session fit its calls. Judging a call depends only on those before it, so
// all up to the first that has changed keep their rows, unless `afresh`.
void read_session(const std::string& session, bool afresh, const ReadingTools& tools);

// Returns whether to go on.
using TakeAssessment = std::function<bool(const Call&, rules::Assessment)>;
// Judges these calls in the same way, as if the session had no others. The cache must be
// an empty one, and is of no use afterwards.
void read_calls(const std::string& session, std::span<const Moment> moments, const ReadingTools& tools,
                const TakeAssessment& use);

} // namespace cmdwake::analysis
