#include "cmdwake/commits/linker.hpp"

#include "cmdwake/commits/write_log.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::commits {
namespace {

// What a ledger was last made from.
struct Sources {
  // These three tell at a glance that the repository has not changed.
  std::int64_t head = 0;
  std::int64_t repository = 0;
  std::int64_t generation = 0;

  std::int64_t premises = 0; // a hash of what bears on all times
  ReflogSpan span;
  std::optional<Time> observed;
  std::size_t reflog_size = 0;
  std::int64_t reflog_end = 0; // a hash of its last lines, which move if any before them is removed
};

void with_fields(Is<Sources> auto& s, auto& use) {
  use(s.head, s.repository, s.generation, s.premises, s.span.from, s.span.to, s.observed, s.reflog_size,
      s.reflog_end);
}

std::int64_t digest_of_end(std::string_view reflog) {
  constexpr std::size_t k_sample = 4096;
  return digest_of(std::string{reflog.substr(reflog.size() - std::min(reflog.size(), k_sample))});
}

class Linker {
public:
  Linker(Ledger& ledger, store::Store& store, store::Database& cache, Repositories& repositories)
      : m_ledger(ledger), m_place(ledger.place()), m_store(store), m_cache(cache),
        m_masking(repositories.masking()), m_writes(cache), m_catalog(repositories.catalog_of(m_place.repo)),
        m_horizon(repositories.horizon_of(m_place.repo)) {}

  ReflogSpan run() {
    auto stale_from = k_earliest;
    std::string row;
    m_cache.query("SELECT stale_from, state FROM places WHERE id = ?", m_ledger.id()).next(stale_from, row);
    unpack(row, m_old);
    if (const auto tree = own_tree_of(m_place)) {
      m_new.head = digest_of(tree->stamp_of_head());
    }
    if (m_catalog != nullptr) {
      m_catalog->list_from(m_horizon);
      m_new.repository = m_catalog->id();
      m_new.generation = m_catalog->generation();
    }
    if (stale_from == k_latest && m_new.head == m_old.head && m_new.repository == m_old.repository &&
        m_new.generation == m_old.generation) {
      return m_old.span;
    }
    const store::Snapshot snapshot{m_store.database()};
    Witnesses witnesses{m_store, m_place, m_catalog, m_horizon};
    note(witnesses);
    const auto changed = std::min({first_change_by_calls(stale_from),
                                   first_change_of_head(witnesses.reflog()), first_change_of_commits()});
    if (changed != k_latest) {
      redo_from(changed, witnesses);
    }
    m_cache.run("REPLACE INTO places (id, repo, stale_from, state) VALUES (?, ?, ?, ?)", m_ledger.id(),
                m_place.repo, k_latest, store::Blob{pack(m_new)});
    return m_new.span;
  }

private:
  void note(const Witnesses& witnesses) {
    m_new.span = witnesses.reflog_span();
    if (const auto& observation = witnesses.last_observation()) {
      m_new.observed = observation->time;
    }
    m_new.reflog_size = witnesses.reflog().text().size();
    m_new.reflog_end = digest_of_end(witnesses.reflog().text());
    if (m_catalog != nullptr) {
      m_only_author = m_catalog->only_author(m_horizon);
    }
    m_new.premises = digest_of(m_new.repository, m_horizon, m_new.span.from, m_new.span.covers(k_latest),
                               m_only_author, m_new.head == 0);
  }

  // These three give k_latest if there is none.

  // An amend keeps the author time, so a new call may print a commit that has had its place for long.
  Time first_change_by_calls(Time stale_from) const {
    if (m_catalog == nullptr || stale_from == k_earliest) {
      return stale_from;
    }
    Strings printed;
    for (const auto& call : m_store.tables().committing_calls(m_place, stale_from)) {
      for (const auto& line : call.commit_lines) {
        printed.emplace_back(after(line, " "));
      }
    }
    auto first = stale_from;
    for (const auto& commit : m_catalog->details(printed)) {
      first = std::min(first, commit.authored);
    }
    return first;
  }

  Time first_change_of_head(const git::Reflog& reflog) const {
    const auto known_part = reflog.text().substr(0, m_old.reflog_size);
    if (m_new.premises != m_old.premises || digest_of_end(known_part) != m_old.reflog_end) {
      return k_earliest;
    }
    auto first = k_latest;
    if (m_new.head != m_old.head || m_new.observed != m_old.observed) {
      first = m_old.observed.value_or(k_latest);
    }
    for (const auto& line :
         git::Reflog{std::string{reflog.text().substr(known_part.size())}}.moves_since(k_earliest)) {
      first = std::min(first, line.time);
    }
    return first;
  }

  Time first_change_of_commits() const {
    if (m_catalog == nullptr) {
      return k_latest;
    }
    const auto news = m_catalog->news_since(m_old.generation);
    if (!news) {
      return k_earliest;
    }
    auto first = k_latest;
    for (const auto& commit : *news) {
      if (commit.time >= m_horizon && !m_new.span.covers(commit.authored)) {
        first = std::min(first, commit.authored);
      }
      if (const auto boundary = m_ledger.boundary_of(commit.hash)) {
        first = std::min({first, boundary->position.time, boundary->move.time});
      }
    }
    return first;
  }

  void redo_from(Time changed, Witnesses& witnesses) {
    // How far apart two accounts of one commit may lie. Without a reflog, an amend shows only in a call a day
    // later.
    const bool has_reflog =
        m_new.span.covers(std::max(changed - 72h, k_earliest)) && m_new.span.covers(k_latest);
    const Duration reach = has_reflog ? 2h : 24h;
    // A change may move a commit that far back, and a commit bears on who wrote those that far before it.
    const auto from = std::max(changed - 2 * reach, k_earliest);
    m_ledger.remove_from(from);
    auto accounts = witnesses.accounts_since(std::max(from - reach, k_earliest));
    for (auto& move : accounts.moves) {
      m_masking.apply(move);
    }
    auto boundaries = place_boundaries(accounts);
    add_heads(accounts.moves, boundaries, from);
    std::erase_if(boundaries, [&](const Boundary& boundary) {
      return boundary.position.time < from || m_ledger.boundary_of(boundary.move.to);
    });
    for (auto& boundary : boundaries) {
      const bool is_by_only_author = !m_only_author.empty() && boundary.move.author == m_only_author;
      boundary.ours = boundary.made_here() || (boundary.source == Boundary::Source::log && is_by_only_author);
    }
    attribute(std::move(boundaries), from);
  }

  void add_heads(const std::vector<HeadMove>& moves, std::span<const Boundary> boundaries, Time from) {
    std::unordered_map<std::string, Time> made_at; // by the move that made it
    for (const auto& boundary : boundaries) {
      made_at.emplace(pack(boundary.move.from, boundary.move.to, boundary.move.time), boundary.position.time);
    }
    for (const auto& move : moves) {
      Head head{move.position(), move.to};
      if (const auto made = made_at.find(pack(move.from, move.to, move.time)); made != made_at.end()) {
        head = {std::max(head.time, made->second), move.to, true};
      }
      if (head.time >= from) {
        m_ledger.add(head);
      }
    }
  }

  // Only a commit for which a write waits needs its files.
  std::set<std::string> load_changes(std::span<const Boundary> boundaries) {
    std::set<std::string> hashes;
    if (m_catalog == nullptr) {
      return hashes;
    }
    for (const auto& boundary : boundaries) {
      const auto time = boundary.position.time;
      if (boundary.source != Boundary::Source::output &&
          m_writes.has_any(m_place, time - wait_for(boundary), time + 1s)) {
        hashes.insert(boundary.move.to);
      }
    }
    m_catalog->load_changes({hashes.begin(), hashes.end()});
    return hashes;
  }

  void attribute(std::vector<Boundary> boundaries, Time from) {
    auto next_write = k_latest;
    for (const auto& boundary : boundaries) {
      next_write = std::min(next_write, boundary.position.time - wait_for(boundary));
    }
    const auto earlier = m_ledger.between(next_write, from);
    boundaries.insert(boundaries.begin(), earlier.begin(), earlier.end());
    const auto with_changes = load_changes(boundaries);
    const auto last_own = m_ledger.last_own_before(from);
    Attribution attribution{boundaries, last_own ? last_own->position : Moment{k_earliest, 0},
                            [this](const Moment& after, const Moment& until) {
                              return m_store.tables().sessions_at_work(m_place, after, until);
                            }};
    for (const auto& boundary : boundaries) {
      const auto until = boundary.position.time + 1s;
      for (auto& write : m_writes.between(m_place, next_write, until)) {
        attribution.add(std::move(write));
      }
      next_write = until + 1ms;
      const auto changes =
          with_changes.contains(boundary.move.to) ? m_catalog->changes(boundary.move.to) : git::Changes{};
      if (boundary.position.time < from) {
        attribution.pass_over(boundary, changes);
        continue;
      }
      auto parts = attribution.parts_in(boundary, changes);
      // Before a shallow clone's first commit lie others, to which the clock would point just as well.
      if (m_catalog != nullptr && !parts.empty() && m_catalog->is_cut_at(boundary.move.to)) {
        std::erase_if(parts, [](const Part& part) { return part.link.evidence == CommitEvidence::time; });
      }
      m_ledger.add(boundary, parts);
    }
  }

  Ledger& m_ledger;
  const Workplace& m_place;
  store::Store& m_store;
  store::Database& m_cache;
  const Masking& m_masking;
  WriteLog m_writes;
  Catalog* m_catalog;
  Time m_horizon;
  std::string m_only_author;
  Sources m_old;
  Sources m_new;
};

} // namespace

ReflogSpan update_ledger(Ledger& ledger, store::Store& store, store::Database& cache,
                         Repositories& repositories) {
  return Linker{ledger, store, cache, repositories}.run();
}

} // namespace cmdwake::commits
