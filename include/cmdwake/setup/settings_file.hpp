#pragma once

#include "cmdwake/setup/agents.hpp"

namespace cmdwake::setup {

// An agent's settings file and what we would make of it. Everything that is not ours stays as it is,
// and in its order. Nothing is written until `save`.
class SettingsEdit {
public:
  // Both throw an Error for a file that does not parse, or whose "hooks" has an unknown shape.
  static SettingsEdit with_hooks(std::string path, const std::string& command,
                                 std::span<const HookEvent> events);
  static SettingsEdit without_hooks(std::string path);

  bool changes() const { return m_old != m_new; }
  // Nothing if the file is to be removed, because we made it and it is empty again.
  const std::optional<std::string>& text() const { return m_new; }

  // Returns the path of the backup, if one is kept.
  std::string save() const;

private:
  explicit SettingsEdit(std::string path);

  std::string m_path;
  std::optional<std::string> m_old;
  std::optional<std::string> m_new;
  enum class Backup { write, keep, remove } m_backup = Backup::write;
};

// The words of our first command in a settings file; empty if it has none.
Strings installed_command(const std::string& path);

// Settings that hold our hooks alone.
std::string hooks_snippet(const std::string& command, std::span<const HookEvent> events);

} // namespace cmdwake::setup
