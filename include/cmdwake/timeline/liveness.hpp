#pragma once

#include "cmdwake/model/call.hpp"
#include "cmdwake/model/session.hpp"
#include "cmdwake/store/store.hpp"

namespace cmdwake::timeline {

// Tells work that is going on from work whose end was not recorded. No agent says that it is still there, so
// a session counts as live while its turn is open and it has been heard from lately.

inline constexpr Duration k_longest_silence = 1h;

bool is_live(const Session& session, Time now);

// Whether the call has started, and not ended, in a live session. Nothing if that cannot be told.
std::optional<bool> is_running(const Call& call, store::Store& store);

} // namespace cmdwake::timeline
