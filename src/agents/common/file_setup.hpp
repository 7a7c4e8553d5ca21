#pragma once

#include "cmdwake/agents/setup.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "handlers.hpp"
#include "hook_settings.hpp"

namespace cmdwake::agents {

// A set-up that consists of one file for each scope.
class FileSetup : public Setup {
public:
  using Setup::Setup;
  Examination examine(const std::string& store) const override;

protected:
  // Adds what is wrong with a file that has our command.
  virtual void check_file(const SavedFile& file, Checks& checks) const = 0;
  // Adds what would keep the hooks from running.
  virtual void check_switches(Checks& /*checks*/) const {}
  virtual Checks exposure() const = 0;

  // The remedy for most faults.
  std::string install_again() const;
  bool has_managed_hooks() const;
  // Warns if one of these space-separated events lacks our hook.
  void check_events(const SavedFile& file, std::string_view events, Checks& checks) const;
  // Warns if our hook for this event lacks what `never_failing` adds.
  void check_cannot_fail(const SavedFile& file, std::string_view event, Checks& checks) const;
};

// The file is all ours, so nothing has to be merged.
class OwnFileSetup : public FileSetup {
public:
  using FileSetup::FileSetup;
  FileEdit install(Scope scope, const std::string& command) const override;
  FileEdit uninstall(Scope scope) const override;

protected:
  // Such as "7 hooks". The file's text is the `managed_snippet`.
  virtual std::string what_it_installs() const = 0;
};

// The file is src/agents/AGENT/plugin.js, after the part that all plug-ins share.
class PluginSetup : public OwnFileSetup {
public:
  using OwnFileSetup::OwnFileSetup;

protected:
  std::string managed_snippet(const std::string& command) const override;
  Strings command_in(std::string_view text) const override;
  void check_file(const SavedFile& file, Checks& checks) const override;
  std::string what_it_installs() const override { return "a plug-in"; }
};

// What a plug-in reads as the guard's reply.
std::string plugin_objection(std::string_view doubt);

// The file is the agent's, and may have comments. Its "hooks" has a list of entries for each event.
class SharedFileSetup : public FileSetup {
public:
  using FileSetup::FileSetup;
  FileEdit install(Scope scope, const std::string& command) const override;
  FileEdit uninstall(Scope scope) const override;

protected:
  virtual std::string_view events() const = 0; // space-separated
  virtual std::string entry_for(const std::string& command) const = 0;
  // What a new file starts from.
  virtual std::string_view empty_file() const { return "{}\n"; }

  std::string managed_snippet(const std::string& command) const override;
  Strings command_in(std::string_view text) const override;
  void check_file(const SavedFile& file, Checks& checks) const override;

private:
  FileEdit with_our_hooks(SavedFile file, const std::string& command) const;
};

// A settings file that may have comments. The root is absent if there is none, or if it does not parse.
JsonDocument read_settings(const std::string& path);

} // namespace cmdwake::agents
