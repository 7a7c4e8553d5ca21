#include "exposure.hpp"

#include "../common/confinement.hpp"
#include "../common/version.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "codex.hpp"
#include "formats.hpp"
#include "settings.hpp"

namespace cmdwake::agents::codex {
namespace {

// Those that have the keys of config.toml.
Layers config_of(Layers layers) {
  std::erase_if(layers.files, [](const Layer& layer) { return layer.path == k_requirements; });
  return layers;
}

// Of the two ways, the one in the strongest file counts. In one file the profile does.
Confinement chosen_confinement(const Layers& config) {
  for (const auto& layer : config.files) {
    if (const auto profile = layer.root()["default_permissions"]) {
      return {std::string{profile.text()}, "default_permissions in " + layer.name(), true};
    }
    if (const auto mode = layer.root()["sandbox_mode"]) {
      return {std::string{mode.text()}, "sandbox_mode in " + layer.name()};
    }
  }
  if (trust_in(current_folder(), config).empty()) {
    return {"read-only", "the default outside your projects"};
  }
  return {"workspace-write", "the default in your projects"};
}

bool forbids(Json allowed, std::string_view value) {
  return allowed.is_array() && std::ranges::count(allowed.texts(), value) == 0;
}

// What a confinement other than full access lets commands do beyond the project.
struct Openings {
  std::string base; // the profile that it extends in the end, if it does
  Strings writable;
  Strings closed; // full paths that they cannot read either
  Strings named;  // the full paths that a profile has an entry for, which outranks those of the profile that
                  // it extends
  std::optional<bool> network;
};

void add_profile(std::string_view name, const Layers& config, Openings& openings) {
  for (const auto& layer : config.files) {
    const auto profile = layer.root()["permissions"][name];
    for (const auto& [path, access] : profile["filesystem"].members()) {
      if (access.text() == "write" || access["."].text() == "write") {
        openings.writable.push_back(replace_all(path, ":root", "/"));
      }
      const auto full_path = expand_home(path == ":root" ? "/" : path);
      if (listed(access.text(), "deny none") && is_absolute(full_path) &&
          std::ranges::count(openings.named, full_path) == 0) {
        openings.closed.push_back(resolve_path("/", full_path));
      }
      openings.named.push_back(full_path);
    }
    if (const auto enabled = profile["network"]["enabled"]; enabled && !openings.network) {
      openings.network = enabled.is_true();
    }
  }
}

Openings openings_of(const Confinement& confinement, const Layers& config) {
  Openings openings;
  if (confinement.is_profile) {
    Strings seen; // profiles may extend each other in a circle
    for (auto name = confinement.name; !name.empty() && std::ranges::count(seen, name) == 0;
         name = config.value({"permissions", name, "extends"}).text()) {
      seen.push_back(name);
      add_profile(name, config, openings);
    }
    if (seen.size() > 1) {
      openings.base = seen.back();
    }
  } else if (confinement.name == "workspace-write") {
    openings.writable = config.value({"sandbox_workspace_write", "writable_roots"}).texts();
    openings.network = config.value({"sandbox_workspace_write", "network_access"}).is_true();
  }
  return openings;
}

Check sandbox_mode(const Confinement& confinement, const Openings& openings) {
  const auto said = format("sandbox mode: {}{} ({})", confinement.mode(),
                           openings.base.empty() ? "" : ", on top of " + openings.base, confinement.origin);
  if (confinement.mode() == k_full_access) {
    return {Check::Status::warning, said + ", so commands can reach all that you can",
            format("set it to \"{}\"; in your own file, `cmdwake doctor --fix` does",
                   confinement.is_profile ? ":workspace" : "workspace-write")};
  }
  for (const auto& entry : openings.writable) {
    const auto path = expand_home(entry);
    if (is_absolute(path) && is_within(home_folder(), resolve_path("/", path))) {
      return {Check::Status::warning, format("{}, but commands can write anywhere in {}", said, entry),
              "name only the folders that they need"};
    }
  }
  return {Check::Status::ok, said};
}

Check approval_policy(const Layers& config, Json requirements) {
  const auto setting = config.value({"approval_policy"});
  if (setting.is_object()) {
    return {Check::Status::note, "approval policy: granular, so some kinds of request may not be put to you"};
  }
  auto policy = std::string{setting.text()};
  if (policy.empty()) {
    policy = "on-request";
  }
  if (const auto allowed = requirements["allowed_approval_policies"];
      forbids(allowed, policy) && !allowed.texts().empty()) {
    policy = allowed.texts().front();
  }

  if (policy == "never") {
    return {Check::Status::warning, "approval policy: never, so nothing is asked",
            "set approval_policy = \"on-request\" in config.toml"};
  }
  if (config.value({"approvals_reviewer"}).text() == "auto_review") {
    return {Check::Status::note,
            format("approval policy: {}, but a model answers for you (approvals_reviewer)", policy)};
  }
  return {Check::Status::ok, "approval policy: " + policy};
}

Check network_access(const Confinement& confinement, const Openings& openings, const Layers& config) {
  constexpr auto k_is_on = "network_access: on, so commands can download and upload";
  constexpr auto k_switch_off = "set sandbox_workspace_write.network_access = false";
  if (confinement.mode() == k_full_access) {
    return {Check::Status::warning, k_is_on, "use the sandbox"};
  }
  if (openings.network.value_or(false)) {
    return {Check::Status::warning, k_is_on,
            confinement.is_profile ? "set network.enabled = false in that profile" : k_switch_off};
  }
  const bool mode_is_default = config.setting({"sandbox_mode"}) == nullptr && !confinement.is_profile;
  if (mode_is_default && config.value({"sandbox_workspace_write", "network_access"}).is_true()) {
    return {Check::Status::warning, "network_access: on in the projects that you trust, though not here",
            k_switch_off};
  }
  return {Check::Status::ok, "network_access: off"};
}

Check credentials(const Layers& layers) {
  const auto open = those_in_use(credentials_outside(hidden_in_sandbox(layers)));
  if (open.empty()) {
    return {Check::Status::ok,
            "commands in the sandbox cannot read " + join(those_in_use(credentials_outside({})), ", ")};
  }
  const auto obstacle = obstacle_to_our_profile(layers);
  return {Check::Status::warning, "commands can read " + join(open, ", "),
          obstacle.empty() ? k_run_fix : obstacle};
}

Check install_rules() {
  const auto missed = unasked_install_forms();
  if (missed.empty()) {
    return {Check::Status::ok, "rules ask before the usual install forms, or forbid them"};
  }
  return {Check::Status::warning, "no rule asks before " + ways_to_install(missed), k_run_fix};
}

// The words of each rule that holds a command up. The files are programs, of which only plain calls are read.
Strings held_up_commands() {
  Strings commands;
  for (const auto& path : entries_of(folder() + "/rules")) {
    const auto text = path.ends_with(".rules") ? read_file(path).value_or("") : "";
    std::string code;
    for (const auto line : split(text, '\n')) {
      std::ranges::copy_if(before(line, "#"), std::back_inserter(code),
                           [](char c) { return !is_space(c) && !contains("\"'", c); });
    }
    for (auto rest = after(code, "prefix_rule("); !rest.empty(); rest = after(rest, "prefix_rule(")) {
      const auto rule = before(rest, "prefix_rule(");
      if (contains_any(rule, {"decision=prompt", "decision=forbidden"})) {
        add_unique(commands, trim(replace_all(between(rule, "pattern=[", "]"), ",", " ")));
      }
    }
  }
  return commands;
}

} // namespace

std::string Confinement::mode() const {
  if (name == ":workspace") {
    return "workspace-write";
  }
  if (name.starts_with(':')) {
    return name.substr(1);
  }
  return name;
}

Confinement confinement_in_force(const Layers& layers) {
  const auto requirements = requirements_in(layers);
  auto chosen = chosen_confinement(config_of(layers));
  if (const auto allowed = requirements["allowed_permission_profiles"];
      allowed && !(chosen.is_profile && allowed[chosen.name].is_true())) {
    chosen = {std::string{requirements["default_permissions"].text()},
              format("the default in {}", k_requirements), true};
    if (chosen.name.empty()) {
      chosen.name = ":workspace";
    }
  }
  const bool is_custom = chosen.is_profile && !chosen.name.starts_with(':');
  if (!is_custom && forbids(requirements["allowed_sandbox_modes"], chosen.mode())) {
    return {"read-only", format("{} does not allow {}", k_requirements, chosen.mode())};
  }
  return chosen;
}

bool is_chosen(const Layers& layers) {
  return layers.setting({"sandbox_mode"}) != nullptr || layers.setting({"default_permissions"}) != nullptr;
}

std::string obstacle_to_our_profile(const Layers& layers) {
  constexpr Version k_first_with_profiles{0, 138, 0};
  const auto own = layers.without_projects();
  // Codex puts its default in the place of a profile that an administrator has not allowed.
  if (layers.setting({"allowed_permission_profiles"}) != nullptr) {
    return "ask your administrator to deny them in the permission profiles that are allowed";
  }
  if (layers.setting({"profile"}) != nullptr) {
    return "deny them in a permission profile, and choose that in the settings that `profile` names";
  }
  if (const auto confinement = confinement_in_force(layers);
      confinement.origin != confinement_in_force(own).origin) {
    return format("remove {}, which outranks your own settings, then {}", confinement.origin, k_run_fix);
  }
  if (own.setting({"permissions", k_our_profile}) != nullptr) {
    return format(R"(deny them in [permissions.{0}.filesystem], and set default_permissions = "{0}")",
                  k_our_profile);
  }
  if (!is_chosen(own) && own.setting({"projects"}) != nullptr) { // one profile would be wrong in some folders
    return format(
        R"(to close them Codex needs one mode for all folders: put sandbox_mode = "workspace-write" )"
        "at the top of {}/config.toml, then {}",
        abbreviate_home(folder()), k_run_fix);
  }
  if (version_of(k_id).value_or(k_first_with_profiles) < k_first_with_profiles) {
    return format("upgrade Codex to 0.138, then {}", k_run_fix);
  }
  return {};
}

Strings hidden_in_sandbox(const Layers& layers) {
  const auto confinement = confinement_in_force(layers);
  auto hidden = openings_of(confinement, layers).closed;
  for (const auto& entry : requirements_in(layers)["permissions"]["filesystem"]["deny_read"].texts()) {
    hidden.push_back(expand_home(entry));
  }
  return confinement.mode() == k_full_access ? Strings{} : hidden;
}

Strings unasked_install_forms() {
  const auto held_up = held_up_commands();
  Strings missed;
  std::ranges::copy_if(k_install_forms, std::back_inserter(missed), [&](const char* form) {
    return std::ranges::none_of(
        held_up, [&](const std::string& words) { return format("{} ", form).starts_with(words + " "); });
  });
  return missed;
}

Checks exposure_of(const Layers& layers) {
  const auto config = config_of(layers);
  const auto confinement = confinement_in_force(layers);
  const auto openings = openings_of(confinement, layers);
  return {sandbox_mode(confinement, openings), approval_policy(config, requirements_in(layers)),
          network_access(confinement, openings, config), credentials(layers), install_rules()};
}

} // namespace cmdwake::agents::codex
