#include "hook_settings.hpp"

#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"
#include "handlers.hpp"
#include "settings_text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace cmdwake::agents {
namespace {

// Empty if nothing is wrong.
std::string fault_in(const std::string& text, const SettingsDialect& dialect,
                     std::span<const HookEntry> entries) {
  if (!is_utf8(text) || contains(text, '\0')) {
    return "it is not UTF-8 text";
  }
  const auto json = dialect.has_comments ? without_comments(text) : text;
  try { // only this parser tells where a mistake is
    static_cast<void>(nlohmann::json::parse(json, [](auto&&...) { return false; }).is_null());
  } catch (
      const nlohmann::json::parse_error& error) { // its own message quotes the file, which may hold a key
    const auto line = std::ranges::count(std::string_view{json}.substr(0, error.byte - 1), '\n') + 1;
    return format("it is not valid JSON, at line {} ({}trailing commas are not allowed)", line,
                  dialect.has_comments ? "" : "comments and ");
  } catch (const nlohmann::json::out_of_range&) {
    return "it holds a number that is too large";
  }
  const JsonDocument settings{without_comments(text)};
  if (settings.depth() >= k_max_json_depth) {
    return "it is nested too deeply";
  }
  if (!settings.root().is_object()) {
    return "it does not hold a JSON object";
  }
  for (const auto& [key, value] : settings.root().members()) {
    if (key == "hooks" && !value.is_object()) {
      return "its \"hooks\" is not an object";
    }
  }
  for (const auto& [event, list] : settings.root()["hooks"].members()) {
    if (!list.is_array() && std::ranges::count(entries, event, &HookEntry::event) != 0) {
      return format("its hooks for {} are not a list", event);
    }
  }
  return {};
}

std::string text_or_empty_file(const std::optional<std::string>& text, const SettingsDialect& dialect) {
  return text && !trim(without_byte_order_mark(*text)).empty() ? *text : std::string{dialect.empty_file};
}

SettingsText open_settings(const SavedFile& file, const SettingsDialect& dialect,
                           std::span<const HookEntry> entries) {
  auto text = text_or_empty_file(file.text, dialect);
  if (const auto fault = fault_in(text, dialect, entries); !fault.empty()) {
    throw Error{"cannot edit " + file.path, fault, "correct the file and try again; it was not changed"};
  }
  return SettingsText{std::move(text)};
}

// The entry itself, or the members of its group.
std::vector<Element> handlers_in(const SettingsText& settings, const Element& entry) {
  const auto group = settings.member_of(entry, "hooks");
  return group ? settings.elements_of(*group) : std::vector{entry};
}

bool is_ours(const SettingsText& settings, const Element& handler) {
  return !our_command_in(settings.value_of(handler).root()).empty();
}

std::optional<Element> first_entry_all_ours(const SettingsText& settings, const Element& list) {
  for (const auto& entry : settings.elements_of(list)) {
    if (const auto handlers = handlers_in(settings, entry);
        handlers.size() == 1 && is_ours(settings, handlers[0])) {
      return entry;
    }
  }
  return std::nullopt;
}

// An earlier entry of ours keeps its place, and a new one comes last: Codex ties its trust in a hook to that.
void set_entry(SettingsText& settings, const HookEntry& wanted, const SettingsDialect& dialect) {
  // In a file that people annotate, their last line is not given a comma that they did not expect.
  const auto end = dialect.has_comments ? SettingsText::End::front : SettingsText::End::back;
  const auto hooks = settings.member_or_new(settings.root(), "hooks", "{}", end);
  const auto list = settings.member_or_new(hooks, wanted.event, "[]");
  const auto entry = first_entry_all_ours(settings, list);
  if (!entry) {
    settings.insert(list, wanted.json);
  } else if (settings.value_of(*entry).root().dump() != JsonDocument{wanted.json}.root().dump()) {
    settings.set_value(*entry, wanted.json);
  }
}

// The first handler of ours in the list, or the largest element around it that holds nothing else.
std::optional<Element> find_ours(const SettingsText& settings, const Element& list, bool spare_first_entry) {
  const auto spared = spare_first_entry ? first_entry_all_ours(settings, list) : std::nullopt;
  const auto entries = settings.elements_of(list);
  for (const auto& entry : entries) {
    const auto handlers = handlers_in(settings, entry);
    const auto ours =
        std::ranges::find_if(handlers, [&](const Element& one) { return is_ours(settings, one); });
    if (ours == handlers.end() || (spared && spared->begin == entry.begin)) {
      continue;
    }
    if (handlers.size() > 1) {
      return *ours;
    }
    return entries.size() > 1 ? entry : list;
  }
  return std::nullopt;
}

// Erases what `choose` finds in each event's list until it finds nothing, and "hooks" with its last list.
void erase_from_lists(SettingsText& settings,
                      const std::function<std::optional<Element>(const Element&)>& choose) {
  for (bool erased = true; erased;) {
    erased = false;
    const auto hooks = settings.member_of(settings.root(), "hooks");
    const auto lists = hooks ? settings.elements_of(*hooks) : std::vector<Element>{};
    for (auto list = lists.begin(); list != lists.end() && !erased; ++list) {
      if (const auto chosen = choose(*list)) {
        const bool is_all_of_hooks = lists.size() == 1 && chosen->begin == list->begin;
        settings.erase(is_all_of_hooks ? *hooks : *chosen);
        erased = true;
      }
    }
  }
}

void erase_our_hooks(SettingsText& settings, std::span<const HookEntry> except) {
  erase_from_lists(settings, [&](const Element& list) {
    return find_ours(settings, list, std::ranges::count(except, list.key, &HookEntry::event) != 0);
  });
}

// What a file says apart from its layout, and from the empty lists that installing and uninstalling loses.
std::string essence_of(std::string text) {
  SettingsText settings{std::move(text)};
  erase_from_lists(settings, [&](const Element& list) {
    return settings.value_of(list).root().dump() == "[]" ? std::optional{list} : std::nullopt;
  });
  if (const auto hooks = settings.member_of(settings.root(), "hooks");
      hooks && settings.elements_of(*hooks).empty()) {
    settings.erase(*hooks);
  }
  auto with_comments = settings.text();
  std::erase_if(with_comments, is_space);
  return with_comments + settings.value_of(settings.root()).root().dump();
}

} // namespace

FileEdit with_hooks(SavedFile file, std::span<const HookEntry> entries, const SettingsDialect& dialect) {
  auto settings = open_settings(file, dialect, entries);
  const bool had_ours = !our_handlers(settings.value_of(settings.root()).root()).empty();
  for (const auto& entry : entries) {
    set_entry(settings, entry, dialect);
  }
  erase_our_hooks(settings, entries);
  FileEdit edit{.text = settings.text(), .installs = counted(entries.size(), "hook")};
  // The backup worth having is the one from before our hooks.
  if (!file.text) {
    edit.backup = FileEdit::Backup::remove;
  } else if (had_ours && file.backup) {
    edit.backup = FileEdit::Backup::keep;
  }
  edit.old = std::move(file);
  return edit;
}

FileEdit without_hooks(SavedFile file, const SettingsDialect& dialect) {
  FileEdit edit{.old = std::move(file)};
  const auto& old = edit.old;
  edit.text = old.text;
  if (!mentions_us(old.text.value_or(""))) {
    return edit;
  }
  auto settings = open_settings(old, dialect, {});
  erase_our_hooks(settings, {});
  if (settings.text() == old.text) {
    return edit;
  }
  const auto is_all_that_is_left = [&](const std::optional<std::string>& original) {
    const auto text = text_or_empty_file(original, dialect);
    return fault_in(text, dialect, {}).empty() && essence_of(text) == essence_of(settings.text());
  };
  if (old.backup && is_all_that_is_left(old.backup)) {
    edit.text = old.backup; // to the byte
    edit.backup = FileEdit::Backup::remove;
  } else if (!old.is_link && is_all_that_is_left(std::nullopt)) { // we made it
    edit.text.reset();
    edit.backup = FileEdit::Backup::remove;
  } else {
    edit.text = settings.text();
  }
  return edit;
}

} // namespace cmdwake::agents
