#include "pi.hpp"

#include "../common/file_setup.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

namespace cmdwake::agents::pi {
namespace {

constexpr Agent::Traits k_facts{
    .id = k_id,
    .title = "pi",
    .folder_variable = "PI_CODING_AGENT_DIR",
    .readable_files = "pi's sessions and JSON mode",
    .log_noun = "session",
    .stream_command = "pi --mode json",
    .resume_command = "pi --session",
};

std::string folder() {
  return expand_home(folder_from("PI_CODING_AGENT_DIR", ".pi/agent"));
}

class PiSetup : public PluginSetup {
public:
  PiSetup()
      : PluginSetup({k_id, folder, "extensions/cmdwake.js", current_folder, ".pi/extensions/cmdwake.js",
                     "~/.pi/agent/extensions/cmdwake.js"}) {}

  std::string step_after_install(Scope scope) const override {
    return scope == Scope::project ? "pi loads a project's extensions only once you trust the project." : "";
  }

private:
  // `pi config` switches an extension off by listing it with a sign in front.
  void check_switches(Checks& checks) const override {
    for (const auto& path : {folder() + "/settings.json", current_folder() + "/.pi/settings.json"}) {
      for (const auto& entry : read_settings(path).root()["extensions"].texts()) {
        if (starts_with_any(entry, {"-", "!"}) && contains(entry, "cmdwake")) {
          checks.push_back({Check::Status::broken,
                            format("\"extensions\" in {} switches ours off", abbreviate_home(path)),
                            "remove that entry"});
        }
      }
    }
    if (installed_command(Scope::user).empty()) {
      checks.push_back({Check::Status::note, "a project's extensions load only if you trust the project",
                        "trust it when pi asks"});
    }
  }

  Checks exposure() const override {
    return {{Check::Status::warning,
             "it has no approvals and no sandbox, so its commands run with all your rights",
             "run it in a container"}};
  }
};

class Pi : public Agent {
public:
  explicit Pi(const Setup& its_setup) : Agent(k_facts, its_setup, {.records = {k_session, k_plugin}}) {}

  Strings log_folders() const override {
    Strings folders{folder() + "/sessions"};
    add_unique(folders, expand_home(environment("PI_CODING_AGENT_SESSION_DIR")));
    const auto settings = read_settings(folder() + "/settings.json");
    if (const auto moved = expand_home(settings.root()["sessionDir"].text()); is_absolute(moved)) {
      add_unique(folders, moved);
    }
    return folders;
  }

  AgentPaths paths() const override {
    return {.credentials = {"/.pi/agent/auth.json"},
            .settings = {"/.pi/agent/extensions/cmdwake.js", "/.pi/extensions/cmdwake.js",
                         "/.pi/agent/settings.json", "/.pi/settings.json"},
            .log_folders = {"/.pi", "/.pi/agent", "/.pi/agent/sessions"},
            .start_up = {"/.pi/agent/extensions/", "/.pi/extensions/"}};
  }

  std::optional<std::string> guard_reply(const Event& /*start*/, std::string_view doubt) const override {
    return plugin_objection(doubt);
  }

  // Debian's /usr/bin/pi is another program, which prints digits.
  bool is_present() const override {
    const auto program = find_program(k_id);
    return is_folder(folder()) || (!program.empty() && real_path(program) != "/usr/bin/pi");
  }
};

} // namespace

const Agent& agent() {
  static const PiSetup k_setup;
  static const Pi k_agent{k_setup};
  return k_agent;
}

} // namespace cmdwake::agents::pi
