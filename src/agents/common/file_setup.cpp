#include "file_setup.hpp"

#include "cmdwake/util/embedded.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"
#include "hook_command.hpp"
#include "settings_text.hpp"

namespace cmdwake::agents {
namespace {

constexpr std::string_view k_plugin_command = "const COMMAND = ";

bool had_our_command(const SavedFile& file) {
  auto text = file.text.value_or("");
  std::erase(text, '\0'); // it may have been saved as UTF-16
  return contains(text, "cmdwake") && contains(text, "--agent");
}

std::string plugin_text(std::string_view agent, const Strings& words) {
  Strings literals;
  std::ranges::transform(words, std::back_inserter(literals), json_string);
  const auto shared = replace_all(embedded::plugin("common"), format("{}[]", k_plugin_command),
                                  format("{}[{}]", k_plugin_command, join(literals, ", ")));
  return format("{}\n{}", shared, embedded::plugin(agent));
}

} // namespace

JsonDocument read_settings(const std::string& path) {
  return JsonDocument{without_comments(read_file(path).value_or(""))};
}

std::string Setup::file(Scope scope) const {
  if (scope == Scope::project) {
    return resolve_path(files.project_root(), files.project);
  }
  return resolve_path(current_folder(), format("{}/{}", files.user_folder(), files.user));
}

Strings Setup::installed_command(Scope scope) const {
  return command_in(read_file(file(scope)).value_or(""));
}

Strings Setup::command_in(std::string_view text) const {
  return our_first_command(JsonDocument{text}.root());
}

std::string FileSetup::install_again() const {
  return format("run `cmdwake install {}` again", files.agent);
}

bool FileSetup::has_managed_hooks() const {
  return !command_in(read_file(std::string{files.managed}).value_or("")).empty();
}

void FileSetup::check_events(const SavedFile& file, std::string_view events, Checks& checks) const {
  const auto settings = read_settings(file.path);
  const auto lines = our_handlers(settings.root());
  Strings missing;
  for (const auto event : split(events, ' ')) {
    if (std::ranges::count(lines, event, &Handler::event) == 0) {
      missing.emplace_back(event);
    }
  }
  if (!missing.empty()) {
    checks.push_back({Check::Status::warning,
                      format("no hook for {}, so sessions may be only partly recorded", join(missing, ", ")),
                      install_again()});
  }
}

void FileSetup::check_cannot_fail(const SavedFile& file, std::string_view event, Checks& checks) const {
  const auto settings = read_settings(file.path);
  for (const auto& hook : our_handlers(settings.root())) {
    if (hook.event == event && !hook.never_fails()) {
      checks.push_back(
          {Check::Status::warning,
           format("the hook for {} lacks `|| true`, so if it fails, every call is refused", event),
           install_again()});
    }
  }
}

Examination FileSetup::examine(const std::string& store) const {
  Examination result{.exposure = exposure()};
  Strings paths{file(Scope::user)};
  add_unique(paths, file(Scope::project));
  add_unique(paths, expand_home(files.managed));

  std::set<Strings> commands;
  Strings damaged;
  for (const auto& path : paths) {
    const SavedFile saved{.path = path, .text = read_file(path)};
    if (const auto words = command_in(saved.text.value_or("")); !words.empty()) {
      commands.insert(words);
      result.recording.push_back({Check::Status::ok, format("hooks in {}{}", abbreviate_home(path),
                                                            HookOptions::of(words).described())});
      check_file(saved, result.recording);
    } else if (had_our_command(saved)) {
      damaged.push_back(abbreviate_home(path));
    }
  }

  for (const auto scope : {Scope::user, Scope::project}) {
    if (const auto opened = File::open_regular(file(scope))) {
      result.changed = std::max(result.changed, opened.modified());
    }
  }
  if (installed_command(Scope::user).empty() && !installed_command(Scope::project).empty()) {
    result.only_within = {files.project_root()};
  }
  result.installed = !commands.empty() || !damaged.empty();
  if (!commands.empty()) {
    check_hook_commands({commands, files.agent}, store, result);
    check_switches(result.recording);
  }
  for (const auto& name : damaged) {
    result.recording.push_back({Check::Status::broken,
                                format("{} is damaged, so our hooks in it do not run", name),
                                "correct the file, and save it as UTF-8"});
  }
  return result;
}

FileEdit OwnFileSetup::install(Scope scope, const std::string& command) const {
  FileEdit edit{.old = SavedFile::read(file(scope)), .backup = FileEdit::Backup::remove};
  edit.text = managed_snippet(command);
  edit.installs = what_it_installs();
  const bool is_somebody_elses = edit.old.text && command_in(*edit.old.text).empty();
  if (is_somebody_elses) {
    edit.backup = FileEdit::Backup::write;
  } else if (edit.old.backup) {
    edit.backup = FileEdit::Backup::keep;
  }
  return edit;
}

FileEdit OwnFileSetup::uninstall(Scope scope) const {
  FileEdit edit{.old = SavedFile::read(file(scope)), .backup = FileEdit::Backup::remove};
  const bool is_ours = !command_in(edit.old.text.value_or("")).empty();
  edit.text = is_ours ? edit.old.backup : edit.old.text;
  return edit;
}

std::string PluginSetup::managed_snippet(const std::string& command) const {
  return plugin_text(files.agent, our_command(command));
}

Strings PluginSetup::command_in(std::string_view text) const {
  auto list = trim(before(after(text, k_plugin_command), "\n"));
  if (list.ends_with(';')) {
    list.remove_suffix(1);
  }
  return JsonDocument{list}.root().texts();
}

void PluginSetup::check_file(const SavedFile& file, Checks& checks) const {
  const auto text = file.text.value_or("");
  if (replace_all(without_byte_order_mark(text), "\r", "") != plugin_text(files.agent, command_in(text))) {
    checks.push_back(
        {Check::Status::warning,
         format("{} was edited, or is from another release, so it may not work", abbreviate_home(file.path)),
         install_again()});
  }
}

std::string plugin_objection(std::string_view doubt) {
  return JsonWriter{}.add("objection", doubt).finish();
}

FileEdit SharedFileSetup::with_our_hooks(SavedFile file, const std::string& command) const {
  std::vector<HookEntry> entries;
  for (const auto event : split(events(), ' ')) {
    entries.push_back({event, entry_for(command)});
  }
  return with_hooks(std::move(file), entries, {true, empty_file()});
}

std::string SharedFileSetup::managed_snippet(const std::string& command) const {
  return with_our_hooks({}, command).text.value_or("");
}

Strings SharedFileSetup::command_in(std::string_view text) const {
  return our_first_command(JsonDocument{without_comments(text)}.root());
}

void SharedFileSetup::check_file(const SavedFile& file, Checks& checks) const {
  check_events(file, events(), checks);
}

FileEdit SharedFileSetup::install(Scope scope, const std::string& command) const {
  return with_our_hooks(SavedFile::read(file(scope)), command);
}

FileEdit SharedFileSetup::uninstall(Scope scope) const {
  return without_hooks(SavedFile::read(file(scope)), {true, empty_file()});
}

} // namespace cmdwake::agents
