#include "cmdwake/commits/catalog.hpp"

#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

namespace cmdwake::commits {
namespace {

using git::CommitDetails;
using git::Commits;
using store::Blob;

// What a repository's commits were listed from.
struct Listing {
  std::int64_t references = 0;
  std::int64_t objects = 0;
  std::int64_t shallow_commits = 0;
  Time since = k_latest;

  bool operator==(const Listing&) const = default;
};

void with_fields(Is<Listing> auto& listing, auto& use) {
  use(listing.references, listing.objects, listing.shallow_commits, listing.since);
}

// Of commits that are asked about at once, whose answers are all in memory.
constexpr std::size_t k_batch = 2000;

std::vector<Strings> batches_of(const Strings& hashes) {
  std::vector<Strings> batches;
  for (std::size_t start = 0; start < hashes.size(); start += k_batch) {
    const auto batch = std::span{hashes}.subspan(start, std::min(k_batch, hashes.size() - start));
    batches.emplace_back(batch.begin(), batch.end());
  }
  return batches;
}

// The rows are by time, which does not order the commits of one second.
Commits parents_first(store::Statement rows) {
  Commits by_time;
  for (std::string_view details; rows.next(details);) {
    unpack(details, by_time.emplace_back());
  }
  std::unordered_map<std::string, CommitDetails*> left;
  for (auto& commit : by_time) {
    left.emplace(commit.hash, &commit);
  }
  Commits sorted;
  for (const auto& commit : by_time) {
    const auto first = std::ssize(sorted);
    for (auto next = left.extract(commit.hash); next;) {
      const auto& parents = sorted.emplace_back(*next.mapped()).parents;
      next = left.extract(parents.empty() ? "" : parents.front());
    }
    std::reverse(sorted.begin() + first, sorted.end());
  }
  return sorted;
}

} // namespace

Catalog::Catalog(store::Database& cache, const Masking& masking, git::WorkTree tree, Time since)
    : m_cache(cache), m_masking(masking), m_tree(std::move(tree)), m_repository(m_tree.root()),
      m_id(id_of(m_tree)) {
  list_from(since);
}

std::int64_t Catalog::id_of(const git::WorkTree& tree) {
  return digest_of(real_path(tree.common_folder()));
}

std::int64_t Catalog::generation() const {
  return m_cache.value<std::int64_t>("SELECT generation FROM repositories WHERE id = ?", m_id);
}

Strings Catalog::stored_tips() const {
  Strings tips;
  unpack(m_cache.value<std::string>("SELECT tips FROM repositories WHERE id = ?", m_id), tips);
  return tips;
}

void Catalog::empty() {
  m_cache.run("DELETE FROM commits WHERE repository = ?", m_id);
  m_cache.run("REPLACE INTO repositories (id, generation, emptied) VALUES (?1, ?2, ?2)", m_id,
              generation() + 1);
}

void Catalog::list_from(Time since) {
  if (m_listed_from && *m_listed_from <= since) {
    return;
  }
  Listing stored;
  if (const auto row = m_cache.value<std::string>("SELECT listing FROM repositories WHERE id = ?", m_id);
      !row.empty()) {
    unpack(row, stored);
  }
  const Listing wanted{digest_of(m_tree.stamp_of_references()), digest_of(m_tree.stamp_of_objects()),
                       digest_of(m_tree.shallow_commits()), std::min(since, stored.since)};
  m_listed_from = wanted.since;
  if (wanted == stored) {
    return;
  }
  if (wanted.shallow_commits != stored.shallow_commits) { // the same hash may now have other parents
    empty();
  }
  const auto tips = m_repository.tips();
  const bool may_only_have_grown = wanted.objects == stored.objects && wanted.since == stored.since &&
                                   wanted.shallow_commits == stored.shallow_commits;
  if (tips &&
      ((may_only_have_grown && add_new_commits(*tips, wanted.since)) || list_afresh(*tips, wanted.since))) {
    m_cache.run("UPDATE repositories SET generation = generation + 1, listing = ?, tips = ? WHERE id = ?",
                Blob{pack(wanted)}, Blob{pack(*tips)}, m_id);
    return;
  }
  give_up();
}

// What was made from half an answer must not outlast this run, so the next one starts afresh.
void Catalog::give_up() {
  empty();
  m_listed_from = k_earliest;
  m_failure = git::why_git_fails(m_tree.root());
  if (m_failure.empty()) {
    m_failure = "it could not list the commits";
  }
}

void Catalog::put(CommitDetails commit, Standing standing, std::int64_t generation) {
  m_masking.apply(commit);
  m_cache.run("INSERT INTO commits (repository, hash, standing, generation, time, authored, author, details) "
              "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE SET "
              "standing = ?3, generation = ?4, time = ?5, authored = ?6, author = ?7, details = ?8 WHERE "
              "standing != ?3",
              m_id, commit.hash, standing, generation, commit.time, commit.authored, commit.author,
              Blob{pack(commit)});
}

// The usual case, which costs the same however long the history is. False, with nothing done, if a commit may
// have been left behind, or the new ones reach back before the listing.
bool Catalog::add_new_commits(const Strings& tips, Time since) {
  const auto old_tips = stored_tips();
  const auto gained = m_repository.details_between(old_tips, tips, k_batch);
  std::unordered_set<std::string_view> reached{tips.begin(), tips.end()};
  for (const auto& commit : gained) {
    reached.insert(commit.parents.begin(), commit.parents.end());
  }
  const auto is_reached = [&](const std::string& tip) { return reached.contains(tip); };
  const auto is_too_old = [&](const CommitDetails& commit) { return commit.time < since; };
  const bool git_may_have_failed = gained.empty() && tips != old_tips;
  if (git_may_have_failed || gained.size() == k_batch || !std::ranges::all_of(old_tips, is_reached) ||
      std::ranges::any_of(gained, is_too_old)) {
    return false;
  }
  const auto next = generation() + 1;
  for (const auto& commit : gained) {
    put(commit, Standing::listed, next);
  }
  return true;
}

bool Catalog::list_afresh(const Strings& tips, Time since) {
  const auto hashes = m_repository.ancestors(tips, since);
  if (!hashes) {
    return false;
  }
  std::unordered_set<std::string_view> unlisted{hashes->begin(), hashes->end()};
  Strings others;
  {
    auto rows = m_cache.query("SELECT hash, standing FROM commits WHERE repository = ?", m_id);
    Standing standing{};
    for (std::string hash; rows.next(hash, standing);) {
      if (!unlisted.contains(hash)) {
        others.push_back(hash);
      } else if (standing == Standing::listed) {
        unlisted.erase(hash);
      }
    }
  }
  const auto next = generation() + 1;
  for (const auto& batch : batches_of({unlisted.begin(), unlisted.end()})) {
    const auto commits = m_repository.details(batch);
    if (!commits) {
      return false;
    }
    for (const auto& commit : *commits) {
      put(commit, Standing::listed, next);
    }
  }
  m_cache.run("UPDATE repositories SET tips = ? WHERE id = ?", Blob{pack(tips)}, m_id);
  return ask_about(others, next);
}

// For commits that are not listed. False if git fails.
bool Catalog::ask_about(const Strings& hashes, std::int64_t generation) {
  const auto found = m_repository.details(hashes);
  if (!found) {
    return false;
  }
  std::set<std::string> present;
  for (const auto& commit : *found) {
    present.insert(commit.hash);
  }
  const auto unreachable = m_repository.not_ancestors({present.begin(), present.end()}, stored_tips());
  if (!unreachable) {
    return false;
  }
  const std::unordered_set<std::string_view> asked{hashes.begin(), hashes.end()};
  for (const auto& commit : *found) {
    // An abbreviation that once named nothing may now stand for a listed commit.
    if (asked.contains(commit.hash) || !known(commit.hash)) {
      const bool is_unreachable = std::ranges::binary_search(*unreachable, commit.hash);
      put(commit, is_unreachable ? Standing::unreachable : Standing::older, generation);
    }
  }
  for (const auto& hash : hashes) {
    if (const auto full = present.lower_bound(hash); full == present.end() || !full->starts_with(hash)) {
      m_cache.run("INSERT INTO commits (repository, hash, standing, generation) VALUES (?1, ?2, 'gone', 0) "
                  "ON CONFLICT DO UPDATE SET standing = 'gone', generation = ?3, changes = NULL WHERE "
                  "standing != 'gone'",
                  m_id, hash, generation);
    }
  }
  return true;
}

std::optional<CommitDetails> Catalog::known(const std::string& hash) {
  // 'g' sorts after every hex digit, so this range holds the hashes with that prefix.
  auto rows = m_cache.query("SELECT details, standing FROM commits WHERE repository = ?1 AND hash >= ?2 AND "
                            "hash < ?2 || 'g' AND standing != 'gone'",
                            m_id, hash);
  std::string_view details;
  Standing standing{};
  if (!rows.next(details, standing)) {
    return std::nullopt;
  }
  CommitDetails found{.reachable = standing != Standing::unreachable};
  unpack(details, found);
  return found;
}

Commits Catalog::details(const Strings& hashes) {
  Commits commits;
  Strings unknown;
  for (const auto& hash : hashes) {
    if (!is_hex(hash) || !m_failure.empty()) { // an import may claim anything
      continue;
    }
    if (auto found = known(hash)) {
      commits.push_back(std::move(*found));
    } else if (!m_cache.value<bool>("SELECT 1 FROM commits WHERE repository = ? AND hash = ?", m_id, hash)) {
      unknown.push_back(hash);
    }
  }
  if (!unknown.empty() && !ask_about(unknown, 0)) {
    give_up();
  }
  for (const auto& hash : unknown) {
    if (auto found = known(hash)) {
      commits.push_back(std::move(*found));
    }
  }
  return commits;
}

Commits Catalog::authored_since(Time from, Time committed_since) {
  return parents_first(m_cache.query(
      "SELECT details FROM commits INDEXED BY commits_by_authored WHERE repository = ? AND authored >= ? "
      "AND time >= ? AND standing = 'listed' ORDER BY time, hash",
      m_id, from, committed_since));
}

Commits Catalog::committed_between(Time from, Time to, std::size_t limit) {
  list_from(from);
  return parents_first(
      m_cache.query("SELECT details FROM commits WHERE repository = ? AND time BETWEEN ? AND ? AND "
                    "standing = 'listed' ORDER BY time, hash LIMIT ?",
                    m_id, from, to, limit));
}

std::string Catalog::only_author(Time since) {
  return m_cache.value<std::string>(
      "SELECT CASE count(DISTINCT author) WHEN 1 THEN min(author) END FROM (SELECT author FROM commits WHERE "
      "repository = ? AND time >= ? AND standing = 'listed' ORDER BY time DESC, hash LIMIT 1000) "
      "WHERE author NOT GLOB '*[[]bot]'",
      m_id, since);
}

bool Catalog::is_cut_at(const std::string& hash) {
  const auto commit = known(hash);
  return commit && commit->parents.empty() && m_repository.is_cut_at(hash);
}

void Catalog::load_changes(const Strings& hashes) {
  std::set<std::string> unloaded;
  for (const auto& hash : hashes) {
    if (!m_cache.value<bool>("SELECT changes NOTNULL FROM commits WHERE repository = ? AND hash = ?", m_id,
                             hash)) {
      unloaded.insert(hash);
    }
  }
  for (const auto& batch : batches_of({unloaded.begin(), unloaded.end()})) {
    Strings wanted;
    for (const auto& commit : details(batch)) {
      if (!is_cut_at(commit.hash)) {
        wanted.push_back(commit.hash);
      }
    }
    auto by_hash = m_repository.changes(wanted);
    if (!by_hash) {
      if (m_tree.is_partial()) { // it lacks the trees, and may have fetched them by the next run
        m_cache.run("UPDATE repositories SET listing = NULL WHERE id = ?", m_id);
      } else {
        give_up();
      }
      continue;
    }
    for (auto& [hash, list] : *by_hash) {
      m_masking.apply(list);
      m_cache.run("UPDATE commits SET changes = ? WHERE repository = ? AND hash = ?", Blob{pack(list)}, m_id,
                  hash);
    }
  }
}

git::Changes Catalog::changes(const std::string& hash) {
  git::Changes list;
  unpack(
      m_cache.value<std::string>("SELECT changes FROM commits WHERE repository = ? AND hash = ?", m_id, hash),
      list);
  return list;
}

std::optional<std::vector<Catalog::News>> Catalog::news_since(std::int64_t generation) {
  if (generation < m_cache.value<std::int64_t>("SELECT emptied FROM repositories WHERE id = ?", m_id)) {
    return std::nullopt;
  }
  std::vector<News> news;
  auto rows = m_cache.query("SELECT hash, time, authored FROM commits INDEXED BY commits_by_generation "
                            "WHERE repository = ? AND generation > ?",
                            m_id, generation);
  for (News one; rows.next(one.hash, one.time, one.authored);) {
    news.push_back(one);
  }
  return news;
}

} // namespace cmdwake::commits
