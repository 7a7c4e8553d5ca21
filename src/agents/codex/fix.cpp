#include "../common/confinement.hpp"
#include "cmdwake/config/toml.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"
#include "codex.hpp"
#include "exposure.hpp"
#include "settings.hpp"

#include <algorithm>

namespace cmdwake::agents::codex {
namespace {

// Only a permission profile can hide a path, so ours extends what was in force. A profile takes no notice of
// [sandbox_workspace_write], so it repeats that.
std::string profile_on_top_of(const Confinement& confinement, const Layers& layers) {
  auto base = confinement.name;
  if (listed(confinement.mode(), "workspace-write danger-full-access")) {
    base = ":workspace";
  } else if (!confinement.is_profile) {
    base = ":read-only";
  }
  auto head = format("\n# Keeps commands from your credentials. It outranks sandbox_mode in this file, but "
                     "not --sandbox.\n[permissions.{}]\nextends = {}\n",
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

// Whether an administrator's file that outranks the user's chooses the confinement.
bool is_overruled(const Layers& layers) {
  return std::ranges::any_of(layers.files, [](const Layer& layer) {
    return layer.path == k_managed_config && layer.root().any({"sandbox_mode", "default_permissions"});
  });
}

FileEdit safer_config(const Layers& layers) {
  auto file = SavedFile::read(resolve_path(current_folder(), folder() + "/config.toml"));
  layers.require_sound(file.path);
  Tightening safer{file.text.value_or("")};
  const auto confinement = confinement_in_force(layers);
  const bool is_off = confinement.mode() == k_full_access;
  if (is_overruled(layers) || (is_off && !why_bubblewrap_fails().empty())) {
    return safer.as_edit_of(std::move(file));
  }
  if (is_off) {
    safer.text = confinement.is_profile ? with_top_level_text(safer.text, "default_permissions", ":workspace")
                                        : with_top_level_text(safer.text, "sandbox_mode", "workspace-write");
    safer.gains.emplace_back("the sandbox on");
    safer.costs.emplace_back(
        "A command that needs the network, and `git commit`, will have to ask to leave the sandbox.");
  }
  if (those_in_use(credentials_outside(hidden_in_sandbox(layers))).empty() ||
      !obstacle_to_our_profile(layers).empty()) {
    return safer.as_edit_of(std::move(file));
  }
  safer.text = with_top_level_text(safer.text, "default_permissions", k_our_profile);
  safer.text = with_tables(safer.text, profile_on_top_of(confinement, layers));
  parse_toml(safer.text,
             "cannot add a table to " + abbreviate_home(file.path)); // as to one that is written inline
  safer.gains.emplace_back("credentials closed");
  safer.costs.emplace_back(
      "They stay closed even to a command that you approve, so run `git push` and `gh` yourself.");
  if (!is_chosen(layers)) {
    safer.costs.emplace_back(
        R"(Codex stays read-only, also in projects that you trust later. To let it edit, change ":read-only" to ":workspace".)");
  }
  auto edit = safer.as_edit_of(std::move(file));
  edit.needs_folder = expand_home("~/.config"); // its sandbox does not start if a path to hide has no parent
  return edit;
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
  return Tightening{
      text, gains, {"In `codex exec`, or with approval_policy = \"never\", these installs are refused."}}
      .as_edit_of(std::move(file));
}

} // namespace

std::vector<FileEdit> made_safer(const Layers& layers) {
  return {safer_config(layers), safer_rules()};
}

} // namespace cmdwake::agents::codex
