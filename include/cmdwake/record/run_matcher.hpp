#pragma once

#include "cmdwake/store/writer.hpp"

namespace cmdwake::record {

// Decides which stored run, if any, each run in one saved file is: one whose events are the same
// as far as both go. Two runs can be alike to the byte, so a stored run stands for only one per file.
class RunMatcher {
public:
  // Whether `add` has anything to do with it.
  static bool has_run(const Event& event) { return !event.run.empty() && !event.copied; }
  // Takes the file's next event, and returns those whose run is now settled.
  std::vector<Event> add(Event event, store::Writer& writer);
  std::vector<Event> finish(store::Writer& writer);

private:
  void start(const Event& first, store::Writer& writer);
  std::string unused_id(const std::string& session, std::size_t stored_runs, store::Journal& journal) const;

  std::set<std::string> m_claimed; // by this file's earlier runs
  std::vector<Run> m_candidates;   // the thread's other stored runs
  std::string m_new_id;
  Duration m_delay{};        // puts a new run's estimated times after the thread's earlier runs
  std::vector<Event> m_held; // until the run's end, if there are candidates
};

} // namespace cmdwake::record
