#include "settings_setup.hpp"

#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::agents {
namespace {

using Status = Check::Status;

bool was_meant_to_record(const Layer& layer) {
  if (layer.document.root()) {
    return !our_handlers(layer.document.root()).empty();
  }
  return mentions_us(read_file(layer.path).value_or(""));
}

void report_ignored(const Layer& layer, bool other_hooks_run, Examination& found) {
  if (was_meant_to_record(layer)) {
    found.installed = true;
    found.recording.push_back({other_hooks_run ? Status::warning : Status::broken,
                               layer.problem + ", so the hooks in it do not run", layer.remedy});
  } else {
    found.recording.push_back(
        {Status::warning, layer.problem + ", so none of its settings apply", layer.remedy});
  }
}

} // namespace

std::string project_here() {
  if (const auto tree = git::WorkTree::find(current_folder())) {
    return tree->root();
  }
  return current_folder();
}

std::string main_work_tree() {
  const auto tree = git::WorkTree::find(current_folder());
  const auto shared = tree ? real_path(tree->common_folder()) : "";
  const bool is_linked = base_name(shared) == ".git" && !is_folder(project_here() + "/.git");
  return is_linked ? std::string{parent_of(shared)} : project_here();
}

std::vector<HookEntry> SettingsSetup::entries_for(const std::string& command,
                                                  std::optional<Scope> scope) const {
  std::vector<HookEntry> entries;
  for (const auto& [name, timeout] : events(scope)) {
    entries.push_back({name, format(R"({{"hooks": [{{"type": "command", "command": {}, "timeout": {}}}]}})",
                                    json_string(command), timeout)});
  }
  return entries;
}

std::string SettingsSetup::settings_folder_in(std::string_view folder) const {
  auto settings = resolve_path(folder, parent_of(files.project));
  if (real_path(settings) == real_path(files.user_folder())) {
    return {};
  }
  return settings;
}

FileEdit SettingsSetup::install(Scope scope, const std::string& command) const {
  return with_hooks(SavedFile::read(file(scope)), entries_for(command, scope));
}

FileEdit SettingsSetup::uninstall(Scope scope) const {
  return without_hooks(SavedFile::read(file(scope)));
}

std::string SettingsSetup::managed_snippet(const std::string& command) const {
  return with_hooks({}, entries_for(command, std::nullopt)).text.value_or("");
}

bool SettingsSetup::any_is_managed(const std::vector<InstalledHook>& hooks) {
  return std::ranges::any_of(hooks, [](const InstalledHook& hook) { return hook.layer->managed; });
}

Strings SettingsSetup::events_missing_from(const std::vector<InstalledHook>& hooks) {
  Strings missing{"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"};
  for (const auto& hook : hooks) {
    std::erase(missing, hook.handler.event);
  }
  return missing;
}

Examination SettingsSetup::examine(const std::string& store) const {
  const auto settings = layers();
  Examination found{.exposure = exposure(settings)};
  found.exposure.push_back(settings.what_was_read());

  std::vector<InstalledHook> hooks;
  HookCommands commands{.agent = files.agent, .variables = hook_variables(settings)};
  for (const auto& layer : settings.files) {
    found.has_settings |= !layer.path.ends_with("hooks.json");
    if (const auto opened = File::open_regular(layer.path)) {
      found.changed = std::max(found.changed, opened.modified());
    }
    for (auto& handler : our_handlers(layer.root())) {
      if (handler.group) { // these agents run no handler that stands by itself
        commands.lines.insert(handler.words);
        hooks.push_back({&layer, std::move(handler)});
      }
    }
  }

  if (!hooks.empty()) {
    found.installed = true;
    describe_hooks(hooks, found);
    check_hook_commands(commands, store, found);
    check_switches(settings, hooks, found.recording);
  }
  for (const auto& layer : settings.files) {
    if (!layer.problem.empty()) {
      report_ignored(layer, !hooks.empty(), found);
    }
  }
  return found;
}

void SettingsSetup::describe_hooks(const std::vector<InstalledHook>& hooks, Examination& found) const {
  Strings names;
  Strings projects;
  bool apply_everywhere = false;
  for (const auto& hook : hooks) {
    add_unique(names, hook.layer->name());
    add_unique(projects, parent_of(parent_of(hook.layer->path)));
    apply_everywhere |= !hook.layer->of_project;
  }
  found.recording.push_back(
      {Status::ok, format("{} in {}{}", counted(hooks.size(), "hook"), join(names, " and "),
                          HookOptions::of(hooks.front().handler.words).described())});

  const auto install = format("run `cmdwake install {}`", files.agent);
  if (!apply_everywhere) {
    found.only_within = std::move(projects);
    add_unique(found.only_within, project_here());
    found.recording.push_back(
        {Status::note, "only this project has the hooks, so sessions elsewhere are not recorded", install});
  }
  if (const auto missing = events_missing_from(hooks); !missing.empty()) {
    found.recording.push_back(
        {Status::warning,
         format("no hook for {}, so sessions may be only partly recorded", join(missing, ", ")), install});
  }
}

} // namespace cmdwake::agents
