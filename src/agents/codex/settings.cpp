#include "settings.hpp"

#include "../common/settings_setup.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"
#include "codex.hpp"

namespace cmdwake::agents::codex {
namespace {

bool is_well_formed_group(Json group) {
  return group.is_object() && std::ranges::all_of(group["hooks"].items(), [](Json handler) {
           const bool lacks_command = handler["type"].text() == "command" && !handler["command"].is_string();
           const bool has_bad_timeout = handler["timeout"] && !handler["timeout"].integer();
           return !lacks_command && !has_bad_timeout;
         });
}

// Codex drops the whole of a hooks.json over any of these, and `codex exec` goes on.
std::string fault_in_hooks_file(std::string_view text, Json settings) {
  constexpr std::string_view k_known_events = "SessionStart SessionEnd UserPromptSubmit PreToolUse "
                                              "PermissionRequest PostToolUse PreCompact PostCompact "
                                              "SubagentStart SubagentStop Stop Interrupt";
  if (without_byte_order_mark(text) != text) {
    return "Codex cannot read the byte order mark (BOM) at the start";
  }
  for (const auto& [key, value] : settings.members()) {
    if (!listed(key, "description hooks")) {
      return format("Codex does not accept the key \"{}\"", key);
    }
  }
  for (const auto& [event, groups] : settings["hooks"].members()) {
    const bool is_well_formed =
        groups.is_array() && std::ranges::all_of(groups.items(), is_well_formed_group);
    if (listed(event, k_known_events) && !is_well_formed) {
      return format("hooks.{} must be a list whose hooks have a command, and a whole number for any timeout",
                    event);
    }
  }
  return {};
}

// In a linked work tree, Codex takes a folder's config.toml from there, but its hooks from the same folder of
// the main work tree.
void add_project_folder(const std::string& project, const Layers& own, Layers& layers) {
  const auto here = resolve_path(project, ".codex");
  const auto in_main = resolve_path(main_work_tree() + "/" + project.substr(project_here().size()), ".codex");
  if (real_path(here) == real_path(folder())) { // the user's own
    return;
  }

  Layer config{.path = here + "/config.toml", .of_project = true};
  Layer hooks{.path = in_main + "/hooks.json", .of_project = true};
  if (trust_in(project, own) != "trusted") {
    for (auto* layer : {&config, &hooks}) {
      layer->problem = format("Codex does not read {} in a project that you have not trusted", layer->name());
      layer->remedy = "start `codex` here and trust the project, if you do";
    }
  } else if (!is_folder(here)) {
    hooks.problem =
        format("Codex does not read {} from a linked work tree that has no .codex folder", hooks.name());
    hooks.remedy = "mkdir " + abbreviate_home(here);
  }
  layers.add(std::move(config));
  layers.add(std::move(hooks), fault_in_hooks_file);

  if (here != in_main) {
    const auto path = here + "/hooks.json";
    const bool is_copy = read_file(path) == read_file(in_main + "/hooks.json"); // as when it is checked in
    if (!is_copy) {
      layers.add(
          {.path = path,
           .of_project = true,
           .problem = format("in a linked work tree Codex reads the main one's hooks, and not {}",
                             abbreviate_home(path)),
           .remedy = "run `cmdwake install codex --project` again, which writes to the main work tree"});
    }
  }
}

} // namespace

std::string trust_in(const std::string& folder, const Layers& layers) {
  const auto own = layers.without_projects();
  for (const auto& candidate : {folder, project_here(), main_work_tree()}) {
    for (const auto& layer : own.files) {
      for (const auto& [path, project] : layer.root()["projects"].members()) {
        if (project["trust_level"] && is_absolute(path) && real_path(std::string{path}) == candidate) {
          return std::string{project["trust_level"].text()};
        }
      }
    }
  }
  return {};
}

Json requirements_in(const Layers& layers) {
  const auto found = std::ranges::find(layers.files, k_requirements, &Layer::path);
  if (found == layers.files.end()) {
    return {};
  }
  return found->root();
}

Layers layers_here() {
  Layers own;
  own.add({.path = resolve_path(current_folder(), folder() + "/config.toml")});
  own.add({.path = resolve_path(current_folder(), folder() + "/hooks.json")}, fault_in_hooks_file);
  own.add({.path = "/etc/codex/config.toml", .managed = true});
  own.add({.path = std::string{k_system_hooks}, .managed = true}, fault_in_hooks_file);

  Layers layers;
  layers.add({.path = std::string{k_requirements}, .managed = true});
  layers.add({.path = std::string{k_managed_config}, .managed = true});
  const auto root = project_here();
  for (auto project = current_folder(); !project.empty() && is_within(project, root);
       project = std::string{parent_of(project)}) {
    add_project_folder(project, own, layers);
  }
  append(layers.files, own.files);
  return layers;
}

} // namespace cmdwake::agents::codex
