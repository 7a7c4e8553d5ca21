#pragma once

#include "cmdwake/model/commit.hpp"
#include "cmdwake/review/reach.hpp"
#include "cmdwake/store/store.hpp"

#include <map>
#include <unordered_map>

namespace cmdwake::timeline {

// The paths on its own machine that a call names.
std::vector<review::PathUse> paths_used_by(const Call& call);

// A file that a call wrote or deleted, as far as the call says.
struct Write {
  Seq call = 0;
  Time time;
  std::string session;
  std::string path; // absolute if the folder is known, and with forward slashes
  std::string cwd;
  std::string branch;
};

std::vector<Write> writes_of(const Call& call);

// If the write is to this file of a repository, the root of the work tree that it was in. Calls may come from
// any clone on any machine, so this goes by the path's text.
std::optional<std::string_view> work_tree_of(const Write& write, std::string_view file);

// The writes in one workplace, read from the store an hour at a time.
class WriteLog {
public:
  WriteLog(store::Tables tables, Workplace place) : m_tables(tables), m_place(std::move(place)) {}

  // Those that may be to this file of the repository.
  std::vector<Write> to_file(std::string_view file, Time from, Time to);
  bool has_any(Time from, Time to);

private:
  using Hour = std::chrono::sys_time<std::chrono::hours>;
  using ByName = std::multimap<std::string, Write, std::less<>>;

  const ByName& in(Hour hour);

  store::Tables m_tables;
  Workplace m_place;
  std::map<Hour, ByName> m_hours;
};

} // namespace cmdwake::timeline
