#pragma once

#include "cmdwake/record/script_keeper.hpp"
#include "cmdwake/record/watcher.hpp"
#include "cmdwake/redact/redactor.hpp"

namespace cmdwake::record {

// Gives events what their calls did to files: changes, hashes of new lines, and what the rules need of the
// scripts and manifests that they used.
class Effects {
public:
  Effects(const std::string& store, const Config& config)
      : m_scripts(store), m_watcher(store, config.watch_files) {}

  // To be given each event in order, before it is masked. A command is parsed only once on its way to the
  // journal, so this also returns what it says about secrets in its output.
  PrintedSecret add_to(Event& event, const redact::Redactor& redactor);

  // Only the last of those. It leaves nothing for later events.
  void add_files_used(Event& event) const;

private:
  struct Command {
    shell::CommandLine line;
    PrintedSecret printed;
  };

  Command read_command(const Event& event) const;

  ScriptKeeper m_scripts;
  Watcher m_watcher;
};

} // namespace cmdwake::record
