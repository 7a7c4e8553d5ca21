#pragma once

#include "cmdwake/util/text.hpp"
#include "cmdwake/util/time.hpp"

namespace cmdwake::git {

struct Answer {
  bool succeeded = false;
  std::string output;  // empty unless it succeeded
  std::string failure; // the reason, in git's own words if it ran; empty if it gave none
};

// Runs git in a work tree. The repository's settings are the agent's to write, so every way in which they
// could start another program is switched off. The settings named in `blanked` get empty values too.
Answer run_git(const std::string& root, const Strings& arguments, std::string input = {},
               const Strings& blanked = {}, Duration timeout = 1min);

} // namespace cmdwake::git
