#include "file_setup.hpp"

#include "cmdwake/util/embedded.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"
#include "hook_command.hpp"
#include "hook_settings.hpp"
#include "settings_text.hpp"

namespace cmdwake::agents {
namespace {

constexpr std::string_view k_never_fails = " || true";
constexpr std::string_view k_plugin_command = "const COMMAND = ";

std::string_view line_of(Json handler) {
  return handler.any({"command", "bash"}).text();
}

// Empty unless the line is `cmdwake hook`.
Strings words_of_hook_line(std::string_view line) {
  if (line.ends_with(k_never_fails)) {
    line.remove_suffix(k_never_fails.size());
  }
  return our_command(JsonDocument{JsonWriter{}.add("command", line).finish()}.root());
}

bool is_our_handler(Json handler) {
  return !words_of_hook_line(line_of(handler)).empty();
}

[[noreturn]] void refuse_to_edit(const std::string& path, const std::string& cause) {
  throw Error{"cannot edit " + path, cause, "correct the file and try again; it was not changed"};
}

void require_settings(const std::string& path, std::string_view text, std::string_view events) {
  if (!is_utf8(text) || contains(text, '\0')) {
    refuse_to_edit(path, "it is not UTF-8 text");
  }
  const JsonDocument settings{without_comments(text)};
  if (!settings.root().is_object()) {
    refuse_to_edit(path, "it does not hold a valid JSON object (trailing commas are not allowed)");
  }
  for (const auto& [key, value] : settings.root().members()) {
    if (key == "hooks" && !value.is_object()) {
      refuse_to_edit(path, "its \"hooks\" is not an object");
    }
  }
  for (const auto& [event, list] : settings.root()["hooks"].members()) {
    if (listed(event, events) && !list.is_array()) {
      refuse_to_edit(path, format("its hooks for {} are not a list", event));
    }
  }
}

bool is_blank_file(const std::optional<std::string>& text) {
  return !text || trim(without_byte_order_mark(*text)).empty();
}

bool holds_the_same(std::string_view one, std::string_view other) {
  return JsonDocument{without_comments(one)}.root().dump() ==
         JsonDocument{without_comments(other)}.root().dump();
}

bool had_our_command(const SavedFile& file) {
  auto text = file.text.value_or("");
  std::erase(text, '\0'); // it may have been saved as UTF-16
  return contains(text, "cmdwake") && contains(text, "--agent");
}

std::string without_spaces(std::string text) {
  std::erase_if(text, is_space);
  return text;
}

std::string plugin_text(std::string_view agent, const Strings& words) {
  Strings literals;
  std::ranges::transform(words, std::back_inserter(literals), json_string);
  const auto shared = replace_all(embedded::plugin("common"), format("{}[]", k_plugin_command),
                                  format("{}[{}]", k_plugin_command, join(literals, ", ")));
  return format("{}\n{}", shared, embedded::plugin(agent));
}

} // namespace

std::string never_failing(const std::string& command) {
  return command + std::string{k_never_fails};
}

std::string json_string(std::string_view text) {
  std::string literal;
  append_json_string(literal, text);
  return literal;
}

JsonDocument read_settings(const std::string& path) {
  return JsonDocument{without_comments(read_file(path).value_or(""))};
}

std::vector<HookLine> our_hook_lines(Json settings) {
  std::vector<HookLine> found;
  for (const auto& [event, list] : settings["hooks"].members()) {
    const auto add = [&found, name = event](Json handler) {
      if (auto words = words_of_hook_line(line_of(handler)); !words.empty()) {
        found.push_back({name, line_of(handler), std::move(words)});
      }
    };
    for (const auto entry : list.items()) {
      if (!entry["hooks"]) {
        add(entry);
      }
      for (const auto handler : entry["hooks"].items()) {
        add(handler);
      }
    }
  }
  return found;
}

std::string FileSetup::file(Scope scope) const {
  return resolve_path(current_folder(), scope == Scope::project ? m_files.project() : m_files.user());
}

Strings FileSetup::installed_command(Scope scope) const {
  return command_in(read_file(file(scope)).value_or(""));
}

std::string FileSetup::managed_snippet(const std::string& command) const {
  return text_with({}, command);
}

std::string FileSetup::install_again() const {
  return format("run `cmdwake install {}` again", m_files.agent);
}

bool FileSetup::has_managed_hooks() const {
  return !command_in(read_file(std::string{m_files.managed}).value_or("")).empty();
}

void FileSetup::check_events(const SavedFile& file, std::string_view events, Checks& checks) const {
  const auto settings = read_settings(file.path);
  const auto lines = our_hook_lines(settings.root());
  Strings missing;
  for (const auto event : split(events, ' ')) {
    if (std::ranges::count(lines, event, &HookLine::event) == 0) {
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
  for (const auto& hook : our_hook_lines(settings.root())) {
    if (hook.event == event && !hook.line.ends_with(k_never_fails)) {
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
  add_unique(paths, expand_home(m_files.managed));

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

  result.installed = !commands.empty() || !damaged.empty();
  if (!commands.empty()) {
    check_hook_commands({commands, m_files.agent}, store, result);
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
  edit.text = text_with(edit.old, command);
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

std::string PluginSetup::text_with(const SavedFile& /*file*/, const std::string& command) const {
  return plugin_text(m_agent, words_of_hook_line(command));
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
  if (replace_all(without_byte_order_mark(text), "\r", "") != plugin_text(m_agent, command_in(text))) {
    checks.push_back(
        {Check::Status::warning,
         format("{} was edited, or is from another release, so it may not work", abbreviate_home(file.path)),
         install_again()});
  }
}

std::string plugin_objection(std::string_view doubt) {
  return JsonWriter{}.add("objection", doubt).finish();
}

std::string SharedFileSetup::text_with(const SavedFile& file, const std::string& command) const {
  auto text = is_blank_file(file.text) ? std::string{empty_file()} : file.text.value_or("");
  require_settings(file.path, text, events());
  text = without_entries(std::move(text), is_our_handler);
  const auto names = split(events(), ' ');
  for (auto event = names.rbegin(); event != names.rend(); ++event) { // each goes to the front
    text = with_entry(std::move(text), *event, entry_for(command));
  }
  return text;
}

Strings SharedFileSetup::command_in(std::string_view text) const {
  const JsonDocument settings{without_comments(text)};
  const auto lines = our_hook_lines(settings.root());
  return lines.empty() ? Strings{} : lines.front().words;
}

void SharedFileSetup::check_file(const SavedFile& file, Checks& checks) const {
  check_events(file, events(), checks);
}

FileEdit SharedFileSetup::install(Scope scope, const std::string& command) const {
  FileEdit edit{.old = SavedFile::read(file(scope))};
  const auto old_text = edit.old.text.value_or("");
  edit.text = text_with(edit.old, command);
  edit.installs = counted(split(events(), ' ').size(), "hook");
  if (holds_the_same(*edit.text, old_text)) { // the agent may have written it in another layout
    edit.text = old_text;
  }
  // The backup worth having is the one from before our hooks.
  if (!edit.old.text) {
    edit.backup = FileEdit::Backup::remove;
  } else if (!command_in(old_text).empty()) {
    edit.backup = edit.old.backup ? FileEdit::Backup::keep : FileEdit::Backup::remove;
  }
  return edit;
}

FileEdit SharedFileSetup::uninstall(Scope scope) const {
  FileEdit edit{.old = SavedFile::read(file(scope))};
  edit.text = edit.old.text;
  const auto text = edit.old.text.value_or("");
  if (!contains(text, "cmdwake")) {
    return edit;
  }
  require_settings(edit.old.path, text, {});
  if (command_in(text).empty()) {
    return edit;
  }
  const auto rest = without_entries(text, is_our_handler);
  const auto is_all_that_came_of = [&](const std::optional<std::string>& original) {
    const bool parses =
        is_blank_file(original) || JsonDocument{without_comments(*original)}.root().is_object();
    const auto installed =
        parses ? text_with({.path = edit.old.path, .text = original}, "cmdwake hook") : "{}";
    return parses && without_spaces(without_entries(installed, is_our_handler)) == without_spaces(rest);
  };
  if (edit.old.backup && is_all_that_came_of(edit.old.backup)) {
    edit.text = edit.old.backup; // to the byte
    edit.backup = FileEdit::Backup::remove;
  } else if (!edit.old.is_link && is_all_that_came_of(std::nullopt)) { // we made it
    edit.text.reset();
    edit.backup = FileEdit::Backup::remove;
  } else {
    edit.text = rest;
  }
  return edit;
}

} // namespace cmdwake::agents
