#pragma once

#include "cmdwake/agents/setup.hpp"
#include "handlers.hpp"
#include "hook_command.hpp"
#include "hook_settings.hpp"
#include "layers.hpp"

namespace cmdwake::agents {

// The folder whose project settings apply here: the work tree's root, or else this folder.
std::string project_here();
// In a linked work tree, the root of the repository's main work tree. Elsewhere, the same as `project_here`.
std::string main_work_tree();

struct HookEvent {
  std::string_view name;
  int timeout; // in seconds
};

// The set-up of an agent whose hooks are merged into a settings file.
class SettingsSetup : public Setup {
public:
  using Setup::Setup;
  FileEdit install(Scope scope, const std::string& command) const override;
  FileEdit uninstall(Scope scope) const override;
  std::string managed_snippet(const std::string& command) const override;
  Examination examine(const std::string& store) const override;

protected:
  struct InstalledHook {
    const Layer* layer;
    Handler handler;
  };

  // The events to subscribe to. With no scope, they are for an administrator's file.
  virtual std::vector<HookEvent> events(std::optional<Scope> scope) const = 0;
  virtual Layers layers() const = 0;
  // Adds what would keep these hooks from running.
  virtual void check_switches(const Layers& layers, const std::vector<InstalledHook>& hooks,
                              Checks& checks) const = 0;
  virtual Checks exposure(const Layers& layers) const = 0;
  virtual std::vector<SetVariable> hook_variables(const Layers& /*layers*/) const { return {}; }

  // The agent's settings folder within `folder`. Empty if that is the user's own, as in the home folder.
  std::string settings_folder_in(std::string_view folder) const;
  static bool any_is_managed(const std::vector<InstalledHook>& hooks);
  // The events without which a session is only partly recorded, and which none of these hooks is for.
  static Strings events_missing_from(const std::vector<InstalledHook>& hooks);

private:
  std::vector<HookEntry> entries_for(const std::string& command, std::optional<Scope> scope) const;
  void describe_hooks(const std::vector<InstalledHook>& hooks, Examination& found) const;
};

} // namespace cmdwake::agents
