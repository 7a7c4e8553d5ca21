#include "cmdwake/commits/witnesses.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::commits {

std::optional<git::WorkTree> own_tree_of(const Workplace& place) {
  return place.elsewhere || place.removed ? std::nullopt : git::WorkTree::at(place.repo);
}

Witnesses::Witnesses(store::Store& store, const Workplace& place, Catalog* catalog, Time horizon)
    : m_store(store), m_place(place), m_catalog(catalog), m_horizon(horizon) {
  if (place.removed) { // the reflog and the hooks tell of the tree around it
    return;
  }
  auto tables = store.tables();
  m_observation = tables.last_observation(place);
  if (const auto watched = tables.watched(place)) {
    m_span = {watched->first - 999ms, watched->second}; // a commit's time is cut to whole seconds
  }
  const auto tree = own_tree_of(place);
  if (!tree) {
    return;
  }
  m_reflog = git::Repository{place.repo}.reflog();
  m_hooks_read_head = !tree->uses_reftable();
  if (m_observation && m_hooks_read_head) {
    m_unrecorded = tree->moves_between(m_observation, {now() + 1ms, tree->head().hash, tree->reflog_size()});
  }
  if (m_reflog.lines().empty()) {
    return;
  }
  const auto& first = m_reflog.lines().front();
  m_span = {std::min(first.time, m_span.from), k_latest};
  // Nothing was committed before the first commit, and what was committed before the first call is of no
  // interest.
  if (first.message.starts_with("commit (initial)") || m_span.from <= tables.first_call_in(place.repo)) {
    m_span.from = k_earliest;
  }
}

// A hook's account of a move is the better one, since it does not rest on the committer's clock.
std::vector<HeadMove> Witnesses::moves_since(Time from) {
  auto tables = m_store.tables();
  const auto identity_of = [](const HeadMove& move) { return pack(move.from, move.to, move.time); };
  std::set<std::string> unrecorded;
  std::ranges::transform(m_unrecorded, std::inserter(unrecorded, unrecorded.end()), identity_of);
  auto moves = m_reflog.moves_since(from);
  if (m_observation) {
    std::erase_if(moves, [&](const HeadMove& move) {
      const auto identity = identity_of(move);
      return unrecorded.contains(identity) ||
             std::ranges::count(tables.moves_to(m_place, move.to), identity, identity_of) != 0;
    });
  }
  if (!m_place.removed) {
    append(moves, tables.moves(m_place, from));
  }
  std::ranges::copy_if(m_unrecorded, std::back_inserter(moves),
                       [&](const HeadMove& move) { return move.position() >= from; });
  return moves;
}

Accounts Witnesses::accounts_since(Time from) {
  Accounts accounts{.moves = moves_since(from), .repository_exists = m_catalog != nullptr};
  auto first_call = from;
  for (const auto& move : accounts.moves) { // a call may wait all night for the person's permission
    first_call = std::min(first_call, move.not_before.value_or(from));
  }
  accounts.committing_calls = m_store.tables().committing_calls(m_place, first_call);
  for (auto& call : accounts.committing_calls) {
    call.observed = call.observed && m_hooks_read_head;
  }
  accounts.reflog_covers = [this](Time time) { return m_span.covers(time); };
  accounts.output_of = [this](const Call& call) { return m_store.output_of(call); };
  if (m_catalog == nullptr) {
    return accounts;
  }
  accounts.details_of = [this](const Strings& hashes) { return m_catalog->details(hashes); };
  if (!m_span.covers(from) || !m_span.covers(k_latest)) {
    accounts.log = m_catalog->authored_since(from, m_horizon);
    std::erase_if(accounts.log,
                  [&](const git::CommitDetails& commit) { return m_span.covers(commit.authored); });
  }
  return accounts;
}

} // namespace cmdwake::commits
