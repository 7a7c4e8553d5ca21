#pragma once

#include "cmdwake/model/call.hpp"

namespace cmdwake::merge {

struct Recorded {
  Seq seq = 0;
  Event event;
};

// The one call that these events tell of. Apart from event numbers, the result does not depend on the
// order in which they arrived. Its tool is empty if they tell only how some call ended.
Call merge_call(const std::vector<Recorded>& recorded);

// Whether `event` would change what the others say, beyond being one more source of it.
bool adds_to(std::vector<Recorded> events, const Event& event);

std::optional<std::int64_t> turn_number(std::string_view turn);

} // namespace cmdwake::merge
