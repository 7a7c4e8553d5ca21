#include "cmdwake/timeline/liveness.hpp"

namespace cmdwake::timeline {

namespace {

bool was_heard_lately(const Session& session, Time now) {
  return session.last > now - k_longest_silence && session.last < now + k_longest_silence;
}

} // namespace

bool is_live(const Session& session, Time now) {
  const bool turn_is_open = session.last_call > session.last_turn_end;
  return turn_is_open && !session.ended() && was_heard_lately(session, now);
}

std::optional<bool> is_running(const Call& call, store::Store& store) {
  if (call.outcome != Outcome::unknown || (call.ended && !call.background)) {
    return false;
  }
  if (call.background) { // it may outlast the session, or have ended unnoticed
    return std::nullopt;
  }
  const auto session = store.tables().session(call.session).value_or(Session{});
  if (session.ended()) {
    return false;
  }
  if (session.last_turn_end >= call.time) {
    return call.subagent.empty() ? std::optional{false} : std::nullopt; // a sub-agent may outlast the turn
  }
  if (!was_heard_lately(session, now())) {
    return std::nullopt;
  }
  return true;
}

} // namespace cmdwake::timeline
