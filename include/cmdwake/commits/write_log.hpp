#pragma once

#include "cmdwake/commits/claims.hpp"
#include "cmdwake/store/database.hpp"

namespace cmdwake::commits {

// What `analysis` tells the cache about calls, for their workplaces to be linked by.
class WriteLog {
public:
  explicit WriteLog(store::Database& cache) : m_cache(cache) {}

  void add(const Workplace& place, const Write& write);
  void remove(const std::string& repo, const std::string& session, const Moment& from);
  // Something has changed in the repository at this time, so that its links from there on may be wrong.
  void mark_stale(const std::string& repo, Time from);
  void mark_all_stale();

  bool has_any(const Workplace& place, Time from, Time to);
  // In order, from `from` up to and with `to`.
  std::vector<Write> between(const Workplace& place, Time from, Time to);
  // The session's last call in that time that wrote the file; 0 if there is none.
  Seq last_writer(const Workplace& place, const std::string& session, const std::string& path, Time from,
                  Time to);
  // Those that wrote under a folder.
  Strings sessions_writing_in(const std::string& folder);

private:
  store::Database& m_cache;
};

} // namespace cmdwake::commits
