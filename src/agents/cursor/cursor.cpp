#include "cursor.hpp"

#include "../common/file_setup.hpp"
#include "../common/settings_setup.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

namespace cmdwake::agents::cursor {
namespace {

using Status = Check::Status;

constexpr Agent::Traits k_facts{
    .id = k_id,
    .title = "Cursor",
    .readable_files = "Cursor transcripts and stream-json",
    .log_noun = "transcript",
    .uses_powershell_on_windows = true,
    .stream_command = "cursor-agent -p --output-format stream-json",
    .resume_command = "cursor-agent --resume",
    .notices = NoticeForm::none,
};

#ifdef __APPLE__
constexpr std::string_view k_managed = "/Library/Application Support/Cursor/hooks.json";
#else
constexpr std::string_view k_managed = "/etc/cursor/hooks.json";
#endif

std::string folder() {
  return resolve_path(folder_from("HOME", "."), ".cursor");
}

std::string with_dashes(std::string_view name) {
  std::string dashed;
  for (const char c : name) {
    if (is_alnum(c)) {
      dashed += c;
    } else if (!dashed.empty() && !dashed.ends_with('-')) {
      dashed += '-';
    }
  }
  return dashed;
}

// A project's folder is named "home-dev-site" for /home/dev/site. A dash may stand for any punctuation, so
// only a folder that exists here can be found.
std::string find_dashed(const std::string& parent, std::string_view dashed) {
  for (const auto& path : entries_of(parent)) {
    const auto name = with_dashes(base_name(path));
    if (name == dashed && is_folder(path)) {
      return path;
    }
    if (!name.empty() && dashed.starts_with(name + "-")) {
      if (auto found = find_dashed(path, dashed.substr(name.size() + 1)); !found.empty()) {
        return found;
      }
    }
  }
  return {};
}

class CursorSetup : public SharedFileSetup {
public:
  CursorSetup()
      : SharedFileSetup({k_id, folder, "hooks.json", project_here, ".cursor/hooks.json", k_managed}) {}

private:
  // beforeShellExecution is the only one that tells of the sandbox, and the only one at which the guard can
  // ask.
  std::string_view events() const override {
    return "sessionStart beforeSubmitPrompt preToolUse beforeShellExecution postToolUse postToolUseFailure "
           "stop sessionEnd";
  }

  std::string entry_for(const std::string& command) const override {
    return format(R"({{"command": {}, "timeout": 10}})", json_string(command));
  }

  std::string_view empty_file() const override { return "{\n  \"version\": 1\n}\n"; }

  void check_file(const SavedFile& file, Checks& checks) const override {
    SharedFileSetup::check_file(file, checks);
    if (!read_settings(file.path).root()["version"].integer()) {
      checks.push_back(
          {Status::warning, "that file has no \"version\", so Cursor may ignore it", "add \"version\": 1"});
    }
  }

  Checks exposure() const override {
    const auto settings = read_settings(folder() + "/cli-config.json");
    Checks checks{
        {Status::note, "the editor's run mode is not read; each call says whether it was sandboxed"}};
    if (settings.root()["approvalMode"].text() == "unrestricted") {
      checks.push_back({Status::warning, "its command line runs commands without asking",
                        "set approvalMode to \"allowlist\" in ~/.cursor/cli-config.json"});
    }
    if (settings.root()["sandbox"]["mode"].text() == "disabled") {
      checks.push_back({Status::warning, "its command line has the sandbox off",
                        "set sandbox.mode to \"enabled\" in ~/.cursor/cli-config.json"});
    }
    return checks;
  }
};

class Cursor : public Agent {
public:
  explicit Cursor(const Setup& its_setup)
      : Agent(k_facts, its_setup, {.records = {k_hooks, k_stream, k_transcript}}) {}

  Strings log_folders() const override { return {folder() + "/projects"}; }

  bool is_no_log(std::string_view path) const override {
    return parent_of(parent_of(path)).ends_with("/.cursor/projects") &&
           base_name(path) != "agent-transcripts";
  }

  std::string cwd_of_log(const std::string& path) const override {
    const auto project = between(path, "/.cursor/projects/", "/agent-transcripts/");
    return project.empty() ? "" : find_dashed("/", project);
  }

  AgentPaths paths() const override {
    return {.credentials = {"/.config/cursor/auth.json", "/Cursor/User/globalStorage/state.vscdb"},
            .settings = {"/.cursor/hooks.json"},
            .managed_folders = {"/etc/cursor"},
            .log_folders = {"/.cursor/projects"},
            .scratch = {"/.cursor/plans/*"},
            .start_up = {"/.cursor/cli-config.json", "/.cursor/cli.json", "/.cursor/permissions.json",
                         "/.cursor/sandbox.json", "/.cursor/mcp.json", "/.cursor/hooks/"},
            .approvals = {"/.cursor/cli.json"},
            .rewritten = {"/.cursor/cli-config.json"},
            .unchecked_starts = {"cursor-agent -f", "cursor-agent --force"}};
  }

  // It asks only at beforeShellExecution. A hook in Claude Code's settings gets only preToolUse, and there a
  // question would let the command run.
  std::optional<std::string> guard_reply(const Event& start, std::string_view doubt) const override {
    const bool can_ask = start.lane == Lane::before && start.tool_kind == ToolKind::shell;
    if (!can_ask && start.tool_kind == ToolKind::shell &&
        (has_guard(Scope::user) || has_guard(Scope::project))) {
      return std::nullopt;
    }
    return JsonWriter{}
        .add("permission", can_ask ? "ask" : "deny")
        .add("user_message", doubt)
        .add("agent_message", doubt)
        .finish();
  }

  bool is_present() const override {
    return is_folder(folder()) || Agent::is_present() || !find_program("cursor-agent").empty();
  }

private:
  bool has_guard(Scope scope) const { return HookOptions::of(setup.installed_command(scope)).guard == true; }
};

} // namespace

const Agent& agent() {
  static const CursorSetup k_setup;
  static const Cursor k_agent{k_setup};
  return k_agent;
}

} // namespace cmdwake::agents::cursor
