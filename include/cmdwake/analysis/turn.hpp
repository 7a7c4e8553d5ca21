#pragma once

#include "cmdwake/rules/assess.hpp"
#include "cmdwake/store/store.hpp"

namespace cmdwake::analysis {

// A high finding of the turn that has just ended.
struct Alarm {
  Call call;
  std::string message;
  std::string_view reason; // its rule's
};

struct TurnFindings {
  std::vector<Alarm> alarms; // oldest first
  std::size_t unread = 0;    // the calls for which there was no time
};

// Judges a session's calls from that time on, for a hook that the agent is waiting for. So its work does not
// grow with the store: it leaves the cache alone, which may be missing, out of date or locked, and remembers
// only so many earlier calls. Of the calls that have the same finding, only the first that got furthest
// counts.
TurnFindings findings_of_turn(const std::string& session, Time since, store::Store& store,
                              const Config& config, const Deadline& deadline);

} // namespace cmdwake::analysis
