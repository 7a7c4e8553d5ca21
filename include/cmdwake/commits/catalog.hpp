#pragma once

#include "cmdwake/commits/masking.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/store/database.hpp"

namespace cmdwake::commits {

// How long after it was written a commit may be rebased or squashed, and still be found.
inline constexpr Duration k_branch_lifetime = 30 * 24h;

enum class Standing {
  listed,      // a branch, a tag or a HEAD leads to it, and it is not older than the listing
  older,       // such a one from before that, which was asked for by its hash
  unreachable, // nothing leads to it
  gone,        // the repository does not have it
};
constexpr auto names_of(Standing /*unused*/) {
  return names("listed", "older", "unreachable", "gone");
}

// What git has said about the commits of one repository, kept in the cache so that nothing is asked twice.
class Catalog {
public:
  // Brings it up to date, with all commits from `since` on. That starts git only if the repository has
  // changed.
  Catalog(store::Database& cache, const Masking& masking, git::WorkTree tree, Time since);
  void list_from(Time since);

  static std::int64_t id_of(const git::WorkTree& tree);
  std::int64_t id() const { return m_id; }
  const git::WorkTree& tree() const { return m_tree; }
  const git::Repository& repository() const { return m_repository; }
  // Empty unless git fails. The catalog is then empty too.
  const std::string& failure() const { return m_failure; }

  // Those of the (possibly abbreviated) hashes that name a commit.
  git::Commits details(const Strings& hashes);

  // Listed commits, parents first.
  git::Commits authored_since(Time from, Time committed_since);
  git::Commits committed_between(Time from, Time to, std::size_t limit);
  // The one person who has lately made commits here; empty if there are several.
  std::string only_author(Time since);

  // Whether a shallow clone lacks its parents.
  bool is_cut_at(const std::string& hash);
  // Must come before `changes`. It is apart so that git can be asked about many commits at once.
  void load_changes(const Strings& hashes);
  // Empty for a merge, for a commit that the repository lacks, and for one whose parent a shallow clone
  // lacks.
  git::Changes changes(const std::string& hash);

  // Goes up whenever commits come, go, or change their standing.
  std::int64_t generation() const;
  struct News {
    std::string hash;
    Time time;
    Time authored;
  };
  // Nothing if all may have changed.
  std::optional<std::vector<News>> news_since(std::int64_t generation);

private:
  std::optional<git::CommitDetails> known(const std::string& hash);
  void put(git::CommitDetails commit, Standing standing, std::int64_t generation);
  bool ask_about(const Strings& hashes, std::int64_t generation);
  Strings stored_tips() const;
  bool add_new_commits(const Strings& tips, Time since);
  bool list_afresh(const Strings& tips, Time since);
  void empty();
  void give_up();

  store::Database& m_cache;
  const Masking& m_masking;
  git::WorkTree m_tree;
  git::Repository m_repository;
  std::int64_t m_id;
  std::optional<Time> m_listed_from;
  std::string m_failure;
};

} // namespace cmdwake::commits
