#pragma once

#include "cmdwake/commits/catalog.hpp"
#include "cmdwake/commits/ledger.hpp"
#include "cmdwake/commits/write_log.hpp"

#include <set>

namespace cmdwake::commits {

// Where the calls behind some commits are to be found.
struct Origins {
  // These commits and their earlier versions, each with the one that was asked for.
  std::map<std::string, std::string> asked_by_hash;
  // The sessions that had a part in them, each with the time of its last.
  std::map<std::string, Time> sessions;
  // The calls that wrote their files. Where work is committed in parts, these may have led to an earlier
  // commit too.
  std::set<Seq> writing_calls;
  bool was_watched = false; // hooks were at work in the tree before one of them was made there
  Strings untraced;         // those that no call can have led to, as far as we can tell
  Time from = k_latest;     // the commit of ours before the first of them, if there is one
  Time to = k_earliest;
};

// Follows commits back through amends, rebases, cherry-picks and squashes, in all work trees of a repository.
// `catalog` is null if that is gone.
Origins origins_of(const Strings& hashes, Catalog* catalog, std::span<const Ledger* const> family,
                   WriteLog writes);

// The reachable commit that has the changes of this unreachable one; empty if there is none.
std::string successor_of(const Commit& commit, Catalog& catalog);

} // namespace cmdwake::commits
