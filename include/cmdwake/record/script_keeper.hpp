#pragma once

#include "cmdwake/model/event.hpp"
#include "cmdwake/shell/invocation.hpp"
#include "cmdwake/store/hook_notes.hpp"

#include <unordered_map>
#include <unordered_set>

namespace cmdwake::record {

// Knows which scripts a session has written, so that text is stored only once one of them runs. A hook notes
// a hash of the path, and the hook of the run reads the file. For a saved log the texts wait in memory.
class ScriptKeeper {
public:
  explicit ScriptKeeper(const std::string& store) : m_notes(store) {}

  // To be given each event in order. It takes the texts of its `writings`. `by_command` is what its command
  // writes.
  void note(Event& event, const std::vector<Writing>& by_command);
  // Empty unless the session of the run has written the script.
  std::string excerpt_for(const Event& run, const shell::ScriptUse& use) const;

private:
  struct Written {
    std::string call;
    Time time;
    Writing writing;
  };

  void remember(const Event& event, Writing writing);
  std::string text_on_disk(const Event& run, const std::string& path) const;
  std::string text_in_log(const Event& run, const std::string& path) const;

  store::HookNotes m_notes;
  std::unordered_map<std::string, std::vector<Written>> m_written; // by session and path
  std::unordered_set<std::string> m_calls_without_effect;
  std::size_t m_bytes = 0;
};

// The file that it is about, as a full path if the event's folder is known.
std::string path_written_by(const Event& event, const Writing& writing);

// The start of a file that a call uses; empty if it cannot be read. The hook may read what the agent may not,
// so it follows no link out of the project.
std::string read_for_hook(const Event& call, const std::string& path, std::size_t limit);

} // namespace cmdwake::record
