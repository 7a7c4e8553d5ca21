#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"
#include "layers.hpp"

#include <fnmatch.h>

#include <array>

namespace cmdwake::setup {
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
  const auto pattern = rule.starts_with("Bash(") && rule.ends_with(')')
                           ? replace_all(rule.substr(5, rule.size() - 6), ":*", " *")
                           : "";
  return rule == "Bash" || fnmatch(pattern.c_str(), command.c_str(), 0) == 0;
}

Check install_rules(const Layers& layers) {
  auto rules = layers.all({"permissions", "ask"});
  std::ranges::copy(layers.all({"permissions", "deny"}), std::back_inserter(rules));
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

std::vector<Check> claude_exposure(const Layers& layers) {
  std::vector<Check> checks;
  const auto mode = layers.value({"permissions", "defaultMode"}).text();
  checks.push_back(mode == "bypassPermissions"
                       ? Check{Status::warning, "permission mode: bypassPermissions, so nothing is asked",
                               "set permissions.defaultMode to \"default\""}
                       : Check{Status::ok, format("permission mode: {}", mode.empty() ? "default" : mode)});
  const bool sandboxed = layers.value({"sandbox", "enabled"}).is_true();
  checks.push_back(sandboxed ? Check{Status::ok, "sandbox: on"}
                             : Check{Status::warning, "sandbox: off, so commands can reach all that you can",
                                     "set sandbox.enabled to true"});
#ifdef __linux__
  Strings missing;
  add_unique(missing, find_program("bwrap").empty() ? "bubblewrap" : "");
  add_unique(missing, find_program("socat").empty() ? "socat" : "");
  checks.push_back(
      missing.empty()
          ? Check{Status::ok, "bubblewrap and socat, which the sandbox needs, are installed"}
          : Check{Status::warning,
                  format("the sandbox cannot start without {}, and commands then run unconfined",
                         join(missing, " and ")),
                  format("install {}, and set sandbox.failIfUnavailable to true", join(missing, " and "))});
#endif
  const bool keys_hidden =
      std::ranges::any_of(layers.all({"sandbox", "filesystem", "denyRead"}), [](const std::string& entry) {
        const auto folder = before(entry, "/*");
        return is_within(home_folder() + "/.ssh", folder.starts_with('~')
                                                      ? resolve_path(home_folder(), after(folder, "/"))
                                                      : resolve_path("/nowhere", folder));
      });
  checks.push_back(keys_hidden ? Check{Status::ok, "~/.ssh is in sandbox.filesystem.denyRead"}
                               : Check{Status::warning, "commands can read ~/.ssh, even in the sandbox",
                                       "add \"~/.ssh\" to sandbox.filesystem.denyRead"});
  checks.push_back(install_rules(layers));
  return checks;
}

std::vector<Check> codex_exposure(const Layers& layers) {
  const auto sandbox = layers.value({"sandbox_mode"}).text();
  const auto approval = layers.value({"approval_policy"}).text();
  const bool open = sandbox == "danger-full-access";
  const bool network = open || layers.value({"sandbox_workspace_write", "network_access"}).is_true();
  return {
      open
          ? Check{Status::warning, "sandbox mode: danger-full-access, so commands can reach all that you can",
                  "set sandbox_mode = \"workspace-write\" in config.toml"}
          : Check{Status::ok,
                  format("sandbox mode: {}",
                         sandbox.empty() ? "the default (read-only, or workspace-write in a trusted project)"
                                         : sandbox)},
      approval == "never"
          ? Check{Status::warning, "approval policy: never, so nothing is asked",
                  "set approval_policy = \"on-request\" in config.toml"}
          : Check{Status::ok,
                  format("approval policy: {}", approval.empty() ? "the default (on-request)" : approval)},
      network ? Check{Status::warning, "network_access: on, so commands can download and upload",
                      "use the sandbox, with sandbox_workspace_write.network_access = false"}
              : Check{Status::ok, "network_access: off"},
  };
}

} // namespace

std::vector<Check> exposure_of(const Agent& agent, const Layers& layers) {
  return agent.id == "claude" ? claude_exposure(layers) : codex_exposure(layers);
}

} // namespace cmdwake::setup
