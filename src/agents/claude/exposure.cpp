#include "exposure.hpp"

#include "../common/confinement.hpp"
#include "../common/version.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"
#include "formats.hpp"

#include <fnmatch.h>

namespace cmdwake::agents::claude {
namespace {

using Status = Check::Status;

bool covers(std::string_view rule, const std::string& command) {
  if (!rule.starts_with("Bash(") || !rule.ends_with(')')) {
    return rule == "Bash";
  }
  const auto pattern = replace_all(rule.substr(5, rule.size() - 6), ":*", " *");
  return fnmatch(pattern.c_str(), command.c_str(), 0) == 0;
}

// The files whose permission rules count.
Layers rule_layers(const Layers& layers) {
  auto managed = layers.managed_only();
  if (managed.value({"allowManagedPermissionRulesOnly"}).is_true()) {
    return managed;
  }
  return layers;
}

Strings rules_that_hold_up(const Layers& layers) {
  auto rules = rule_layers(layers).all({"permissions", "ask"});
  append(rules, rule_layers(layers).all({"permissions", "deny"}));
  return rules;
}

Check install_rules(const Layers& layers) {
  const auto missed = unasked_install_forms(layers);
  if (missed.empty()) {
    return {Status::ok,
            "ask or deny rules cover the usual install forms, though not `sh -c` or `pip -q install`"};
  }
  return {Status::warning, "no ask rule covers " + ways_to_install(missed), k_run_fix};
}

Check permission_mode(const Layers& layers) {
  auto mode = layers.value({"permissions", "defaultMode"}).text();
  const bool bypass_is_disabled =
      layers.value({"permissions", "disableBypassPermissionsMode"}).text() == "disable";
  if (mode.empty() || (mode == "bypassPermissions" && bypass_is_disabled)) {
    mode = "default";
  }
  if (mode == "bypassPermissions") {
    return {Status::warning, "permission mode: bypassPermissions, so nothing is asked",
            "set permissions.defaultMode to \"default\""};
  }
  for (const auto& rule : rule_layers(layers).all({"permissions", "allow"})) {
    if (listed(rule, "Bash Bash(*) Bash(:*)")) {
      return {Status::warning,
              format("permission mode: {}, but the rule \"{}\" allows every command unasked", mode, rule),
              "narrow that rule in permissions.allow"};
    }
  }
  if (mode == "auto") {
    return {Status::note, "permission mode: auto, so a model decides what needs asking"};
  }
  return {Status::ok, format("permission mode: {}", mode)};
}

// The folder that a sandbox entry or a rule names, as in "~/.ssh/**". Empty for one within the project.
std::string folder_named_by(std::string_view entry) {
  if (entry.starts_with("/*")) {
    return "/";
  }
  const auto path = expand_home(before(entry, "/*"));
  if (!is_absolute(path)) {
    return {};
  }
  return resolve_path("/", path);
}

bool any_holds(const Strings& entries, const std::string& path) {
  return std::ranges::any_of(entries, [&](const std::string& entry) {
    const auto named = folder_named_by(entry);
    return !named.empty() && is_within(path, named);
  });
}

// A project cannot switch the file rules off, nor can the user once an administrator has set some.
bool skips_file_rules(const Layers& layers) {
  const auto managed = layers.managed_only();
  const bool is_pinned = managed.setting({"sandbox", "filesystem"}) != nullptr ||
                         managed.value({"sandbox", "credentials", "preset"}).text() == "standard";
  const auto deciding = is_pinned ? managed : layers.without_projects();
  return deciding.value({"sandbox", "filesystem", "disabled"}).is_true();
}

// Why commands can reach the user's files as if there were no sandbox; nothing if they cannot.
std::optional<Check> lack_of_sandbox(const Layers& layers) {
  if (!layers.value({"sandbox", "enabled"}).is_true()) {
    std::string remedy = k_run_fix;
    if (const auto* layer = layers.setting({"sandbox", "enabled"});
        layer != nullptr && (layer->managed || layer->of_project)) {
      remedy = "set sandbox.enabled to true in " + layer->name();
    }
    return Check{Status::warning, "sandbox: off, so commands can reach all that you can", remedy};
  }
  if (skips_file_rules(layers)) {
    return Check{Status::warning, "sandbox: only for the network, so commands can reach all of your files",
                 "remove sandbox.filesystem.disabled"};
  }
  if (std::ranges::count(layers.all({"sandbox", "excludedCommands"}), "*") != 0) {
    return Check{Status::warning,
                 "sandbox: every command is excluded from it, and can reach all that you can",
                 "remove \"*\" from sandbox.excludedCommands"};
  }
  return std::nullopt;
}

Checks sandbox_and_its_holes(const Layers& layers) {
  Checks checks;
  auto writable = layers.all({"sandbox", "filesystem", "allowWrite"});
  append(writable, layers.all({"sandbox", "filesystem", "allow"}));
  if (any_holds(writable, home_folder())) {
    checks.push_back({Status::warning, "sandbox: commands can write anywhere in your home folder",
                      "narrow sandbox.filesystem.allowWrite"});
  } else {
    checks.push_back({Status::ok, "sandbox: on"});
  }
  if (const auto excluded = layers.all({"sandbox", "excludedCommands"}); !excluded.empty()) {
    checks.push_back({Status::warning, "these commands run outside the sandbox: " + join(excluded, ", "),
                      "shorten sandbox.excludedCommands"});
  }
  const auto* allowing = layers.setting({"sandbox", "autoAllowBashIfSandboxed"});
  const bool project_allows =
      layers.value({"sandbox", "autoAllowBashIfSandboxed"}).is_true() && allowing->of_project;
  if (project_allows && !allowing->root()["sandbox"]["enabled"].is_true()) { // so it may not have been meant
    checks.push_back({Status::warning, "in this project, commands in the sandbox run unasked",
                      "remove sandbox.autoAllowBashIfSandboxed from " + allowing->name()});
  }
  if (!always_asks_before_leaving_sandbox(layers)) {
    checks.push_back(
        {Status::warning, "with bypassPermissions, a command can leave the sandbox unasked", k_run_fix});
  }
  return checks;
}

// The full path of all that an entry closes. Empty if it closes only some files there, as "~/.ssh/*.pem"
// does.
std::string path_closed_by(std::string_view entry) {
  const bool names_some = contains(entry.substr(0, entry.find_last_not_of("/*") + 1), '*');
  return names_some ? "" : folder_named_by(entry);
}

Strings denied_to_read_tool(const Layers& layers) {
  Strings denied;
  for (const auto& rule : rule_layers(layers).all({"permissions", "deny"})) {
    if (starts_with_any(rule, {"Read(~", "Read(//"})) { // the others are relative to the settings file
      add_unique(denied, path_closed_by(between(rule, "(", ")")));
    }
  }
  return denied;
}

// Opening ~/.ssh/config or known_hosts again gives no key away.
bool is_opened_again(const std::string& path, const Layers& layers) {
  return std::ranges::any_of(layers.all({"sandbox", "filesystem", "allowRead"}),
                             [&](const std::string& entry) {
                               const auto named = folder_named_by(entry);
                               const auto inside = is_within(named, path) ? base_name(named) : "";
                               return named == path || inside.starts_with("credentials") ||
                                      (inside.starts_with("id_") && !inside.ends_with(".pub"));
                             });
}

Strings hidden_by_default(const Layers& layers) {
  constexpr Version k_first_to_hide_keys{2, 1, 341};
  const bool is_off = layers.without_projects().value({"sandbox", "credentials", "preset"}).text() == "none";
  if (is_off || version_of(k_id) < k_first_to_hide_keys) {
    return {};
  }
  return {expand_home("~/.ssh"), expand_home("~/.aws"), expand_home("~/.gnupg")};
}

// The sandbox holds only commands, and a deny rule only the file tools unless there is a sandbox.
Checks credentials(const Layers& layers) {
  const bool has_sandbox = !lack_of_sandbox(layers) && !obstacle_to_sandbox();
  const auto to_commands =
      those_in_use(credentials_outside(has_sandbox ? hidden_in_sandbox(layers) : Strings{}));
  const auto to_read_tool = those_in_use(open_to_read_tool(layers));
  Checks checks;
  if (!to_commands.empty()) {
    std::string remedy = k_run_fix;
    if (!has_sandbox) {
      remedy = "only the sandbox can hide them";
    } else if (is_opened_again(expand_home(to_commands.front()), layers)) {
      remedy = format("remove {} from sandbox.filesystem.allowRead", to_commands.front());
    }
    checks.push_back({Status::warning, "commands can read " + join(to_commands, ", "), remedy});
  }
  if (!to_read_tool.empty()) {
    checks.push_back({Status::warning,
                      "the Read tool, which no sandbox holds, can read " + join(to_read_tool, ", "),
                      k_run_fix});
  }
  if (checks.empty()) {
    checks.push_back({Status::ok, "neither commands in the sandbox nor the Read tool can read " +
                                      join(those_in_use(credentials_outside({})), ", ")});
  }
  return checks;
}

} // namespace

std::optional<Check> obstacle_to_sandbox() {
#ifdef __linux__
  Strings missing;
  if (find_program("bwrap").empty()) {
    missing.emplace_back("bubblewrap");
  }
  if (find_program("socat").empty()) {
    missing.emplace_back("socat");
  }
  if (const auto names = join(missing, " and "); !names.empty()) {
    return Check{Status::warning,
                 format("the sandbox cannot start without {}, and commands then run unconfined", names),
                 format("install {}, then {}", names, k_run_fix)};
  }
  if (const auto reason = why_bubblewrap_fails(); !reason.empty()) {
    return Check{Status::warning, "the sandbox cannot start here: " + reason,
                 "allow user namespaces for bubblewrap, or run the agent in a container of its own"};
  }
#endif
  return std::nullopt;
}

Strings hidden_in_sandbox(const Layers& layers) {
  if (skips_file_rules(layers)) {
    return {};
  }
  auto hidden = hidden_by_default(layers);
  append(hidden, denied_to_read_tool(layers));
  for (const auto& entry : layers.all({"sandbox", "filesystem", "denyRead"})) {
    add_unique(hidden, path_closed_by(entry));
  }
  for (const auto& layer : layers.files) {
    for (const auto entry : layer.root()["sandbox"]["credentials"]["files"].items()) {
      if (entry["mode"].text() == "deny") {
        add_unique(hidden, path_closed_by(entry["path"].text()));
      }
    }
  }
  // A folder around several of them may be closed, and one within it opened again.
  for (const auto& place : credentials_outside({})) {
    if (const auto path = expand_home(place); is_opened_again(path, layers)) {
      std::erase_if(hidden, [&](const std::string& closed) { return is_within(path, closed); });
    }
  }
  return hidden;
}

Strings open_to_read_tool(const Layers& layers) {
  return credentials_outside(denied_to_read_tool(layers));
}

Strings unasked_install_forms(const Layers& layers) {
  const auto rules = rules_that_hold_up(layers);
  Strings missed;
  std::ranges::copy_if(k_install_forms, std::back_inserter(missed), [&](const char* form) {
    return std::ranges::none_of(
        rules, [&](const std::string& rule) { return covers(rule, format("{} example", form)); });
  });
  return missed;
}

bool always_asks_before_leaving_sandbox(const Layers& layers) {
  const auto may_leave = layers.value({"sandbox", "allowUnsandboxedCommands"});
  const bool cannot_leave = may_leave && !may_leave.is_true();
  return cannot_leave || std::ranges::count(rules_that_hold_up(layers), k_rule_on_leaving_sandbox) != 0;
}

Checks exposure_of(const Layers& layers) {
  Checks checks{permission_mode(layers)};
  if (const auto lack = lack_of_sandbox(layers)) {
    checks.push_back(*lack);
  } else {
    append(checks, sandbox_and_its_holes(layers));
  }
  if (const auto obstacle = obstacle_to_sandbox()) {
    checks.push_back(*obstacle);
  }
  append(checks, credentials(layers));
  checks.push_back(install_rules(layers));
  return checks;
}

} // namespace cmdwake::agents::claude
