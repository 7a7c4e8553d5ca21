#include "../common/hook_reader.hpp"
#include "cmdwake/util/path.hpp"
#include "formats.hpp"
#include "results.hpp"
#include "tools.hpp"

namespace cmdwake::agents::claude {
namespace {

class Hooks : public HookReader {
public:
  explicit Hooks(Context& context) : HookReader(context, k_id) {}

private:
  void describe(Event& call, std::string_view tool, Json input) const override {
    describe_call(call, tool, input);
  }

  void read_result(Event& end) const override { read_success(end, payload().response()); }

  bool read_own_event(std::string_view name) override {
    const auto prompt = payload()["prompt"].text();
    if (name == "PreSkillShellCommand") {
      emit_call(call_event(EventKind::call_started, payload()), payload(), "start");
    } else if (name == "PostToolUseFailure") {
      read_failure();
    } else if (name == "PermissionDenied") {
      read_denial();
    } else if (name == "PostToolBatch") {
      read_batch();
    } else if (name == "UserPromptSubmit" && is_notification(prompt)) {
      for (auto& end : read_notification(blank(EventKind::call_ended), prompt)) {
        m_context.emit_call(std::move(end), "notified");
      }
    } else {
      return false;
    }
    return true;
  }

  Event end_of_call() const {
    auto end = call_event(EventKind::call_ended, payload());
    end.duration_ms = payload()["duration_ms"].integer();
    return end;
  }

  void read_failure() {
    auto end = end_of_call();
    read_error(end, payload()["error"].text());
    // This event is sent only for a call that ran, whatever its text says.
    end.outcome = payload()["is_interrupt"].is_true() ? Outcome::interrupted : Outcome::failed;
    end.refused_by = Refuser::unknown;
    emit_end(std::move(end), "end");
  }

  void read_denial() {
    auto end = end_of_call();
    const bool is_automatic = end.permission_mode == "auto";
    set_refused(end, is_automatic ? Refuser::reviewer : Refuser::unknown, payload()["reason"].text());
    emit_end(std::move(end), "denied");
  }

  // The only payload that names refused and invalid calls, though only its text says which they are.
  void read_batch() {
    for (const auto listed_call : payload()["tool_calls"].items()) {
      const auto call = HookPayload::of_call(listed_call);
      const bool lacks_command = call.tool().text() == "Bash" && !call.input()["command"].is_string();
      if (call.call_id().text().empty() || lacks_command) {
        continue;
      }
      auto end = call_event(EventKind::call_ended, call);
      const auto text = text_of(call.response());
      read_error(end, text);
      const bool may_be_plain_output =
          end.outcome == Outcome::failed && !text.starts_with("<tool_use_error>");
      if (may_be_plain_output) {
        set_exit_code(end, std::nullopt);
        end.output.clear();
      }
      end.presumed = true;
      end.optional = m_context.origin.live;
      emit_call(std::move(end), call, "batch");
    }
  }
};

// As in ~/.claude/projects/FOLDER/SESSION.jsonl, wherever CLAUDE_CONFIG_DIR has moved it.
bool is_own_transcript(std::string_view spelling) {
  const auto path = with_slashes(spelling);
  const auto projects = parent_of(parent_of(path));
  const auto owner = base_name(parent_of(projects));
  return base_name(projects) == "projects" && (contains(owner, "claude") || !owner.starts_with('.'));
}

// Its tools' names start with a capital, and few of them take a command.
bool names_a_foreign_tool(const HookPayload& payload) {
  const auto tool = payload.tool().text();
  if (tool.empty() || tool.starts_with("mcp__")) {
    return false;
  }
  const bool has_command = payload.input()["command"].is_string();
  return is_lower(tool.front()) ||
         (has_command && !listed(tool, "Bash PowerShell Monitor SlashCommand Skill"));
}

// Without its transcript's path nothing marks a payload, so it is taken unless something speaks against that.
Match recognise(Json record, const Origin& origin) {
  const auto payload = HookPayload::in(record);
  if (!payload) {
    return Match::none;
  }
  const auto transcript = payload["transcript_path"].text();
  if (is_own_transcript(transcript)) {
    return contains(transcript, ".claude") ? Match::certain : Match::possible;
  }
  // It sends no time. People's loggers add one, often to a payload that they have trimmed.
  const bool states_time = payload["timestamp"] && (!transcript.empty() || !origin.agent.empty());
  const bool is_said_to_be_anothers = !origin.agent.empty() && origin.agent != k_id;
  if (states_time || is_said_to_be_anothers || names_a_foreign_tool(payload)) {
    return Match::none;
  }
  return Match::possible;
}

} // namespace

const FormatEntry k_hooks{recognise, sources::make_format<Hooks>};

} // namespace cmdwake::agents::claude
