#include "../common/confinement.hpp"
#include "../common/settings_text.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/unicode.hpp"
#include "exposure.hpp"

#include <algorithm>

namespace cmdwake::agents::claude {
namespace {

// It adds what is absent or null on the way, and an object or list at the end.
Element member_at(SettingsText& settings, std::string_view section, std::string_view key,
                  std::string_view empty) {
  const auto member = [&](const Element& object, std::string_view name, std::string_view blank) {
    const auto found = settings.member_or_new(object, name, blank);
    if (!settings.value_of(found).root()) {
      settings.set_value(found, blank);
    }
    return settings.member_or_new(object, name, blank);
  };
  return member(member(settings.root(), section, "{}"), key, empty);
}

void add_rule(SettingsText& settings, std::string_view list, std::string_view rule) {
  settings.insert(member_at(settings, "permissions", list, "[]"), json_string(rule));
}

bool switch_sandbox_on(SettingsText& settings, const Layers& layers) {
  const bool is_managed = layers.managed_only().setting({"sandbox", "enabled"}) != nullptr;
  if (layers.value({"sandbox", "enabled"}).is_true() || is_managed || obstacle_to_sandbox()) {
    return false;
  }
  settings.set_value(member_at(settings, "sandbox", "enabled", "true"), "true");
  // By default the sandbox would also end the questions about the commands that run in it.
  settings.set_value(member_at(settings, "sandbox", "autoAllowBashIfSandboxed", "false"), "false");
  return true;
}

} // namespace

FileEdit made_safer(SavedFile file, const Layers& layers) {
  layers.require_sound(file.path);
  const auto text = file.text.value_or("");
  SettingsText settings{trim(without_byte_order_mark(text)).empty() ? "{}\n" : text};
  Strings gains;
  Strings costs;

  const bool is_switched_on = switch_sandbox_on(settings, layers);
  if (is_switched_on) {
    gains.emplace_back("the sandbox on");
    costs.emplace_back(
        "A command that needs your keys, such as `git push`, will have to ask to leave the sandbox. On Linux "
        "`git add -A` may fail in it, over placeholders for dot files; `git add FILE` works.");
  }
  // A deny rule for the Read tool holds for commands in the sandbox too.
  if (const auto open = open_to_read_tool(layers); !those_in_use(open).empty()) {
    for (const auto& place : open) {
      const bool is_file = std::ranges::count(k_credential_files, place) != 0;
      add_rule(settings, "deny", format("Read({}{})", place, is_file ? "" : "/**"));
    }
    gains.emplace_back("credentials closed");
  }
  if (const auto forms = unasked_install_forms(layers); !forms.empty()) {
    for (const auto& form : forms) {
      add_rule(settings, "ask", format("Bash({} *)", form));
    }
    gains.emplace_back("a question before installs");
  }
  const bool has_sandbox = is_switched_on || layers.value({"sandbox", "enabled"}).is_true();
  if (has_sandbox && !always_asks_before_leaving_sandbox(layers)) {
    add_rule(settings, "ask", k_rule_on_leaving_sandbox);
    gains.emplace_back("a question before a command leaves the sandbox");
  }
  return Tightening{settings.text(), gains, costs}.as_edit_of(std::move(file));
}

} // namespace cmdwake::agents::claude
