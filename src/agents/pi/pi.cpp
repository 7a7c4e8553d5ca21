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

std::string user_extension() {
  return folder() + "/extensions/cmdwake.js";
}

std::string project_extension() {
  return current_folder() + "/.pi/extensions/cmdwake.js";
}

class PiSetup : public PluginSetup {
public:
  PiSetup() : PluginSetup({k_id, user_extension, project_extension, "~/.pi/agent/extensions/cmdwake.js"}) {}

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
  Pi() : Agent(k_facts) {}

  void add_formats(sources::Formats& formats) const override {
    formats.records.insert(formats.records.end(), {k_session, k_plugin});
  }

  Strings log_folders() const override {
    Strings folders{folder() + "/sessions"};
    add_unique(folders, expand_home(environment("PI_CODING_AGENT_SESSION_DIR")));
    const auto settings = read_settings(folder() + "/settings.json");
    if (const auto moved = expand_home(settings.root()["sessionDir"].text()); is_absolute(moved)) {
      add_unique(folders, moved);
    }
    return folders;
  }

  // A stream has all that the file has, so there is no need to search for that.
  Strings logs_of(const sources::SessionFile& session, const Deadline& /*deadline*/) const override {
    return {session.path};
  }

  void add_paths(AgentPaths& paths) const override {
    paths.credentials.emplace_back("/.pi/agent/auth.json");
    paths.settings.insert(paths.settings.end(),
                          {"/.pi/agent/extensions/cmdwake.js", "/.pi/extensions/cmdwake.js",
                           "/.pi/agent/settings.json", "/.pi/settings.json"});
    paths.start_up.insert(paths.start_up.end(), {"/.pi/agent/extensions/", "/.pi/extensions/"});
    paths.log_folders.insert(paths.log_folders.end(), {"/.pi", "/.pi/agent", "/.pi/agent/sessions"});
  }

  std::optional<std::string> guard_reply(const Event& /*start*/, std::string_view doubt) const override {
    return plugin_objection(doubt);
  }

  const Setup& setup() const override { return m_setup; }

  // Debian's /usr/bin/pi is another program, which prints digits.
  bool is_present() const override {
    const auto program = find_program(k_id);
    return is_folder(folder()) || (!program.empty() && real_path(program) != "/usr/bin/pi");
  }

private:
  PiSetup m_setup;
};

} // namespace

const Agent& agent() {
  static const Pi k_agent;
  return k_agent;
}

} // namespace cmdwake::agents::pi
