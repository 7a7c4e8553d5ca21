#pragma once

#include "cmdwake/timeline/timeline.hpp"

#include <set>
#include <unordered_set>

namespace cmdwake::timeline {

// The events that another machine needs in order to answer questions about some calls: their own, their
// prompts and permissions, and the commits that they led to.
class ExportScope {
public:
  ExportScope(const store::CallFilter& filter, Timeline& timeline);

  bool includes(const store::JournalRow& row) const;
  std::size_t calls() const { return m_calls; }
  std::size_t sessions() const { return m_sessions.size(); }

private:
  void add(const Entry& entry);
  bool is_other_repository(const std::string& repo) const;
  bool tells_of_another_place(const Event& event) const;
  bool is_in_time(Time time) const { return time >= m_filter.since && time <= m_filter.until; }

  store::CallFilter m_filter;
  std::size_t m_calls = 0;
  Time m_first_call = k_latest;
  Time m_last_call = k_earliest;
  std::unordered_set<Seq> m_events; // of the calls, and their prompts
  std::set<std::string> m_sessions;
  std::set<std::string>
      m_whole_sessions; // those that the filter lets through themselves, and not only some calls
  std::set<std::string> m_repos;
  std::set<std::string> m_commits;
};

} // namespace cmdwake::timeline
