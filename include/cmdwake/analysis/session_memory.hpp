#pragma once

#include "cmdwake/rules/assess.hpp"

#include <deque>
#include <map>

namespace cmdwake::analysis {

// What a session's calls so far have left behind for the judging of its next one.
class SessionMemory {
public:
  // For each call, in order. Drops from the legacy what makes no difference.
  void note(const Moment& moment, rules::Legacy& legacy);

  // The last one that it learned; empty if none.
  const std::string& secret() const { return m_secret; }
  std::optional<rules::Download> download_at(const std::string& path) const;
  // The root of a work tree that it added, and that holds the path; empty if there is none.
  std::string work_tree_around(std::string_view path) const;
  // The last few, newest first, if they were only a little earlier.
  std::vector<rules::WebRead> web_reads_before(Time time) const;

private:
  struct TimedRead {
    rules::WebRead read;
    Time time;
    std::size_t calls_before = 0;
  };

  std::size_t m_calls = 0;
  std::string m_secret;
  std::map<std::string, rules::Download> m_downloads; // by path
  Strings m_work_trees;
  std::deque<TimedRead> m_web_reads; // newest first
};

} // namespace cmdwake::analysis
