#pragma once

#include "cmdwake/model/event.hpp"
#include "cmdwake/record/look.hpp"
#include "cmdwake/shell/invocation.hpp"
#include "cmdwake/store/hook_notes.hpp"

namespace cmdwake::record {

// Finds out what a command changed. The hook before it looks at the files and leaves that in a note, and the
// hook after it looks again.
class Watcher {
public:
  Watcher(const std::string& store, bool is_on) : m_store(store), m_notes(store), m_is_on(is_on) {}

  // For each event that a hook reports as it happens. `line` is its command. Gives a call's end its changes.
  void note(Event& event, const shell::CommandLine& line);

private:
  std::optional<Look> look_at(const std::string& root) const;
  void look_before(const Event& start, const shell::CommandLine& line);
  void look_after(Event& end) const;
  void tidy_up(const Event& event) const;

  std::string m_store;
  store::HookNotes m_notes;
  bool m_is_on;
  bool m_has_looked_before = false;
};

} // namespace cmdwake::record
