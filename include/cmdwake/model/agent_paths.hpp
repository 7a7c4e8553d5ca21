#pragma once

#include "cmdwake/util/text.hpp"

namespace cmdwake {

// Where the agents keep their own things. Each entry is the end of a path, from a slash on.
struct AgentPaths {
  Strings credentials;
  Strings settings;        // files that make the hooks run
  Strings managed_folders; // an administrator's: all in them is settings
  Strings log_folders;     // to delete one is to delete evidence
  Strings scratch;         // patterns, from the home folder on, of what an agent writes for itself
  Strings start_up; // other files, and folders with a slash at the end, that it loads or runs in each session
  Strings approvals; // those of these, in JSON, to which it adds each command that the person allows for good
  Strings rewritten; // those that it writes itself at any time, and which hooks therefore do not watch

  // Not paths: a program and the option that starts it without its checks, as in "tool -y".
  Strings unchecked_starts;
};

inline const AgentPaths k_no_agent_paths;

} // namespace cmdwake
