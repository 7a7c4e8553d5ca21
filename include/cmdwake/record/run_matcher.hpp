#pragma once

#include "cmdwake/store/writer.hpp"

namespace cmdwake::record {

// Decides which stored run, if any, each Codex run in one saved file is: one whose events are the same
// as far as both go. Two runs can be alike to the byte, so a stored run stands for only one per file.
class RunMatcher {
public:
  // Takes the file's next event, and returns those whose run is now settled.
  std::vector<Event> add(Event event, store::Writer& writer);
  std::vector<Event> finish();

private:
  void start(const Event& first, store::Writer& writer);
  void settle(const Run* stored);
  void release(std::vector<Event>& ready);

  std::set<std::string> m_claimed;
  std::vector<Run> m_candidates; // alike so far, and at least as long
  std::optional<Run> m_start;    // the longest stored run that this one goes on from
  std::string m_new_id;
  Duration m_delay{}; // puts a new run's estimated times after the thread's earlier runs
  std::string m_id;   // once settled
  std::vector<Event> m_held;
};

} // namespace cmdwake::record
