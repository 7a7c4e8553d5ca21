#include "copilot.hpp"

#include "../common/hook_reader.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::agents::copilot {
namespace {

constexpr Agent::Traits k_facts{
    .id = k_id,
    .title = "Copilot CLI",
    .folder_variable = "COPILOT_HOME",
    .readable_files = "Copilot CLI's events.jsonl and JSON output",
    .log_noun = "session",
    .uses_powershell_on_windows = true,
    .stream_command = "copilot --output-format json -p",
    .resume_command = "copilot --resume",
    .notices = NoticeForm::markdown,
};

class Copilot : public Agent {
public:
  Copilot() : Agent(k_facts, copilot::setup(), {.records = {k_events, k_hooks}}) {}

  Strings log_folders() const override { return {folder() + "/session-state"}; }

  // A session's folder also holds the files that the agent made for itself.
  bool is_no_log(std::string_view path) const override {
    return base_name(parent_of(parent_of(path))) == "session-state" &&
           !base_name(path).starts_with("events.");
  }

  Strings logs_of(const sources::SessionFile& session, const Deadline& /*deadline*/) const override {
    if (!session.path.empty()) {
      return {session.path};
    }
    return {format("{}/session-state/{}/events.jsonl", folder(), base_name(session.session))};
  }

  AgentPaths paths() const override {
    return {.credentials = {"/.copilot/config.json"},
            .settings = {"/.copilot/hooks/cmdwake.json", "/.github/hooks/cmdwake.json",
                         "/.copilot/settings.json", "/.github/copilot/settings.json",
                         "/.github/copilot/settings.local.json"},
            .managed_folders = {"/etc/github-copilot"},
            .log_folders = {"/.copilot", "/.copilot/session-state"},
            .scratch = {"/.copilot/session-state/*/plan.md", "/.copilot/session-state/*/files/*"},
            .start_up = {"/.copilot/hooks/", "/.github/hooks/"},
            .unchecked_starts = {"copilot --allow-all"}};
  }

  // It reads its own form from a camelCase hook, and Claude Code's from a PascalCase one.
  std::optional<std::string> guard_reply(const Event& /*start*/, std::string_view doubt) const override {
    const JsonDocument nested{permission_decision("ask", doubt)};
    return JsonWriter{}
        .add("permissionDecision", "ask")
        .add("permissionDecisionReason", doubt)
        .add_raw("hookSpecificOutput", nested.root()["hookSpecificOutput"].dump())
        .finish();
  }

  // It shows no reply to a hook, but it does show a line of progress.
  std::string notice_reply(std::string_view notice) const override {
    return JsonWriter{}.add("type", "progress").add("message", notice).finish();
  }

  bool is_present() const override { return is_folder(folder()) || Agent::is_present(); }
};

} // namespace

const Agent& agent() {
  static const Copilot k_agent;
  return k_agent;
}

std::string folder() {
  return folder_from("COPILOT_HOME", ".copilot");
}

} // namespace cmdwake::agents::copilot
