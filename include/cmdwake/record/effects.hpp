#pragma once

#include "cmdwake/record/script_keeper.hpp"
#include "cmdwake/record/watcher.hpp"
#include "cmdwake/redact/redactor.hpp"

namespace cmdwake::record {

// Gives events what their calls did to files: changes, hashes of new lines, and the scripts that they ran.
class Effects {
public:
  Effects(const std::string& store, const Config& config)
      : m_scripts(store), m_watcher(store, config.watch_files) {}

  // To be given each event in order, before it is masked. A command is parsed only once on its way to the
  // journal, so this also returns what it says about secrets in its output.
  PrintedSecret add_to(Event& event, const redact::Redactor& redactor);

private:
  ScriptKeeper m_scripts;
  Watcher m_watcher;
};

} // namespace cmdwake::record
