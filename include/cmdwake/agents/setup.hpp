#pragma once

#include "cmdwake/agents/check.hpp"
#include "cmdwake/agents/file_edit.hpp"
#include "cmdwake/util/text.hpp"
#include "cmdwake/util/time.hpp"

namespace cmdwake::agents {

// Whose settings get the hooks.
enum class Scope { user, project };

// What an agent's settings say, for `cmdwake doctor`.
struct Examination {
  bool has_settings = false; // other than what `install` wrote
  bool installed = false;
  Checks recording; // would the hooks run, and write to the store?
  Checks exposure;  // how far could the agent reach?

  // Which sessions the store should have.
  Time changed = k_earliest;     // those begun since the settings last changed
  Strings only_within;           // and in these folders, if only projects have the hooks
  bool writes_elsewhere = false; // none, because the hooks use another store
};

// How an agent is made to call `cmdwake hook`. In each method, `command` is that command line.
class Setup {
public:
  struct Files {
    std::string_view agent;
    std::string (*user_folder)();
    std::string_view user;         // within that folder
    std::string (*project_root)(); // the folder whose project hooks the agent runs when it is started here
    std::string_view project;      // within that
    std::string_view managed;      // an administrator's
  };

  explicit Setup(const Files& its_files) : files(its_files) {}
  virtual ~Setup() = default;

  std::string file(Scope scope) const;
  // The words of our command in that file; empty if it has none.
  Strings installed_command(Scope scope) const;

  // Both throw an Error for a file that they cannot make sense of.
  virtual FileEdit install(Scope scope, const std::string& command) const = 0;
  virtual FileEdit uninstall(Scope scope) const = 0;
  // What the user still has to do; empty if nothing.
  virtual std::string step_after_install(Scope /*scope*/) const { return {}; }

  // What an administrator merges into the managed file.
  virtual std::string managed_snippet(const std::string& command) const = 0;
  // What the administrator still has to do; empty if nothing.
  virtual std::string step_after_managed_install() const { return {}; }

  virtual Examination examine(const std::string& store) const = 0;

  // The changes to the user's own settings that mend warnings about its reach. None of them loosens anything.
  // Throws an Error for a file that it cannot make sense of.
  virtual std::vector<FileEdit> safer_settings() const { return {}; }
  // The full paths that its sandbox hid from a command at that time, going by the user's settings that are
  // older.
  virtual Strings hidden_in_sandbox_at(Time /*time*/) const { return {}; }

  const Files files;

protected:
  // The words of our command in a file's text; empty if it has none. By default a file with a comment does
  // not parse, for us as for most clients.
  virtual Strings command_in(std::string_view text) const;
};

// The options of our command that protect the user, and so outlast another `install`.
struct HookOptions {
  // Nothing if the command does not say, which to the hook means off, and to `install` on.
  std::optional<bool> guard;
  std::optional<bool> notify;
  std::string mirror;

  static HookOptions of(const Strings& words);
  // ", with the guard" and the like; empty if there are none.
  std::string described() const;
};

} // namespace cmdwake::agents
