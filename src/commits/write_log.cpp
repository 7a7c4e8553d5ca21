#include "cmdwake/commits/write_log.hpp"

namespace cmdwake::commits {
namespace {

std::int64_t tree_id(const Workplace& place) {
  return digest_of(place.repo, place.elsewhere);
}

} // namespace

void WriteLog::add(const Workplace& place, const Write& write) {
  m_cache.run("REPLACE INTO writes (tree, time, call, path, host, session, cwd, branch, observed, span) "
              "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              tree_id(place), write.moment.time, write.moment.id, write.path, place.host, write.session,
              write.cwd, write.branch, write.observed, write.span);
}

void WriteLog::remove(const std::string& repo, const std::string& session, const Moment& from) {
  for (const bool elsewhere : {false, true}) {
    m_cache.run("DELETE FROM writes WHERE tree = ? AND (time, call) >= (?, ?) AND session IS ?",
                tree_id({.repo = repo, .elsewhere = elsewhere}), from.time, from.id, session);
  }
}

void WriteLog::mark_stale(const std::string& repo, Time from) {
  m_cache.run("UPDATE places SET stale_from = ?1 WHERE repo = ?2 AND stale_from > ?1", from, repo);
}

void WriteLog::mark_all_stale() {
  m_cache.run("UPDATE places SET stale_from = 0");
}

bool WriteLog::has_any(const Workplace& place, Time from, Time to) {
  return m_cache.value<bool>("SELECT 1 FROM writes WHERE tree = ? AND time BETWEEN ? AND ?", tree_id(place),
                             from, to);
}

// Calls whose host is not known may have run on any.
std::vector<Write> WriteLog::between(const Workplace& place, Time from, Time to) {
  auto rows = m_cache.query(
      "SELECT time, call, session, path, cwd, branch, observed, span FROM writes WHERE tree = ? AND "
      "time BETWEEN ? AND ? AND coalesce(host = ?, 1) ORDER BY time, call, path",
      tree_id(place), from, to, place.host);
  std::vector<Write> writes;
  for (Write w;
       rows.next(w.moment.time, w.moment.id, w.session, w.path, w.cwd, w.branch, w.observed, w.span);) {
    writes.push_back(w);
  }
  return writes;
}

Seq WriteLog::last_writer(const Workplace& place, const std::string& session, const std::string& path,
                          Time from, Time to) {
  return m_cache.value<Seq>("SELECT call FROM writes WHERE tree = ? AND time BETWEEN ? AND ? AND session = ? "
                            "AND path = ? ORDER BY time DESC, call DESC",
                            tree_id(place), from, to, session, path);
}

Strings WriteLog::sessions_writing_in(const std::string& folder) {
  // '0' is the character after '/'.
  return m_cache.column<std::string>(
      "SELECT DISTINCT session FROM writes WHERE path > ?1 || '/' AND path < ?1 || '0'", folder);
}

} // namespace cmdwake::commits
