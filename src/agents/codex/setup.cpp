#include "../common/settings_setup.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"
#include "codex.hpp"
#include "exposure.hpp"
#include "formats.hpp"
#include "settings.hpp"

#include <algorithm>

namespace cmdwake::agents::codex {
namespace {

using Status = Check::Status;

std::string snake_case(std::string_view name) {
  std::string snake;
  for (const char c : name) {
    if (is_upper(c) && !snake.empty()) {
      snake += '_';
    }
    snake += to_lower(c);
  }
  return snake;
}

// The digest that Codex takes of a hook, with its defaults filled in.
std::string digest_of(const Handler& handler) {
  const auto event = snake_case(handler.event);
  const int default_timeout = listed(event, "session_end interrupt") ? 1 : 600;
  JsonWriter filled;
  filled.add("async", false).add("timeout", default_timeout);
  for (const auto& [key, value] : handler.json.members()) {
    filled.add_raw(key, value.dump()); // of two members with one name, the last counts
  }
  JsonWriter identity;
  identity.add("event_name", event).add_raw("hooks", format("[{}]", filled.finish()));
  if (handler.group["matcher"]) {
    identity.add("matcher", handler.group["matcher"].text());
  }
  return "sha256:" + to_hex(sha256({JsonDocument{identity.finish()}.root().dump()}));
}

// Codex keeps the digest of each hook that the user has trusted, under the hook's file and position.
bool is_trusted(const Handler& handler, const std::string& file, const Layers& layers) {
  return std::ranges::any_of(Strings{file, real_path(file)}, [&](const std::string& path) {
    const auto position =
        format("{}:{}:{}:{}", path, snake_case(handler.event), handler.group_index, handler.index);
    const auto state = layers.value({"hooks", "state", position});
    const bool switched_off = state["enabled"] && !state["enabled"].is_true();
    return state["trusted_hash"].text() == digest_of(handler) && !switched_off;
  });
}

// The file that switches all hooks off, even an administrator's; null if none does.
const Layer* layer_without_hooks_feature(const Layers& layers) {
  for (const auto& layer : layers.files) {
    if (const auto feature =
            layer.root()["features"].any({"hooks", "codex_hooks"})) { // its name, and an older one
      return feature.is_true() ? nullptr : &layer;
    }
  }
  return nullptr;
}

// An administrator's hooks need no trust, but that does not make them mandatory.
Check check_pinning(Json requirements) {
  if (requirements["features"]["hooks"]) {
    return {Status::ok, format("the hooks are managed, and {} decides whether hooks run", k_requirements)};
  }
  return {Status::warning, "the hooks are managed, but a user or a trusted project can switch the hooks off",
          format("set `hooks = true` under `[features]` in {}", k_requirements)};
}

class CodexSetup : public SettingsSetup {
public:
  CodexSetup()
      : SettingsSetup({k_id, folder, "hooks.json", main_work_tree, ".codex/hooks.json", k_system_hooks}) {}

  std::string step_after_install(Scope scope) const override {
    std::string step = "Codex skips hooks, and says nothing, until you trust them: start `codex`, enter "
                       "/hooks, and trust the cmdwake ones.";
    if (scope == Scope::project) {
      step += " The project must be trusted too.";
    }
    return step;
  }

  std::string step_after_managed_install() const override {
    return format("Any user can switch these hooks off, unless {} has `hooks = true` under `[features]`.",
                  k_requirements);
  }

  FileEdit install(Scope scope, const std::string& command) const override {
    auto edit = SettingsSetup::install(scope, command);
    if (scope == Scope::project) { // or in a linked work tree it does not look for the main one's hooks
      edit.needs_folder = resolve_path(project_here(), ".codex");
    }
    return edit;
  }

  std::vector<FileEdit> safer_settings() const override { return made_safer(layers().without_projects()); }

  Strings hidden_in_sandbox_at(Time time) const override {
    return hidden_in_sandbox(layers().without_projects().unchanged_since(time));
  }

private:
  std::vector<HookEvent> events(std::optional<Scope> /*scope*/) const override {
    constexpr int k_usual = 10;
    constexpr int k_at_exit = 3; // the most that it allows there
    return {{"SessionStart", k_usual},
            {"UserPromptSubmit", k_usual},
            {"PreToolUse", k_usual},
            {"PostToolUse", k_usual},
            {"Stop", k_usual},
            {"SubagentStop", k_usual},
            {"SessionEnd", k_at_exit},
            {"Interrupt", k_at_exit},
            {"PermissionRequest", k_usual}};
  }

  Layers layers() const override { return layers_here(); }
  Checks exposure(const Layers& layers) const override { return exposure_of(layers); }

  void check_switches(const Layers& layers, const std::vector<InstalledHook>& hooks,
                      Checks& checks) const override {
    const auto requirements = requirements_in(layers);
    if (const auto* layer = layer_without_hooks_feature(layers)) {
      checks.push_back(switched_off_by("features.hooks = false", layer->name()));
    }
    if (any_is_managed(hooks)) {
      checks.push_back(check_pinning(requirements));
    } else if (requirements["allow_managed_hooks_only"].is_true()) {
      checks.push_back({Status::broken,
                        format("allow_managed_hooks_only in {} switches your hooks off", k_requirements),
                        "give your administrator the output of `cmdwake install codex --print`"});
    } else {
      checks.push_back(check_trust(layers.without_projects(), hooks));
    }
  }

  static Check check_trust(const Layers& own, const std::vector<InstalledHook>& hooks) {
    auto trusted = hooks;
    const auto untrusted = std::erase_if(
        trusted, [&](const InstalledHook& hook) { return !is_trusted(hook.handler, hook.layer->path, own); });
    if (untrusted == 0) {
      return {Status::ok, "the hooks are trusted"};
    }
    const bool others_suffice = events_missing_from(trusted).empty();
    return {others_suffice ? Status::warning : Status::broken,
            format("{} of {} are not trusted, so Codex skips them in silence", untrusted,
                   counted(hooks.size(), "hook")),
            "start `codex`, enter /hooks, and trust the cmdwake hooks"};
  }
};

} // namespace

const Setup& setup() {
  static const CodexSetup k_setup;
  return k_setup;
}

} // namespace cmdwake::agents::codex
