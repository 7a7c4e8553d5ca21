#include "cmdwake/commits/ledger.hpp"

#include "cmdwake/util/format.hpp"

namespace cmdwake::commits {
namespace {

template <typename Row>
std::vector<Row> unpack_all(store::Statement rows) {
  std::vector<Row> all;
  for (std::string_view bytes; rows.next(bytes);) {
    unpack(bytes, all.emplace_back());
  }
  return all;
}

std::optional<Boundary> first_boundary(store::Statement rows) {
  std::optional<Boundary> boundary;
  if (std::string_view bytes; rows.next(bytes)) {
    unpack(bytes, boundary.emplace());
  }
  return boundary;
}

} // namespace

std::optional<Head> Ledger::head_before(Time time) const {
  Head head;
  auto rows = m_cache.query(
      "SELECT time, hash, made FROM heads WHERE place = ? AND time < ? ORDER BY time DESC, rank DESC", m_id,
      time);
  return rows.next(head.time, head.hash, head.made) ? std::optional{head} : std::nullopt;
}

std::vector<Boundary> Ledger::between(Time from, Time to) const {
  return unpack_all<Boundary>(m_cache.query(
      "SELECT boundary FROM boundaries WHERE place = ? AND time BETWEEN ? AND ? ORDER BY time, rank", m_id,
      from, to));
}

Strings Ledger::hashes_between(Time from, Time to) const {
  return m_cache.column<std::string>(
      "SELECT hash FROM boundaries WHERE place = ? AND time BETWEEN ? AND ? AND hash NOTNULL", m_id, from,
      to);
}

std::optional<Boundary> Ledger::boundary_of(const std::string& hash) const {
  return first_boundary(
      m_cache.query("SELECT boundary FROM boundaries INDEXED BY boundaries_by_hash WHERE place = ?1 "
                    "AND hash BETWEEN substr(?2, 1, 4) AND ?2 AND instr(?2, hash) = 1",
                    m_id, hash));
}

std::optional<Boundary> Ledger::last_own_before(Time time) const {
  return first_boundary(m_cache.query(
      "SELECT boundary FROM boundaries WHERE place = ? AND time < ? AND ours ORDER BY time DESC, rank DESC",
      m_id, time));
}

std::vector<Link> Ledger::links_of(const std::string& session) const {
  std::vector<Link> links;
  for (auto& part : unpack_all<Part>(
           m_cache.query("SELECT part FROM links INDEXED BY links_by_session WHERE session = ? AND place = ? "
                         "ORDER BY time, rank",
                         digest_of(session), m_id))) {
    links.push_back(std::move(part.link));
  }
  return links;
}

std::vector<Part> Ledger::parts_in(const Boundary& boundary) const {
  auto parts = unpack_all<Part>(
      m_cache.query("SELECT part FROM links WHERE place = ? AND time = ?", m_id, boundary.position.time));
  std::erase_if(parts, [&](const Part& part) { return part.link.hash != boundary.move.to; });
  return parts;
}

void Ledger::remove_from(Time time) {
  for (const std::string_view table : {"heads", "boundaries", "links"}) {
    m_cache.run(format("DELETE FROM {} WHERE place = ? AND time >= ?", table), m_id, time);
  }
}

void Ledger::add(const Head& head) {
  m_cache.run("INSERT INTO heads (place, time, rank, hash, made) VALUES (?, ?, ?, ?, ?)", m_id, head.time,
              ++m_rank, head.hash, head.made);
}

void Ledger::add(const Boundary& boundary, std::span<const Part> parts) {
  const auto time = boundary.position.time;
  m_cache.run("INSERT INTO boundaries (place, time, rank, hash, ours, boundary) VALUES (?, ?, ?, ?, ?, ?)",
              m_id, time, ++m_rank, boundary.move.to, boundary.ours, store::Blob{pack(boundary)});
  for (const auto& part : parts) {
    m_cache.run("INSERT INTO links (place, time, rank, session, part) VALUES (?, ?, ?, ?, ?)", m_id, time,
                m_rank, digest_of(part.session), store::Blob{pack(part)});
  }
}

} // namespace cmdwake::commits
