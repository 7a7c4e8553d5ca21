#pragma once

#include "cmdwake/commits/boundaries.hpp"
#include "cmdwake/commits/catalog.hpp"
#include "cmdwake/store/store.hpp"

namespace cmdwake::commits {

// The span of time in which a reflog lists every commit that was made in a work tree.
struct ReflogSpan {
  Time from = k_latest;
  Time to = k_earliest;

  bool covers(Time time) const { return time >= from && time <= to; }
};

// Gathers what the reflog, the hooks, the calls and git's log say about the commits of one workplace.
class Witnesses {
public:
  // `catalog` is null if the repository is gone. Commits from before `horizon` are left out of its log.
  Witnesses(store::Store& store, const Workplace& place, Catalog* catalog, Time horizon);

  const git::Reflog& reflog() const { return m_reflog; }
  ReflogSpan reflog_span() const { return m_span; }
  const std::optional<HeadObservation>& last_observation() const { return m_observation; }

  Accounts accounts_since(Time from);

private:
  std::vector<HeadMove> moves_since(Time from);

  store::Store& m_store;
  const Workplace& m_place;
  Catalog* m_catalog;
  Time m_horizon;
  git::Reflog m_reflog;
  ReflogSpan m_span;
  std::optional<HeadObservation> m_observation;
  std::vector<HeadMove> m_unrecorded; // since a hook last looked
  bool m_hooks_read_head = true;
};

// The work tree in which the place's calls ran, if it is on this disk.
std::optional<git::WorkTree> own_tree_of(const Workplace& place);

} // namespace cmdwake::commits
