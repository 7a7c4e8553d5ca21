#pragma once

#include "cmdwake/agents/file_edit.hpp"

#include <span>

namespace cmdwake::agents {

// What is particular to an agent's JSON settings file.
struct SettingsDialect {
  bool has_comments = false;
  std::string_view empty_file = "{}\n"; // what a new one starts from
};

// What goes into the list at hooks.EVENT.
struct HookEntry {
  std::string_view event;
  std::string json;
};

// Everything that is not ours stays as it is, and in its place. Both throw an Error for a file that does not
// parse, or whose "hooks" has an unknown shape.
FileEdit with_hooks(SavedFile file, std::span<const HookEntry> entries, const SettingsDialect& dialect = {});
FileEdit without_hooks(SavedFile file, const SettingsDialect& dialect = {});

} // namespace cmdwake::agents
