#pragma once

#include "cmdwake/record/placer.hpp"
#include "cmdwake/record/recorder.hpp"
#include "cmdwake/sources/reader.hpp"

namespace cmdwake::record {

// Reads what is new in the agent's own file about a session, and stores what the hooks or the stream
// did not tell. Stops at the deadline; the next call goes on from there. Throws only if the store does.
void catch_up(const sources::SessionFile& file, Recorder& recorder, Placer& placer, const Deadline& deadline);

} // namespace cmdwake::record
