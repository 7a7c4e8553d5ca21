#include "validation.hpp"

#include "cmdwake/util/format.hpp"

#include <algorithm>
#include <array>

namespace cmdwake::agents::claude {
namespace {

// A wrong value of any of about two hundred settings makes the client drop the file, and they change with
// each release. These are the ones that bear on hooks, permissions and the sandbox, and those that people
// often edit. Each was given a wrong value in this version, and the hooks beside it did not run.
constexpr Version k_tried_version{2, 1, 358};

struct Type {
  bool (Json::*fits)() const;
  std::string_view described;
};

constexpr Type k_boolean{&Json::is_boolean, "true or false, without quotes"};
constexpr Type k_number{&Json::is_number, "a number, without quotes"};
constexpr Type k_text{&Json::is_string, "a string"};
constexpr Type k_list{&Json::is_array, "a list"};
constexpr Type k_object{&Json::is_object, "an object"};

struct TypedSettings {
  std::string_view within; // the steps to their object, joined by dots
  Type type;
  std::string_view names;
};

constexpr auto k_types = std::to_array<TypedSettings>({
    {"", k_boolean, "allowManagedHooksOnly disableAllHooks includeCoAuthoredBy"},
    {"", k_number, "cleanupPeriodDays"},
    {"", k_object, "enabledPlugins env permissions sandbox statusLine"},
    {"", k_text, "model"},
    {"permissions", k_list, "additionalDirectories allow ask deny"},
    {"permissions", k_text, "defaultMode"},
    {"sandbox", k_boolean, "allowUnsandboxedCommands autoAllowBashIfSandboxed enabled failIfUnavailable"},
    {"sandbox", k_list, "excludedCommands"},
    {"sandbox", k_object, "credentials filesystem network"},
    {"sandbox.network", k_list, "allowedDomains deniedDomains"},
    {"sandbox.filesystem", k_list, "allowRead allowWrite denyRead denyWrite"},
});

Json setting_at(std::string_view dotted_steps, Json settings) {
  for (const auto step : split(dotted_steps, '.')) {
    if (!step.empty()) {
      settings = settings[step];
    }
  }
  return settings;
}

std::string wrong_type_in(Json settings) {
  for (const auto& [within, type, names] : k_types) {
    for (const auto& [name, value] : setting_at(within, settings).members()) {
      if (listed(name, names) && !(value.*type.fits)()) {
        return format("{}{}{} must be {}", within, within.empty() ? "" : ".", name, type.described);
      }
    }
  }
  return {};
}

bool is_valid_handler(Json handler) {
  const bool lacks_command = handler["type"].text() == "command" && !handler["command"].is_string();
  const bool has_bad_timeout = handler["timeout"] && !handler["timeout"].is_number();
  return handler["type"].is_string() && !lacks_command && !has_bad_timeout;
}

bool is_valid_group(Json group) {
  const bool has_bad_matcher = group["matcher"] && !group["matcher"].is_string();
  return !has_bad_matcher && group["hooks"].is_array() &&
         std::ranges::all_of(group["hooks"].items(), is_valid_handler);
}

// A malformed hook for any other event is only skipped.
std::string wrong_hook_in(Json settings) {
  for (const auto* event : {"PreToolUse", "PermissionRequest"}) {
    if (!std::ranges::all_of(settings["hooks"][event].items(), is_valid_group)) {
      return format(
          R"(each entry of hooks.{} must have the form {{"hooks": [{{"type": "command", "command": "..."}}]}})",
          event);
    }
  }
  return {};
}

} // namespace

std::string fault_in_settings(Json settings, const std::optional<Version>& client) {
  if (auto fault = wrong_type_in(settings); !fault.empty()) {
    return fault;
  }
  if (auto fault = wrong_hook_in(settings); !fault.empty()) {
    return fault;
  }
  if (settings["cleanupPeriodDays"].integer().value_or(1) < 1) {
    return "cleanupPeriodDays must be 1 or more";
  }
  constexpr std::string_view k_modes = "acceptEdits auto bypassPermissions default dontAsk plan manual";
  const bool may_know_more_modes = client > k_tried_version;
  if (const auto mode = settings["permissions"]["defaultMode"];
      mode && !listed(mode.text(), k_modes) && !may_know_more_modes) {
    return "permissions.defaultMode must be one of: " + replace_all(k_modes, " ", ", ");
  }
  return {};
}

} // namespace cmdwake::agents::claude
