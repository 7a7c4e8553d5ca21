#include "cmdwake/commits/history.hpp"

#include "cmdwake/commits/lineage.hpp"

namespace cmdwake::commits {
namespace {

void complete_from(Catalog& catalog, const std::vector<Commit*>& commits, Detail detail) {
  Strings hashes;
  for (const auto* commit : commits) {
    hashes.push_back(commit->hash);
  }
  std::map<std::string, git::CommitDetails> known;
  for (auto& found : catalog.details(hashes)) {
    known.emplace(std::string{found.hash}, std::move(found));
  }
  if (detail == Detail::with_files) {
    catalog.load_changes(hashes);
  }
  for (auto* commit : commits) {
    commit->reachable = false;
    if (const auto found = known.find(commit->hash); found != known.end()) {
      const auto& details = found->second;
      commit->reachable = details.reachable;
      commit->time = details.time;
      commit->subject = details.subject;
      commit->author = details.author;
    }
    if (const auto files = detail == Detail::with_files ? catalog.changes(commit->hash).size() : 0;
        files > 0) {
      commit->files_changed = files;
    }
    if (commit->reachable == false && detail != Detail::plain) {
      commit->rewritten_as = successor_of(*commit, catalog);
    }
  }
}

} // namespace

const History::Linked& History::linked(const Workplace& place) {
  if (const auto found = m_places.find(place); found != m_places.end()) {
    return found->second;
  }
  Ledger ledger{m_cache, place};
  const auto span = update_ledger(ledger, m_store, m_cache, m_repositories);
  return m_places.emplace(place, Linked{std::move(ledger), span}).first->second;
}

std::vector<const Ledger*> History::family_of(const std::string& repo) {
  std::vector<const Ledger*> family;
  for (const auto& root : m_repositories.family_of(repo)) {
    auto places = m_store.tables().workplaces(root);
    if (m_cache.value<bool>("SELECT had_inner_tree FROM roots WHERE root = ?", root)) {
      for (auto place : std::vector{places}) {
        place.removed = true;
        places.push_back(place);
      }
    }
    if (places.empty()) { // its reflog may still tell of amends and squashes
      places.push_back({root});
    }
    for (const auto& place : places) {
      family.push_back(&ledger_of(place));
    }
  }
  return family;
}

std::optional<Opening> History::opening_of(const Workplace& place, const Call& call,
                                           const std::string& next) {
  const auto& [ledger, span] = linked(place);
  if (const auto head =
          span.covers(call.time) || call.observed ? ledger.head_before(call.time) : std::nullopt) {
    return Opening{head->hash, head->time, head->made};
  }
  // Without a reflog, the last commit by the clock may be another branch's, and a parent a stranger's.
  auto* catalog = m_repositories.catalog_of(place.repo);
  for (const auto& commit : catalog == nullptr ? git::Commits{} : catalog->details({next})) {
    const auto parent = commit.parents.empty() ? std::nullopt : ledger.boundary_of(commit.parents.front());
    if (parent && parent->ours && parent->position < moment_of(call)) {
      return Opening{parent->move.to, parent->position.time, true};
    }
  }
  return std::nullopt;
}

void History::complete(std::span<Commit> commits, Detail detail) {
  std::map<Catalog*, std::vector<Commit*>> by_repository;
  for (auto& commit : commits) {
    by_repository[m_repositories.catalog_of(commit.repo)].push_back(&commit);
  }
  for (const auto& [catalog, its_commits] : by_repository) {
    if (catalog != nullptr && catalog->failure().empty()) {
      complete_from(*catalog, its_commits, detail);
    }
  }
}

Commit commit_in(const Ledger& ledger, const std::string& hash) {
  Commit commit{.hash = hash, .repo = ledger.place().repo};
  if (const auto boundary = ledger.boundary_of(hash)) {
    commit.time = boundary->move.time;
    commit.subject = boundary->move.subject();
    commit.author = boundary->move.author;
    commit.made_by = boundary->made_by();
    commit.missing = boundary->source == Boundary::Source::output;
  }
  return commit;
}

} // namespace cmdwake::commits
