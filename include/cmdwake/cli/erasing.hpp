#pragma once

#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/record/recorder.hpp"

// What `prune` and `scrub` share.
namespace cmdwake::cli {

// Says what is about to happen, and asks unless --yes was given.
bool agreed(Workspace& workspace, const Arguments& arguments, const std::string& plan);

// Runs `erase` under the store's lock, rewrites the file, and names the copies that we cannot erase. `erase`
// returns the message to print once all of that has worked.
void erase_and_compact(Workspace& workspace, const std::function<std::string(store::Writer&)>& erase);

inline Option yes_option() {
  return {"--yes", "", "Go ahead without asking", "", false, "-y"};
}

// Throws if the text that an earlier command erased cannot be removed from the files.
void require_earlier_erasures_finished(const Workspace& workspace);

} // namespace cmdwake::cli
