#pragma once

#include "cmdwake/model/event.hpp"

namespace cmdwake {

// One conversation with an agent, summed up from its events.
struct Session {
  std::string id;
  std::string agent;
  std::string host;
  std::string repo;
  std::string cwd;
  Time first = k_latest;
  Time last = k_earliest;
  Strings sources;                  // the names of the routes that reported it, sorted
  bool hooked_before_calls = false; // a PreToolUse hook is installed
  bool has_gaps = false;
  bool needs_pairing = false; // some of its calls lack an id that all routes share
  std::optional<Time> last_call;
  std::optional<Time> last_turn_end;
  // The sighting of the call that a hook last saw start, and its turn. An interrupt does not say which call
  // it stopped, so it is taken to be this one.
  std::optional<std::int64_t> running;
  std::optional<std::int64_t> running_turn;

  // The sightings of the last few calls that hooks saw start, oldest first. A request for permission has no
  // call id, so it is matched against these.
  std::vector<std::int64_t> recent_starts;

  std::optional<Time> last_activity; // when it was last started or resumed, got a prompt or began a call
  std::optional<Time> last_end;      // when the agent last said that it was over

  // Nothing if it goes on, was resumed since, was killed, or is of an agent that does not report an end.
  std::optional<Time> ended() const {
    if (last_end < last_activity) {
      return std::nullopt;
    }
    return last_end;
  }

  bool operator==(const Session&) const = default;
};

// That a session made calls somewhere during some span of time.
struct Presence {
  std::string session;
  bool observed = false; // a hook read HEAD at one of them
};

} // namespace cmdwake
