#pragma once

#include "cmdwake/model/call.hpp"

namespace cmdwake {

// A call in short, as the place where something was first seen.
struct Occurrence {
  Seq call = 0;
  Time time;
  std::string action; // see action_of
  Outcome outcome = Outcome::unknown;
  std::string prompt;
  std::string task;
  std::string title; // of the task
  std::string commit;
  std::string commit_subject; // only for a flagged call
  bool commit_estimated = false;
  bool in_repo = false;
  std::uint64_t times = 0;
};

// A call in one line: its command, or its tool and what that was given. Paths within `root` are given from
// there.
std::string action_of(const Call& call, std::string_view root);

} // namespace cmdwake
