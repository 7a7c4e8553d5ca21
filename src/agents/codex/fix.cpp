#include "../common/confinement.hpp"
#include "../common/version.hpp"
#include "cmdwake/config/toml.hpp"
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

constexpr std::string_view k_our_profile = "cmdwake";

// Only a permission profile can hide a path, so ours extends what was in force. A profile takes no notice of
// [sandbox_workspace_write], so it repeats that.
std::string profile_on_top_of(const Confinement& confinement, const Layers& layers) {
  auto base = confinement.name;
  if (listed(confinement.mode(), "workspace-write danger-full-access")) {
    base = ":workspace";
  } else if (!confinement.is_profile) {
    base = ":read-only";
  }
  auto head =
      format("\n# Keeps commands from your credentials. While default_permissions names it, it outranks "
             "sandbox_mode.\n[permissions.{}]\nextends = {}\n",
             k_our_profile, json_string(base));
  auto paths = format("\n[permissions.{}.filesystem]\n", k_our_profile);
  if (!confinement.is_profile && base == ":workspace") {
    const auto setting = [&](std::string_view key) { return layers.value({"sandbox_workspace_write", key}); };
    if (setting("network_access").is_true()) {
      head += "network.enabled = true # as in sandbox_workspace_write\n";
    }
    if (setting("exclude_slash_tmp").is_true()) {
      paths += "\":slash_tmp\" = \"read\"\n";
    }
    if (setting("exclude_tmpdir_env_var").is_true()) {
      paths += "\":tmpdir\" = \"read\"\n";
    }
    for (const auto& root : setting("writable_roots").texts()) {
      paths += format("{} = \"write\"\n", json_string(root));
    }
  }
  for (const auto& place : credentials_outside(hidden_in_sandbox(layers))) {
    paths += format("{} = \"deny\"\n", json_string(place));
  }
  return head + paths;
}

// Where the wider of two defaults applies only in some folders, one profile would be wrong in the others. And
// Codex puts its default in the place of a profile that an administrator has not allowed.
bool can_take_our_profile(const Layers& layers) {
  constexpr Version k_first_with_profiles{0, 138, 0};
  const bool is_chosen_elsewhere =
      layers.setting({"allowed_permission_profiles"}) != nullptr || layers.setting({"profile"}) != nullptr;
  return !confinement_varies(layers) && !is_chosen_elsewhere &&
         layers.setting({"permissions", k_our_profile}) == nullptr &&
         version_of(k_id).value_or(k_first_with_profiles) >= k_first_with_profiles;
}

// Whether an administrator's file that outranks the user's chooses the confinement.
bool is_overruled(const Layers& layers) {
  return std::ranges::any_of(layers.files, [](const Layer& layer) {
    return layer.path == k_managed_config && layer.root().any({"sandbox_mode", "default_permissions"});
  });
}

FileEdit safer_config(const Layers& layers) {
  auto file = SavedFile::read(resolve_path(current_folder(), folder() + "/config.toml"));
  layers.require_sound(file.path);
  auto text = file.text.value_or("");
  Strings gains;
  const auto confinement = confinement_in_force(layers);
  const bool is_off = confinement.mode() == k_full_access;
  if (is_overruled(layers) || (is_off && !why_bubblewrap_fails().empty())) {
    return tightening(std::move(file), text, gains);
  }
  if (is_off) {
    text = confinement.is_profile ? with_top_level_text(text, "default_permissions", ":workspace")
                                  : with_top_level_text(text, "sandbox_mode", "workspace-write");
    gains.emplace_back("the sandbox on");
  }
  if (!those_in_use(credentials_outside(hidden_in_sandbox(layers))).empty() && can_take_our_profile(layers)) {
    text = with_top_level_text(text, "default_permissions", k_our_profile);
    text = with_tables(text, profile_on_top_of(confinement, layers));
    gains.emplace_back("credentials closed");
    parse_toml(text,
               "cannot add a table to " + abbreviate_home(file.path)); // as to one that is written inline
  }
  return tightening(std::move(file), text, gains);
}

// Codex reads each file in that folder, and of several rules for a command takes the strictest.
FileEdit safer_rules() {
  auto file = SavedFile::read(resolve_path(current_folder(), folder() + "/rules/cmdwake.rules"));
  auto text = file.text.value_or("");
  if (!text.empty() && !text.ends_with('\n')) {
    text += '\n';
  }
  Strings gains;
  for (const auto& form : unasked_install_forms()) {
    text +=
        format("prefix_rule(pattern = [\"{}\"], decision = \"prompt\")\n", replace_all(form, " ", R"(", ")"));
    add_unique(gains, "a question before installs");
  }
  return tightening(std::move(file), text, gains);
}

} // namespace

std::vector<FileEdit> made_safer(const Layers& layers) {
  return {safer_config(layers), safer_rules()};
}

} // namespace cmdwake::agents::codex
