#include "../common/file_setup.hpp"
#include "../common/layers.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "gemini.hpp"

namespace cmdwake::agents::gemini {
namespace {

using Status = Check::Status;

#ifdef __APPLE__
constexpr std::string_view k_managed = "/Library/Application Support/GeminiCli/settings.json";
#else
constexpr std::string_view k_managed = "/etc/gemini-cli/settings.json";
#endif

std::string path_from(const char* variable, std::string_view usual) {
  const auto path = environment(variable);
  return path.empty() ? std::string{usual} : path;
}

Layers read_layers(const Setup& setup) {
  const auto managed = path_from("GEMINI_CLI_SYSTEM_SETTINGS_PATH", k_managed);
  const auto defaults =
      path_from("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", format("{}/system-defaults.json", parent_of(managed)));
  Layers layers;
  for (const auto& path : {managed, setup.file(Scope::project), setup.file(Scope::user), defaults}) {
    layers.files.push_back({.path = path, .document = read_settings(path)});
  }
  return layers;
}

// The variable that makes it distrust every folder, whatever else is set; empty if there is none.
std::string_view distrusting_variable() {
  if (environment("GEMINI_RESTRICTED_MODE") == "true") {
    return "GEMINI_RESTRICTED_MODE";
  }
  return environment("GEMINI_CLI_TRUST_WORKSPACE") == "false" ? "GEMINI_CLI_TRUST_WORKSPACE" : "";
}

enum class Trust { given, refused, not_asked };

// The longest rule that covers this folder decides.
Trust trust_here(const Layers& layers) {
  const auto asks = layers.value({"security", "folderTrust", "enabled"});
  if ((asks.is_boolean() && !asks.is_true()) || environment("GEMINI_CLI_TRUST_WORKSPACE") == "true") {
    return Trust::given;
  }
  const auto rules =
      read_settings(path_from("GEMINI_CLI_TRUSTED_FOLDERS_PATH", folder() + "/trustedFolders.json"));
  std::size_t longest = 0;
  auto trust = Trust::not_asked;
  for (const auto& [path, level] : rules.root().members()) {
    const std::string covered{level.text() == "TRUST_PARENT" ? parent_of(path) : path};
    if (path.size() > longest && is_within(real_path(current_folder()), real_path(covered))) {
      longest = path.size();
      trust = level.text() == "DO_NOT_TRUST" ? Trust::refused : Trust::given;
    }
  }
  return trust;
}

class GeminiSetup : public SharedFileSetup {
public:
  GeminiSetup()
      : SharedFileSetup({k_id, folder, "settings.json", current_folder, ".gemini/settings.json", k_managed}) {
  }

private:
  std::string_view events() const override {
    return "SessionStart BeforeAgent BeforeTool AfterTool Notification AfterAgent SessionEnd";
  }

  // The time limit is in milliseconds.
  std::string entry_for(const std::string& command) const override {
    return format(
        R"({{"hooks": [{{"name": "cmdwake", "type": "command", "command": {}, "timeout": 10000}}]}})",
        json_string(never_failing(command)));
  }

  void check_file(const SavedFile& file, Checks& checks) const override {
    SharedFileSetup::check_file(file, checks);
    check_cannot_fail(file, "BeforeTool", checks);
  }

  void check_switches(Checks& checks) const override {
    const auto layers = read_layers(*this);
    if (const auto enabled = layers.value({"hooksConfig", "enabled"}); enabled && !enabled.is_true()) {
      checks.push_back(
          switched_off_by("hooksConfig.enabled", layers.setting({"hooksConfig", "enabled"})->name()));
    }
    for (const auto& layer : layers.files) {
      const auto disabled = layer.root()["hooksConfig"]["disabled"].texts();
      if (std::ranges::any_of(disabled, [](const std::string& name) { return contains(name, "cmdwake"); })) {
        checks.push_back({Status::broken, format("hooksConfig.disabled in {} lists our hook", layer.name()),
                          "remove it from that list"});
      }
    }
    const auto trust = trust_here(layers);
    if (const auto variable = distrusting_variable(); !variable.empty()) {
      checks.push_back({Status::broken,
                        format("{} makes it distrust every folder, so no hook runs", variable), "unset it"});
    } else if (trust == Trust::refused) {
      checks.push_back({Status::broken, "you chose not to trust this folder, so no hook runs in it",
                        "change that in trustedFolders.json, or run `cmdwake import` after each session"});
    } else if (trust == Trust::not_asked) {
      checks.push_back({Status::warning, "this folder is not trusted, so no hook runs in it",
                        "trust it when Gemini CLI asks, or run `cmdwake import` after each session"});
    }
  }

  Checks exposure() const override {
    const auto layers = read_layers(*this);
    const auto setting = layers.value({"tools", "sandbox"});
    const auto variable = environment("GEMINI_SANDBOX");
    const bool is_set = setting.is_true() || !setting.text().empty() || setting["enabled"].is_true();
    if (variable.empty() ? is_set : !listed(variable, "0 false")) {
      return {{Status::ok, "the whole client runs in a sandbox"},
              {Status::warning, "its hooks run in that sandbox too, and may not reach the store",
               "run `cmdwake import` after each session"}};
    }
    if (layers.value({"security", "toolSandboxing"}).is_true()) {
      return {{Status::ok, "its tools run in a sandbox"}};
    }
    return {{Status::warning, "no sandbox is set, so its commands run with all your rights",
             "set security.toolSandboxing to true in " + abbreviate_home(file(Scope::user))}};
  }
};

} // namespace

const Setup& setup() {
  static const GeminiSetup k_setup;
  return k_setup;
}

} // namespace cmdwake::agents::gemini
