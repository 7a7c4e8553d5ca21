#pragma once

#include "cmdwake/util/time.hpp"

namespace cmdwake {

// What a time typed by a person covers: a whole day for a date, a single instant otherwise.
struct TimeSpan {
  Time first;
  Time last;
};

// Reads `2h`, `2 hours ago`, `today`, `14:30`, `6 Oct 2026`, RFC 3339 and the like. Throws an Error
// that lists the spellings for anything else.
TimeSpan parse_time_spec(std::string_view text, Time now);

} // namespace cmdwake
