#pragma once

#include "cmdwake/commits/linker.hpp"

namespace cmdwake::commits {

// A commit that a listing shows before a call.
struct Opening {
  std::string hash;
  Time time;
  bool made_here = false; // rather than pulled or checked out
};

// How much to find out about a commit. Each takes more work than the one before.
enum class Detail { plain, with_successor, with_files };

// Answers questions about commits from the cache. A workplace is brought up to date when it is first asked
// about, so a question pays nothing for the repositories that it does not concern.
class History {
public:
  History(store::Store& store, store::Database& cache, Masking masking)
      : m_store(store), m_cache(cache), m_repositories(store.tables(), cache, std::move(masking)) {}

  Repositories& repositories() { return m_repositories; }
  const Ledger& ledger_of(const Workplace& place) { return linked(place).ledger; }
  // Those of all work trees in which the repository's commits may have been made.
  std::vector<const Ledger*> family_of(const std::string& repo);
  // To be called when the cache has been told of new calls.
  void look_again() { m_places.clear(); }

  // The commit on which the call worked, if that is known. `next` is the one that it led to, or empty.
  std::optional<Opening> opening_of(const Workplace& place, const Call& call, const std::string& next);
  // What the repository, or else the record, says about them. They come with their hash and repository.
  void complete(std::span<Commit> commits, Detail detail);

private:
  struct Linked {
    Ledger ledger;
    ReflogSpan span;
  };
  const Linked& linked(const Workplace& place);

  store::Store& m_store;
  store::Database& m_cache;
  Repositories m_repositories;
  std::map<Workplace, Linked> m_places;
};

// As far as the ledger tells, which is all there is once the repository is gone.
Commit commit_in(const Ledger& ledger, const std::string& hash);

} // namespace cmdwake::commits
