#include "../common/file_setup.hpp"
#include "../common/settings_setup.hpp"
#include "cmdwake/util/embedded.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "opencode.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace cmdwake::agents::opencode {
namespace {

using Status = Check::Status;

// Weakest first. The documents must outlive what is read from them.
std::vector<JsonDocument> read_documents() {
  std::vector<JsonDocument> documents;
  const auto add_folder = [&](const std::string& folder) {
    documents.push_back(read_settings(folder + "/opencode.json"));
    documents.push_back(read_settings(folder + "/opencode.jsonc"));
  };
  add_folder(settings_folder());
  documents.push_back(read_settings(environment("OPENCODE_CONFIG")));
  add_folder(project_here());
  add_folder(project_here() + "/.opencode");
  documents.emplace_back(environment("OPENCODE_CONFIG_CONTENT"));
  documents.emplace_back(format(R"({{"permission": {}}})", environment("OPENCODE_PERMISSION")));
  return documents;
}

// What the settings say of any command, for the tools that a pattern matches.
struct Permission {
  std::string tools;
  std::string_view effect;
};

// The setting is one effect, or has one for each tool, or one for each pattern of a tool. A stronger file
// changes an entry where it stands, and the last entry that matches decides.
std::string_view effect_on_commands(const std::vector<JsonDocument>& documents) {
  std::vector<Permission> permissions;
  const auto set = [&](std::string_view tools, Json setting) {
    const auto effect = (setting.is_string() ? setting : setting["*"]).text();
    auto known = std::ranges::find(permissions, tools, &Permission::tools);
    if (known == permissions.end()) {
      permissions.push_back({std::string{tools}, effect});
    } else if (!effect.empty()) {
      known->effect = effect;
    }
  };
  for (const auto& document : documents) {
    const auto setting = document.root()["permission"];
    if (setting.is_string()) {
      set("*", setting);
    }
    for (const auto& [tools, for_them] : setting.members_as_written()) {
      set(tools, for_them);
    }
  }
  std::string_view last;
  for (const auto& [tools, effect] : permissions) {
    const bool covers_commands =
        fnmatch(tools.c_str(), "bash", 0) == 0 || fnmatch(tools.c_str(), "shell", 0) == 0;
    if (covers_commands && !effect.empty()) {
      last = effect;
    }
  }
  return last;
}

class OpencodeSetup : public PluginSetup {
public:
  OpencodeSetup()
      : PluginSetup({k_id, settings_folder, "plugins/cmdwake.js", project_here,
                     ".opencode/plugins/cmdwake.js", "~/.config/opencode/plugins/cmdwake.js"}) {}

  FileEdit install(Scope scope, const std::string& command) const override {
    auto edit = PluginSetup::install(scope, command);
    edit.companions.push_back(edit_of_toasts(scope, std::string{embedded::toast_plugin()}));
    return edit;
  }

  FileEdit uninstall(Scope scope) const override {
    auto edit = PluginSetup::uninstall(scope);
    edit.companions.push_back(edit_of_toasts(scope, std::nullopt));
    return edit;
  }

private:
  FileEdit edit_of_toasts(Scope scope, std::optional<std::string> text) const {
    return {.old = SavedFile::read(resolve_path(parent_of(file(scope)), "cmdwake-notice/tui.js")),
            .text = std::move(text),
            .backup = FileEdit::Backup::remove};
  }

  void check_switches(Checks& checks) const override {
    if (listed(environment("OPENCODE_PURE"), "1 true")) {
      checks.push_back({Status::broken, "OPENCODE_PURE is set, so no plug-in loads", "unset it"});
    }
  }

  Checks exposure() const override {
    const Check sandbox{Status::warning, "it has no sandbox, so its commands run with all your rights",
                        "run it in a container"};
    if (listed(effect_on_commands(read_documents()), "ask deny")) {
      return {sandbox, {Status::ok, "a command needs your approval, unless a rule allows it"}};
    }
    return {sandbox,
            {Status::warning, "by default it runs commands without asking",
             format(R"(set "permission": {{"bash": "ask"}} in {}/opencode.json, after any "*")",
                    abbreviate_home(settings_folder()))}};
  }
};

} // namespace

const Setup& setup() {
  static const OpencodeSetup k_setup;
  return k_setup;
}

} // namespace cmdwake::agents::opencode
