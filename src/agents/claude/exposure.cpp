#include "../common/version.hpp"
#include "claude.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"
#include "formats.hpp"

#include <fnmatch.h>

#include <array>

namespace cmdwake::agents::claude {
namespace {

using Status = Check::Status;

constexpr std::array k_install_forms{"pip install",
                                     "pip3 install",
                                     "python -m pip install",
                                     "python3 -m pip install",
                                     "uv add",
                                     "uv pip install",
                                     "uvx",
                                     "pipx install",
                                     "poetry add",
                                     "npm install",
                                     "npm i",
                                     "npx",
                                     "pnpm add",
                                     "yarn add",
                                     "bun add",
                                     "cargo add",
                                     "cargo install",
                                     "go get",
                                     "gem install"};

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

Check install_rules(const Layers& layers) {
  auto rules = layers.all({"permissions", "ask"});
  append(rules, layers.all({"permissions", "deny"}));
  Strings missed;
  std::ranges::copy_if(k_install_forms, std::back_inserter(missed), [&](const char* form) {
    return std::ranges::none_of(
        rules, [&](const std::string& rule) { return covers(rule, format("{} example", form)); });
  });
  if (missed.empty()) {
    return {Status::ok,
            "ask or deny rules cover the usual install forms, though not `sh -c` or `pip -q install`"};
  }
  return {Status::warning, "no ask rule covers: " + join(missed, ", "),
          format("add rules such as \"Bash({} *)\" to permissions.ask; `cmdwake install --guard` checks "
                 "names in any spelling",
                 missed[0])};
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
    std::string remedy = "set sandbox.enabled to true";
    if (const auto* layer = layers.setting({"sandbox", "enabled"})) {
      remedy += " in " + layer->name();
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
  if (const auto may_leave = layers.value({"sandbox", "allowUnsandboxedCommands"});
      !may_leave || may_leave.is_true()) {
    checks.push_back({Status::note, "a command may ask to leave the sandbox",
                      "set sandbox.allowUnsandboxedCommands to false"});
  }
  return checks;
}

[[maybe_unused]] Check sandbox_programs() {
  Strings missing;
  if (find_program("bwrap").empty()) {
    missing.emplace_back("bubblewrap");
  }
  if (find_program("socat").empty()) {
    missing.emplace_back("socat");
  }
  if (missing.empty()) {
    return {Status::ok, "bubblewrap and socat, which the sandbox needs, are installed"};
  }
  const auto names = join(missing, " and ");
  return {Status::warning,
          format("the sandbox cannot start without {}, and commands then run unconfined", names),
          format("install {}, and set sandbox.failIfUnavailable to true", names)};
}

// The three ways to hide a path from commands in the sandbox.
Strings hidden_paths(const Layers& layers) {
  auto hidden = layers.all({"sandbox", "filesystem", "denyRead"});
  for (const auto& rule : rule_layers(layers).all({"permissions", "deny"})) {
    if (starts_with_any(rule, {"Read(~", "Read(//"})) { // the others are relative to the settings file
      hidden.emplace_back(between(rule, "(", ")"));
    }
  }
  for (const auto& layer : layers.files) {
    for (const auto entry : layer.root()["sandbox"]["credentials"]["files"].items()) {
      if (entry["mode"].text() == "deny") {
        hidden.emplace_back(entry["path"].text());
      }
    }
  }
  return hidden;
}

// Opening ~/.ssh/config or known_hosts again gives no key away.
bool opens_keys_again(const Layers& layers, const std::string& keys) {
  return std::ranges::any_of(
      layers.all({"sandbox", "filesystem", "allowRead"}), [&](const std::string& entry) {
        const auto named = folder_named_by(entry);
        return named == keys || (named.starts_with(keys + "/id_") && !named.ends_with(".pub"));
      });
}

Check ssh_keys_in_sandbox(const Layers& layers) {
  constexpr Version k_first_to_hide_keys{2, 1, 341};
  constexpr auto k_readable = "commands can read ~/.ssh, even in the sandbox";
  constexpr auto k_hide = "add \"~/.ssh\" to sandbox.filesystem.denyRead";
  const auto keys = resolve_path(home_folder(), ".ssh");
  const auto own = layers.without_projects();
  if (opens_keys_again(own, keys)) {
    return {Status::warning, k_readable, "remove it from sandbox.filesystem.allowRead"};
  }
  if (any_holds(hidden_paths(layers), keys) && !opens_keys_again(layers, keys)) {
    return {Status::ok, "~/.ssh is in the paths that your settings hide from commands"};
  }
  if (own.value({"sandbox", "credentials", "preset"}).text() == "none") {
    return {Status::warning, k_readable, "remove sandbox.credentials.preset"};
  }
  const auto client = version_of(k_id);
  if (!client) {
    return {Status::warning,
            "before 2.1.341 the sandbox lets commands read ~/.ssh, and no `claude` on PATH tells its version",
            k_hide};
  }
  if (*client < k_first_to_hide_keys) {
    return {Status::warning, k_readable, format("upgrade Claude Code to 2.1.341, or {}", k_hide)};
  }
  return {Status::ok, "the sandbox hides the keys in ~/.ssh"};
}

} // namespace

Checks exposure_of(const Layers& layers) {
  Checks checks{permission_mode(layers)};
  if (const auto lack = lack_of_sandbox(layers)) {
    checks.push_back(*lack);
    checks.push_back({Status::warning, "commands can read ~/.ssh", "only the sandbox can hide it"});
  } else {
    append(checks, sandbox_and_its_holes(layers));
    checks.push_back(ssh_keys_in_sandbox(layers));
  }
#ifdef __linux__
  checks.push_back(sandbox_programs());
#endif
  checks.push_back(install_rules(rule_layers(layers)));
  return checks;
}

} // namespace cmdwake::agents::claude
