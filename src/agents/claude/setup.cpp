#include "../common/settings_setup.hpp"
#include "../common/version.hpp"
#include "claude.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "exposure.hpp"
#include "formats.hpp"
#include "validation.hpp"

namespace cmdwake::agents::claude {
namespace {

#ifdef __APPLE__
constexpr std::string_view k_managed = "/Library/Application Support/ClaudeCode/managed-settings.json";
#else
constexpr std::string_view k_managed = "/etc/claude-code/managed-settings.json";
#endif

// Drop-in files override the main one, and those late in the alphabet override the earlier ones. In all of
// them the client skips only the value that is wrong.
void add_managed_layers(Layers& layers) {
  auto drop_ins = entries_of(format("{}/managed-settings.d", parent_of(k_managed)));
  std::ranges::reverse(drop_ins);
  for (const auto& path : drop_ins) {
    if (path.ends_with(".json") && !base_name(path).starts_with('.')) {
      layers.add({.path = path, .managed = true});
    }
  }
  layers.add({.path = std::string{k_managed}, .managed = true});
}

// The file that switches off the hooks of users and projects; null if none does.
const Layer* disabling_layer(const Layers& layers) {
  // A project cannot switch on what the user has switched off.
  bool a_project_allows = false;
  for (const auto& layer : layers.files) {
    const auto value = layer.root()["disableAllHooks"];
    if (!value.is_boolean() || (layer.of_project && a_project_allows)) {
      continue;
    }
    if (value.is_true()) {
      return &layer;
    }
    if (!layer.of_project) {
      break;
    }
    a_project_allows = true;
  }
  return nullptr;
}

// The managed setting that lets only an administrator's hooks run; empty if there is none.
std::string_view lock_on_hooks(const Layers& managed) {
  constexpr std::string_view k_strict = "strictPluginOnlyCustomization";
  if (managed.value({"allowManagedHooksOnly"}).is_true()) {
    return "allowManagedHooksOnly";
  }
  if (managed.value({k_strict}).is_true() || std::ranges::count(managed.all({k_strict}), "hooks") != 0) {
    return k_strict;
  }
  return {};
}

// The variables behind --bare and --safe-mode.
void check_mode_variables(const Layers& layers, Checks& checks) {
  const auto own = layers.without_projects();
  for (const auto* name : {"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"}) {
    auto value = environment(name);
    std::string place = "your environment";
    if (const auto* layer = own.setting({"env", name})) {
      value = replace_all(own.value({"env", name}).dump(), "\"", "");
      place = layer->name();
    }
    if (listed(lower(value), "1 true yes on")) {
      checks.push_back({Check::Status::broken, format("{} in {} switches the hooks off", name, place),
                        "remove that variable"});
    }
  }
}

class ClaudeSetup : public SettingsSetup {
public:
  ClaudeSetup()
      : SettingsSetup({k_id, folder, "settings.json", current_folder, ".claude/settings.json", k_managed}) {}

  std::string step_after_install(Scope scope) const override {
    if (scope == Scope::user) {
      return {};
    }
    return format("Claude Code reads that file only when it is started in {}, and not in a subfolder.",
                  abbreviate_home(current_folder()));
  }

  std::vector<FileEdit> safer_settings() const override {
    return {made_safer(SavedFile::read(file(Scope::user)), layers().without_projects())};
  }

  Strings hidden_in_sandbox_at(Time time) const override {
    return hidden_in_sandbox(layers().without_projects().unchanged_since(time));
  }

private:
  // Before 2.1.101 the client drops a whole settings file, deny rules and all, over an event that it does not
  // know. So the newer events go only into the user's own file, and only if the user's client is known to be
  // newer.
  std::vector<HookEvent> events(std::optional<Scope> scope) const override {
    constexpr int k_usual = 10;
    constexpr int k_at_exit = 3;
    std::vector<HookEvent> events{{"SessionStart", k_usual}, {"UserPromptSubmit", k_usual},
                                  {"PreToolUse", k_usual},   {"PostToolUse", k_usual},
                                  {"Stop", k_usual},         {"SubagentStop", k_usual},
                                  {"SessionEnd", k_at_exit}};
    constexpr Version k_first_with_failures{2, 0, 56};
    auto client = k_first_with_failures; // assumed when the version is not known
    if (scope) {
      client = version_of(k_id).value_or(client);
    }
    if (client >= k_first_with_failures) {
      events.insert(events.end(), {{"PostToolUseFailure", k_usual}, {"PermissionRequest", k_usual}});
    }
    if (scope == Scope::user && client >= Version{2, 1, 101}) {
      events.insert(events.end(), {{"PermissionDenied", k_usual},
                                   {"PreSkillShellCommand", k_usual},
                                   {"Interrupt", k_at_exit},
                                   {"StopFailure", k_usual},
                                   {"ConfigChange", k_usual}});
    }
    return events;
  }

  // Of a project it reads the settings in the folder where it is started, and besides those only the local
  // ones at the root of the main work tree.
  Layers layers() const override {
    const auto validate = [client = version_of(k_id)](std::string_view /*text*/, Json settings) {
      return fault_in_settings(settings, client);
    };
    Layers layers;
    add_managed_layers(layers);
    for (const auto& root : {main_work_tree(), current_folder()}) {
      layers.add({.path = resolve_path(root, ".claude/settings.local.json"), .of_project = true}, validate);
    }
    if (!settings_folder_in(current_folder()).empty()) {
      layers.add({.path = file(Scope::project), .of_project = true}, validate);
    }
    layers.add({.path = file(Scope::user)}, validate);

    if (const auto at_root = settings_folder_in(project_here()); !at_root.empty()) { // if not added above
      const auto path = at_root + "/settings.json";
      layers.add({.path = path,
                  .of_project = true,
                  .problem = format("Claude Code does not read {} when it is started in this subfolder",
                                    abbreviate_home(path)),
                  .remedy = format("start it in {}, or put what you need into your own settings",
                                   abbreviate_home(project_here()))});
    }
    return layers;
  }

  std::vector<SetVariable> hook_variables(const Layers& layers) const override {
    std::vector<SetVariable> variables;
    for (const auto& layer : layers.files) {
      for (const auto& [name, value] : layer.root()["env"].members()) {
        const bool client_ignores_it = layer.of_project && name == "XDG_DATA_HOME";
        if (!client_ignores_it) {
          variables.push_back({name, std::string{value.text()}, &layer});
        }
      }
    }
    return variables;
  }

  void check_switches(const Layers& layers, const std::vector<InstalledHook>& hooks,
                      Checks& checks) const override {
    const bool are_managed = any_is_managed(hooks);
    if (const auto* layer = disabling_layer(layers); layer != nullptr && (layer->managed || !are_managed)) {
      checks.push_back(switched_off_by("disableAllHooks", layer->name()));
    }
    if (are_managed) {
      return;
    }
    const auto managed = layers.managed_only();
    if (const auto lock = lock_on_hooks(managed); !lock.empty()) {
      checks.push_back({Check::Status::broken,
                        format("{} in {} switches your hooks off", lock, managed.setting({lock})->name()),
                        "give your administrator the output of `cmdwake install claude --print`"});
    }
    check_mode_variables(layers, checks);
  }

  Checks exposure(const Layers& layers) const override { return exposure_of(layers); }
};

} // namespace

const Setup& setup() {
  static const ClaudeSetup k_setup;
  return k_setup;
}

} // namespace cmdwake::agents::claude
