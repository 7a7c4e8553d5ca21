#pragma once

#include "cmdwake/commits/attribution.hpp"
#include "cmdwake/store/database.hpp"

namespace cmdwake::commits {

// Where HEAD stood from some time on.
struct Head {
  Time time;
  std::string hash;
  bool made = false; // by that very move, rather than pulled or checked out
};

// The cache's rows for one workplace: its heads, its boundaries, and the sessions' parts in those.
// Lists are in order, and a hash may be abbreviated where the repository lacks the commit.
class Ledger {
public:
  Ledger(store::Database& cache, Workplace place)
      : m_cache(cache), m_place(std::move(place)), m_id(digest_of(m_place)) {}

  const Workplace& place() const { return m_place; }
  std::int64_t id() const { return m_id; }

  std::optional<Head> head_before(Time time) const;
  std::vector<Boundary> between(Time from, Time to) const;
  Strings hashes_between(Time from, Time to) const;
  std::optional<Boundary> boundary_of(const std::string& hash) const;
  std::optional<Boundary> last_own_before(Time time) const;
  std::vector<Link> links_of(const std::string& session) const;
  std::vector<Part> parts_in(const Boundary& boundary) const;

  void remove_from(Time time);
  // Each is added after those before it.
  void add(const Head& head);
  void add(const Boundary& boundary, std::span<const Part> parts);

private:
  store::Database& m_cache;
  Workplace m_place;
  std::int64_t m_id;
  std::int64_t m_rank = 0;
};

} // namespace cmdwake::commits
