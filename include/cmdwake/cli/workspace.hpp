#pragma once

#include "cmdwake/cli/command.hpp"
#include "cmdwake/config/config.hpp"
#include "cmdwake/render/terminal.hpp"
#include "cmdwake/store/store.hpp"

#include <unistd.h>

namespace cmdwake::cli {

// What most commands start from: the settings, the store's path, and stdout. Making one reports what is
// wrong with the settings, finishes an upgrade of the store or an erasure that was killed, and moves the
// spool into the journal if the store's lock is free.
struct Workspace {
  explicit Workspace(const Arguments& arguments);

  // For commands that make no sense without a store. Throws if there is none.
  void require_store() const;

  // For commands after which no answer may rest on what was worked out before. Says so if that fails.
  void remove_cache() const;

  Config config;
  std::string store_file;
  bool lacks_spooled_events = false;
  render::Terminal out{STDOUT_FILENO};
};

} // namespace cmdwake::cli
