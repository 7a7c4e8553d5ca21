#pragma once

#include "cmdwake/store/tables.hpp"

#include <map>
#include <set>

namespace cmdwake::analysis {

// What the reading of a call needs to know of work trees other than its own. Those come and go with no change
// to the call, so the cache notes which sessions were read with which.
class WorkTrees {
public:
  WorkTrees(store::Tables tables, store::Database& cache) : m_tables(tables), m_cache(cache) {}

  // Takes note of the work trees in which calls have run since, and gives the sessions that wrote in them
  // before.
  Strings add_new_roots();
  // Those that were read when their repository had other work trees than now.
  Strings outdated_sessions();

  // The work tree that holds a file which the call wrote, or else the call's own.
  std::string root_of_write(std::string_view path, const Call& call);
  // Another of the project's repository that holds the path; empty if there is none. For logs from other
  // machines, those are the folders in which its sessions started.
  std::string sibling_around(std::string_view path, const Call& call, const std::string& project);

private:
  // The innermost in which calls have run that holds the path; empty if there is none.
  std::string root_around(std::string_view path);
  const Strings& siblings_of(const std::string& project, bool elsewhere);

  store::Tables m_tables;
  store::Database& m_cache;

  std::optional<std::set<std::string, std::less<>>> m_roots;
  std::map<std::pair<std::string, bool>, Strings> m_siblings;
};

} // namespace cmdwake::analysis
