#include "../common/file_setup.hpp"
#include "../common/settings_setup.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "copilot.hpp"

namespace cmdwake::agents::copilot {
namespace {

using Status = Check::Status;

constexpr std::string_view k_managed = "/etc/github-copilot/policy.d/cmdwake.json";
// In this spelling the payloads name their event.
constexpr std::string_view k_hook_events =
    "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop SessionEnd";

// It reads a project's settings for Claude Code too, but not the user's.
Strings settings_files() {
  Strings paths{folder() + "/settings.json", folder() + "/config.json"};
  const auto project = project_here();
  for (const auto* place : {".github/copilot", ".claude"}) {
    for (const auto* name : {"settings.json", "settings.local.json"}) {
      if (project != home_folder()) {
        paths.push_back(format("{}/{}/{}", project, place, name));
      }
    }
  }
  return paths;
}

class CopilotSetup : public OwnFileSetup {
public:
  CopilotSetup()
      : OwnFileSetup(
            {k_id, folder, "hooks/cmdwake.json", project_here, ".github/hooks/cmdwake.json", k_managed}) {}

  std::string step_after_install(Scope scope) const override {
    return scope == Scope::project ? "Copilot CLI runs a project's hooks only once you trust its folder."
                                   : "";
  }

private:
  std::string what_it_installs() const override { return counted(split(k_hook_events, ' ').size(), "hook"); }

  std::string managed_snippet(const std::string& command) const override {
    Strings lists;
    for (const auto event : split(k_hook_events, ' ')) {
      lists.push_back(format(R"(    "{}": [{{"type": "command", "bash": {}, "timeoutSec": 10}}])", event,
                             json_string(never_failing(command))));
    }
    return format("{{\n  \"version\": 1,\n  \"hooks\": {{\n{}\n  }}\n}}\n", join(lists, ",\n"));
  }

  void check_file(const SavedFile& file, Checks& checks) const override {
    check_events(file, k_hook_events, checks);
    check_cannot_fail(file, "PreToolUse", checks);
    if (read_settings(file.path).root()["disableAllHooks"].is_true()) {
      checks.push_back({Status::broken, "disableAllHooks in that file switches them off", install_again()});
    }
  }

  void check_switches(Checks& checks) const override {
    if (has_managed_hooks()) { // no setting stops those
      return;
    }
    for (const auto& path : settings_files()) {
      if (read_settings(path).root()["disableAllHooks"].is_true()) {
        checks.push_back(switched_off_by("disableAllHooks", abbreviate_home(path)));
      }
    }
    if (installed_command(Scope::user).empty()) {
      checks.push_back({Status::note, "a project's hooks run only if you trust its folder",
                        "trust it when Copilot CLI asks"});
    }
  }

  Checks exposure() const override {
    if (read_settings(folder() + "/settings.json").root()["sandbox"]["enabled"].is_true()) {
      return {{Status::ok, "its commands run in a sandbox"}};
    }
    return {{Status::warning, "no sandbox is set, so its commands run with all your rights",
             "start it with --sandbox"}};
  }
};

} // namespace

const Setup& setup() {
  static const CopilotSetup k_setup;
  return k_setup;
}

} // namespace cmdwake::agents::copilot
