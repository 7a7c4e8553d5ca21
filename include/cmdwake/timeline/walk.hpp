#pragma once

#include "cmdwake/timeline/timeline.hpp"

namespace cmdwake::timeline {

// Gives the listener the selected calls and the gaps among them. With a `detail`, also the commits just
// before and after each call.
void walk(Timeline& timeline, const Question& question, const Selection& selection,
          std::optional<commits::Detail> detail, Listener& listener);

} // namespace cmdwake::timeline
