#pragma once

#include "cmdwake/timeline/timeline.hpp"

namespace cmdwake::report {

// The calls that have the same gist, such as all runs of `go test`.
struct CommandGroup {
  std::string command;
  std::uint64_t calls = 0;
  std::uint64_t failed = 0;
  std::uint64_t sessions = 0;
  Seq newest = 0;
  std::string last_line;             // the commonest last line of the failures' output, numbers aside
  std::uint64_t last_line_calls = 0; // those that end with it
};

struct GroupList {
  std::vector<CommandGroup> groups; // the most frequent first
  std::size_t total = 0;            // with those that the limit left out
};

// The question's limit counts groups.
GroupList group_calls(timeline::Question question, timeline::Timeline& timeline);

} // namespace cmdwake::report
