#include "cmdwake/setup/settings_file.hpp"

#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"

#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include <cstdio>

namespace cmdwake::setup {
namespace {

using Settings = nlohmann::ordered_json;

std::string backup_of(const std::string& path) {
  return path + ".cmdwake-backup";
}

[[noreturn]] void refuse(const std::string& path, const std::string& cause) {
  throw Error{"cannot edit " + path, cause, "correct the file and try again; it was not changed"};
}

Settings parse(const std::optional<std::string>& text, const std::string& path) {
  if (!text || trim(without_byte_order_mark(*text)).empty()) {
    return Settings::object();
  }
  if (!is_utf8(*text) || contains(*text, '\0')) {
    refuse(path, "it is not UTF-8 text");
  }
  try {
    auto settings = Settings::parse(*text, [&](int depth, auto /*event*/, auto& /*value*/) {
      return static_cast<std::size_t>(depth) < k_max_json_depth ||
             (refuse(path, "it is nested too deeply"), false);
    });
    if (!settings.is_object()) {
      refuse(path, "it does not hold a JSON object");
    }
    if (const auto hooks = settings.value("hooks", Settings::object()); !hooks.is_object()) {
      refuse(path, "its \"hooks\" is not an object");
    }
    return settings;
  } catch (const Settings::parse_error& error) { // its own message quotes the file, which may hold a key
    const auto read = std::string_view{*text}.substr(0, error.byte - 1);
    refuse(path, format("it is not valid JSON, at line {} (comments and trailing commas are not allowed)",
                        std::ranges::count(read, '\n') + 1));
  } catch (const Settings::out_of_range&) {
    refuse(path, "it holds a number that is too large");
  }
}

// In the file's own indentation and line ends.
std::string print(const Settings& settings, std::string_view like) {
  const auto second_line = after(like, "\n");
  const auto indent = second_line.substr(0, second_line.find_first_not_of(" \t"));
  const auto text =
      (indent.empty() ? settings.dump(2) : settings.dump(static_cast<int>(indent.size()), indent[0])) + "\n";
  return contains(like, "\r\n") ? replace_all(text, "\n", "\r\n") : text;
}

bool is_ours(const Settings& handler) {
  const JsonDocument document{handler.dump()};
  return !our_command(document.root()["command"].text(), document.root()["args"].texts()).empty();
}

bool has_handlers(const Settings& group) {
  return group.is_object() && group.contains("hooks") && group["hooks"].is_array();
}

// Puts `wanted`, unless it is null, in the place of the first group that is ours alone, or else at the end,
// and removes our other handlers. Codex ties its trust in a hook to the hook's position.
void set_group(Settings& groups, Settings wanted) {
  auto kept = Settings::array();
  for (auto& group : groups) {
    if (has_handlers(group) && std::ranges::any_of(group["hooks"], is_ours)) {
      std::erase_if(group["hooks"].get_ref<Settings::array_t&>(), is_ours);
      group = group["hooks"].empty() ? std::exchange(wanted, nullptr) : group;
      if (group.is_null()) {
        continue;
      }
    }
    kept.push_back(std::move(group));
  }
  if (!wanted.is_null()) {
    kept.push_back(std::move(wanted));
  }
  groups = std::move(kept);
}

// With no events, this removes our hooks and whatever only they filled.
Settings with(Settings settings, const std::string& command, std::span<const HookEvent> events,
              const std::string& path) {
  const auto old_hooks = settings.value("hooks", Settings::object());
  auto hooks = old_hooks;
  for (const auto& [name, old_groups] : old_hooks.items()) {
    if (old_groups.is_array() && !old_groups.empty() &&
        std::ranges::count(events, name, &HookEvent::name) == 0) {
      if (set_group(hooks[name], nullptr); hooks[name].empty()) {
        hooks.erase(name);
      }
    }
  }
  for (const auto& event : events) {
    auto& groups = hooks[std::string{event.name}];
    if (!groups.is_null() && !groups.is_array()) {
      refuse(path, format("its hooks for {} are not a list", event.name));
    }
    set_group(groups,
              {{"hooks",
                Settings::array({{{"type", "command"}, {"command", command}, {"timeout", event.timeout}}})}});
  }
  if (hooks.empty() && !old_hooks.empty()) {
    settings.erase("hooks");
  } else if (hooks != old_hooks) {
    settings["hooks"] = std::move(hooks);
  }
  return settings;
}

// Installing and uninstalling loses lists that were empty before.
Settings without_empty_hooks(Settings settings) {
  const auto hooks = settings.value("hooks", Settings::object());
  for (const auto& [name, groups] : hooks.items()) {
    if (groups.empty()) {
      settings["hooks"].erase(name);
    }
  }
  if (settings.value("hooks", Settings::object()).empty()) {
    settings.erase("hooks");
  }
  return settings;
}

} // namespace

SettingsEdit::SettingsEdit(std::string path)
    : m_path(std::move(path)), m_old(read_file(m_path)), m_new(m_old) {
  if (!m_old && path_exists(m_path)) {
    throw Error{"cannot read " + m_path, "it is not a file that you may read", "check its permissions"};
  }
}

SettingsEdit SettingsEdit::with_hooks(std::string path, const std::string& command,
                                      std::span<const HookEvent> events) {
  SettingsEdit edit{std::move(path)};
  const auto old = parse(edit.m_old, edit.m_path);
  if (const auto settings = with(old, command, events, edit.m_path); settings != old) {
    edit.m_new = print(settings, edit.m_old.value_or(""));
  }
  // The backup worth having is the one from before our hooks.
  const bool had_ours = with(old, {}, {}, edit.m_path) != old;
  edit.m_backup = !edit.m_old                                       ? Backup::remove
                  : had_ours && path_exists(backup_of(edit.m_path)) ? Backup::keep
                                                                    : Backup::write;
  return edit;
}

SettingsEdit SettingsEdit::without_hooks(std::string path) {
  SettingsEdit edit{std::move(path)};
  const auto old = parse(edit.m_old, edit.m_path);
  const auto settings = with(old, {}, {}, edit.m_path);
  if (settings == old) {
    return edit;
  }
  // If nothing else has changed since, the backup has the file as it was, to the byte.
  const auto backup = read_file(backup_of(edit.m_path));
  const auto original = !backup                 ? Settings{}
                        : trim(*backup).empty() ? Settings::object()
                                                : Settings::parse(*backup, nullptr, false);
  if (original.is_object() && without_empty_hooks(original) == without_empty_hooks(settings)) {
    edit.m_new = backup;
    edit.m_backup = Backup::remove;
  } else if (settings.empty() &&
             real_path(edit.m_path) ==
                 real_path(std::string{parent_of(edit.m_path)}).append("/").append(base_name(edit.m_path))) {
    edit.m_new.reset();
    edit.m_backup = Backup::remove;
  } else {
    edit.m_new = print(settings, edit.m_old.value_or(""));
  }
  return edit;
}

std::string SettingsEdit::save() const {
  const auto backup = backup_of(m_path);
  make_private_folders(std::string{parent_of(m_path)});
  if (m_backup == Backup::write) {
    replace_file(backup, m_old.value_or(""));
  }
  if (m_new) {
    replace_file(m_path, *m_new);
  } else if (std::remove(m_path.c_str()) != 0) {
    throw os_error("cannot remove " + m_path);
  }
  if (m_backup == Backup::remove) {
    std::remove(backup.c_str());
  }
  return m_backup == Backup::remove ? "" : backup;
}

Strings installed_command(const std::string& path) {
  const JsonDocument settings{read_file(path).value_or("")};
  for (const auto& [event, groups] : settings.root()["hooks"].members()) {
    for (const auto group : groups.items()) {
      for (const auto handler : group["hooks"].items()) {
        if (auto words = our_command(handler["command"].text(), handler["args"].texts()); !words.empty()) {
          return words;
        }
      }
    }
  }
  return {};
}

std::string hooks_snippet(const std::string& command, std::span<const HookEvent> events) {
  return print(with(Settings::object(), command, events, ""), "");
}

} // namespace cmdwake::setup
