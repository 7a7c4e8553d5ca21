#pragma once

#include "cmdwake/timeline/authorship.hpp"

namespace cmdwake::timeline {

class Timeline;

// The calls of one session that led to a commit.
struct Contribution {
  std::vector<Entry> writes; // those that wrote one of its files
  std::vector<Entry> others;
  Strings files;                          // those that they wrote
  std::optional<CommitEvidence> evidence; // the best that any of them has

  const Call& first_call() const;
  std::vector<Entry> in_order() const; // `writes` and `others` together
};

// A commit, with the calls that led to it.
struct CommitReport {
  Commit commit;
  std::optional<Time> authored;            // before `commit.time` if it was amended or rebased
  std::vector<ChangedFile> files;          // empty for a merge, and if the repository lacks the commit
  Strings earlier_versions;                // the hashes that its changes had before
  std::vector<Contribution> contributions; // the session that wrote most of its files comes first
  bool is_merge = false;
  bool is_cut = false;         // a shallow clone lacks its parent, so its files are not known
  bool surely_no_call = false; // hooks were at work where it was made, and saw none

  std::optional<TestRun> last_tests;
  std::uint64_t unwatched_commands = 0; // those of its calls that may have changed more than is known

  // The events of all its calls.
  std::vector<Seq> events() const;
};

CommitReport report_on_commit(Timeline& timeline, const std::string& repo, const std::string& hash);

} // namespace cmdwake::timeline
