#include "cmdwake/commits/lineage.hpp"

#include "cmdwake/commits/kinship.hpp"
#include "cmdwake/commits/witnesses.hpp"

#include <algorithm>

namespace cmdwake::commits {
namespace {

FullCommit missing_version(std::string hash, Time time, std::string_view subject) {
  return {
      {.hash = std::move(hash), .time = time, .authored = time, .subject = std::string{subject}}, {}, true};
}

std::vector<FullCommit> with_changes(git::Commits commits, Catalog& catalog) {
  Strings hashes;
  std::ranges::transform(commits, std::back_inserter(hashes), &git::CommitDetails::hash);
  catalog.load_changes(hashes);
  std::vector<FullCommit> versions;
  for (auto& commit : commits) {
    auto changes = catalog.changes(commit.hash);
    versions.push_back({std::move(commit), std::move(changes)});
  }
  return versions;
}

class Tracer {
public:
  Tracer(const Strings& asked, Catalog* catalog, std::span<const Ledger* const> family, WriteLog writes)
      : m_asked(asked), m_catalog(catalog), m_family(family), m_writes(writes) {}

  Origins run() {
    read_reflogs();
    for (const auto& hash : m_asked) {
      add(hash, hash);
    }
    if (m_catalog != nullptr) {
      follow_kinship();
    }
    return locate();
  }

private:
  // A boundary, and the ledger that has it.
  struct Placed {
    Boundary boundary;
    const Ledger* ledger;
  };

  void read_reflogs() {
    for (const auto* ledger : m_family) {
      const auto& place = ledger->place();
      if (!own_tree_of(place) || m_reflogs.contains(place.repo)) {
        continue;
      }
      const auto& reflog = m_reflogs.emplace(place.repo, git::Repository{place.repo}.reflog()).first->second;
      for (const auto& line : reflog.lines()) {
        if (reflog.may_fold(line)) {
          m_folds.try_emplace(line.to(), &reflog, &line);
        }
      }
    }
  }

  // The commits that a reflog shows to have been squashed into it.
  Strings folded_into(const std::string& hash) const {
    const auto fold = m_folds.find(hash);
    if (fold == m_folds.end() || m_catalog == nullptr) {
      return {};
    }
    const auto& [reflog, line] = fold->second;
    const auto parts = reflog->folded_into(*line);
    const bool were_dropped =
        line->makes_commit() && !parts.empty() && !m_catalog->repository().same_content(parts.front(), hash);
    return were_dropped ? Strings{} : parts;
  }

  std::vector<Placed> places_of(const std::string& hash) const {
    std::vector<Placed> found;
    for (const auto* ledger : m_family) {
      if (auto boundary = ledger->boundary_of(hash)) {
        found.push_back({std::move(*boundary), ledger});
      }
    }
    return found;
  }

  // With all that reflogs tell of its amends and squashes.
  void add(const std::string& first, const std::string& asked) {
    for (Strings waiting{first}; !waiting.empty();) {
      const auto hash = std::move(waiting.back());
      waiting.pop_back();
      if (hash.empty() || !m_asked_by_version.emplace(hash, asked).second) {
        continue;
      }
      m_uncompared.push_back(hash);
      for (const auto& [boundary, ledger] : places_of(hash)) {
        if (boundary.made_here()) {
          m_made_here.insert(hash);
        }
        if (boundary.move.message.starts_with("commit (amend)")) {
          waiting.push_back(boundary.move.from);
        }
      }
      append(waiting, folded_into(hash));
    }
  }

  void follow_kinship() {
    auto commits = m_catalog->details(std::exchange(m_uncompared, {}));
    auto from = k_latest;
    auto to = k_earliest;
    for (const auto& commit : commits) {
      from = std::min({from, commit.authored, commit.time - k_branch_lifetime});
      to = std::max(to, commit.time + 1s);
    }
    load_candidates(from, to);
    while (!commits.empty() && !m_candidates.empty()) {
      for (const auto& version : with_changes(std::move(commits), *m_catalog)) {
        compare(version);
      }
      commits = m_catalog->details(std::exchange(m_uncompared, {}));
    }
  }

  // The commits of that span that could be earlier versions: none that the asked ones descend from.
  void load_candidates(Time from, Time to) {
    std::set<std::string> lacking;
    for (const auto* ledger : m_family) {
      std::ranges::move(ledger->hashes_between(from, to), std::inserter(lacking, lacking.end()));
    }
    std::unordered_map<std::string, git::CommitDetails> present;
    for (auto& commit : m_catalog->details({lacking.begin(), lacking.end()})) {
      if (lacking.erase(commit.hash) != 0) {
        present.emplace(std::string{commit.hash}, std::move(commit));
      }
    }
    // Most are ancestors by way of each other, which saves git a long walk.
    for (auto ancestors = m_asked; !ancestors.empty();) {
      const auto ancestor = present.extract(ancestors.back());
      ancestors.pop_back();
      if (ancestor) {
        append(ancestors, ancestor.mapped().parents);
      }
    }
    Strings rest;
    for (const auto& [hash, commit] : present) {
      rest.push_back(hash);
    }
    std::ranges::sort(rest);
    const auto apart = m_catalog->repository().not_ancestors(rest, m_asked).value_or(Strings{});
    std::erase_if(rest, [&](const std::string& hash) { return !std::ranges::binary_search(apart, hash); });
    m_candidates = with_changes(m_catalog->details(rest), *m_catalog);
    for (const auto& hash : lacking) {
      const auto& move = m_missing.emplace(hash, places_of(hash).at(0)).first->second.boundary.move;
      m_candidates.push_back(missing_version(hash, move.time, move.subject()));
    }
  }

  void compare(const FullCommit& version) {
    const auto asked = m_asked_by_version.at(version.hash);
    bool was_rewritten = false;
    for (const auto& candidate : m_candidates) {
      // A later amend holds work that this version lacks.
      const bool is_later_work = candidate.time > version.time && m_made_here.contains(version.hash);
      if (candidate.hash != version.hash && !is_later_work && is_same_commit(version, candidate)) {
        add(candidate.hash, asked);
        was_rewritten |= candidate.subject == version.subject;
      } else if (candidate.missing && holds_missing(version, candidate)) {
        add(candidate.hash, asked);
      }
    }
    // What a rebased commit holds is asked of its original. An earlier version's own parts came with it.
    if (!was_rewritten || !version.listed_subjects.empty() || names_pull_request(version.subject)) {
      for (const auto* part : squashed_parts(version)) {
        add(part->hash, asked);
      }
    }
  }

  std::vector<const FullCommit*> squashed_parts(const FullCommit& whole) {
    auto parts = parts_of(whole, m_candidates);
    std::erase_if(
        parts, [&](const FullCommit* part) { return part->hash == whole.hash || part->time > whole.time; });
    if (!parts.empty() || whole.parents.size() != 1) {
      return parts;
    }
    // If others changed the same files meanwhile, only the changed lines are the same.
    const auto& repository = m_catalog->repository();
    for (const auto& run : runs_with_files_of(whole, m_candidates)) {
      const bool can_compare = run.front()->hash != whole.hash && !run.back()->parents.empty();
      if (can_compare && repository.changed_lines(run.back()->parents.front(), run.front()->hash) ==
                             repository.changed_lines(whole.parents.front(), whole.hash)) {
        return run;
      }
    }
    return {};
  }

  bool wrote_a_file_of(const FullCommit& whole, const std::string& session, const Placed& part) {
    const auto time = part.boundary.position.time;
    const auto writes = m_writes.between(part.ledger->place(), time - wait_for(part.boundary), time);
    return std::ranges::any_of(writes, [&](const Write& write) {
      const auto is_its_file = [&](const git::Change& change) {
        return work_tree_of(write, change.path).has_value();
      };
      return write.session == session && std::ranges::any_of(whole.changes, is_its_file);
    });
  }

  // The files of a commit that the repository lacks are not known, so those that its session wrote have to
  // do.
  bool holds_missing(const FullCommit& whole, const FullCommit& part) {
    const auto& placed = m_missing.at(part.hash);
    const auto& maker = placed.boundary.maker;
    if (lists(whole, part)) {
      return !maker ||
             wrote_a_file_of(whole, maker->session, placed); // anyone may call a commit "Fix the tests"
    }
    const auto squash = placed.ledger->boundary_of(whole.hash);
    if (!maker || !squash || !names_pull_request(whole.subject)) {
      return false;
    }
    const auto is_writer = [&](const Part& one) {
      return one.session == maker->session && !one.writing_calls.empty();
    };
    return std::ranges::any_of(placed.ledger->parts_in(*squash), is_writer) &&
           wrote_a_file_of(whole, maker->session, placed);
  }

  Origins locate() const {
    Origins origins;
    std::set<std::string> traced;
    for (const auto& [hash, asked] : m_asked_by_version) {
      for (const auto& [boundary, ledger] : places_of(hash)) {
        const auto parts = ledger->parts_in(boundary);
        if (parts.empty() && !boundary.ours) {
          continue;
        }
        traced.insert(asked);
        origins.asked_by_hash.emplace(boundary.move.to, asked);
        origins.was_watched |= boundary.made_here() && boundary.move.not_before;
        origins.to = std::max(origins.to, boundary.position.time);
        if (boundary.ours) {
          const auto previous = ledger->last_own_before(boundary.position.time);
          origins.from = std::min(origins.from, previous ? previous->position.time : k_earliest);
        }
        for (const auto& part : parts) {
          auto& last = origins.sessions[part.session];
          last = std::max(last, boundary.position.time + 1s);
          origins.writing_calls.insert(part.writing_calls.begin(), part.writing_calls.end());
        }
      }
    }
    std::ranges::copy_if(m_asked, std::back_inserter(origins.untraced),
                         [&](const std::string& hash) { return !traced.contains(hash); });
    return origins;
  }

  const Strings& m_asked;
  Catalog* m_catalog;
  std::span<const Ledger* const> m_family;
  WriteLog m_writes;
  std::map<std::string, git::Reflog> m_reflogs; // by work tree
  std::map<std::string_view, std::pair<const git::Reflog*, const git::Reflog::Line*>>
      m_folds; // by the result
  std::map<std::string, std::string> m_asked_by_version;
  Strings m_uncompared; // versions that have not been compared with the candidates
  std::set<std::string> m_made_here;
  std::map<std::string, Placed> m_missing; // the candidates that the repository lacks
  std::vector<FullCommit> m_candidates;
};

bool is_successor(const FullCommit& later, const FullCommit& earlier) {
  if (later.time + 1s < earlier.time || later.hash == earlier.hash) {
    return false;
  }
  if (is_same_commit(later, earlier)) {
    return true;
  }
  if (earlier.missing) {
    return lists(later, earlier);
  }
  return (lists(later, earlier) && shares_a_file(later, earlier)) || shares_content(later, earlier);
}

} // namespace

Origins origins_of(const Strings& hashes, Catalog* catalog, std::span<const Ledger* const> family,
                   WriteLog writes) {
  return Tracer{hashes, catalog, family, writes}.run();
}

std::string successor_of(const Commit& commit, Catalog& catalog) {
  constexpr std::size_t k_max_compared = 500;
  const auto present = with_changes(catalog.details({commit.hash}), catalog);
  const auto earlier =
      present.empty() ? missing_version(commit.hash, commit.time, commit.subject) : present.front();
  auto log = catalog.committed_between(std::max(commit.time - 1s, k_earliest),
                                       commit.time + k_branch_lifetime, k_max_compared);
  std::vector<FullCommit> candidates;
  if (earlier.missing) { // there are no files to compare
    for (auto& details : log) {
      candidates.push_back({std::move(details)});
    }
  } else {
    candidates = with_changes(std::move(log), catalog);
  }
  for (const auto& later : candidates) {
    if (is_successor(later, earlier) && std::ranges::count(earlier.parents, later.hash) == 0) {
      return later.hash;
    }
  }
  return {};
}

} // namespace cmdwake::commits
