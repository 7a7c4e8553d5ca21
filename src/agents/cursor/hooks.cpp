#include "../common/session_reader.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cursor.hpp"

// Hook payloads, also those that come by the hooks in Claude Code's settings. They hold the user's address,
// which is never read.
namespace cmdwake::agents::cursor {
namespace {

bool is_payload(Json record) {
  return record["cursor_version"] || (record["conversation_id"] && record["workspace_roots"]);
}

// On Windows a root is written as "/c:/site".
std::string_view root_of(Json payload) {
  const auto root = payload["workspace_roots"].at(0).text();
  return root.starts_with('/') && has_drive(root.substr(1)) ? root.substr(1) : root;
}

class Hooks : public SessionReader {
public:
  explicit Hooks(Context& context) : SessionReader(context, k_id, Route::hook) {}

  void read(Json payload) override {
    m_session = payload.any({"conversation_id", "session_id"}).text();
    m_cwd = payload["cwd"].text().empty() ? root_of(payload) : payload["cwd"].text();
    // In print mode it is the session's id, and no hook reports the prompt.
    m_turn = payload["generation_id"].text() == m_session ? "" : payload["generation_id"].text();
    const auto name = payload["hook_event_name"].text();
    if (listed(name, "preToolUse postToolUse postToolUseFailure")) {
      read_tool_use(name, payload);
    } else if (name == "beforeSubmitPrompt") {
      emit_prompt(payload["prompt"].text(), m_turn);
    } else if (name == "sessionStart") {
      emit_marker(EventKind::session_started, m_session);
    } else if (listed(name, "stop sessionEnd")) {
      emit_turn_end(name == "sessionEnd");
      if (m_turn.empty()) {
        catch_up_later(payload["transcript_path"].text());
      }
    } else if (name.empty()) {
      throw BadRecord{"a hook payload's \"hook_event_name\" is missing or is not text"};
    } else {
      read_event_of_one_tool(name, payload);
    }
  }

private:
  void read_tool_use(std::string_view name, Json payload) {
    const auto tool = required_tool(payload["tool_name"]);
    auto event = blank(name == "preToolUse" ? EventKind::call_started : EventKind::call_ended);
    describe_call(event, tool, payload["tool_input"]);
    event.duration_ms = payload["duration"].integer();
    if (name == "postToolUse") {
      read_success(event, JsonDocument{payload["tool_output"].text()}.root());
    } else if (name == "postToolUseFailure") {
      read_failure(event, payload);
    }
    // An edit starts with a Read that has the same id. The Write that follows then decides what the call was.
    event.presumed = tool == "Read" && event.kind == EventKind::call_ended;
    if (payload["tool_use_id"].text().empty()) {
      emit_unnamed_call(std::move(event));
      return;
    }
    event.call = fingerprint({m_session, payload["tool_use_id"].text()});
    m_context.emit_call(std::move(event), format("{} {}", name, tool));
  }

  // A command that was never approved is reported as exit 0 with no output.
  static void read_success(Event& end, Json result) {
    if (end.tool_kind != ToolKind::shell) {
      end.outcome = result["isError"].is_true() ? Outcome::failed : Outcome::ok;
      return;
    }
    end.output = result.any({"output", "stdout"}).text();
    const auto code = result["exitCode"].integer();
    if (code != 0 || !end.output.empty()) {
      set_exit_code(end, code);
    }
  }

  static void read_failure(Event& end, Json payload) {
    constexpr std::string_view k_silent_failure = "Command failed with exit code ";
    const auto message = payload["error_message"].text();
    const auto type = payload["failure_type"].text();
    if (type == "permission_denied") {
      set_refused(end, contains(message, "by a hook") ? Refuser::hook : Refuser::unknown, message);
    } else if (type == "timeout" || payload["is_interrupt"].is_true()) {
      end.outcome = Outcome::interrupted;
    } else if (const auto code = whole_integer(after(message, k_silent_failure));
               code.value_or(0) != 0 && message.starts_with(k_silent_failure)) {
      set_exit_code(end, code);
    } else {
      set_failed(end, message);
    }
  }

  // These have no id. They come as well as the events above, and only they say whether there was a sandbox.
  void read_event_of_one_tool(std::string_view name, Json payload) {
    auto event = blank(name.starts_with("before") ? EventKind::call_started : EventKind::call_ended);
    if (listed(name, "beforeShellExecution afterShellExecution")) {
      describe_call(event, "Shell", payload);
      event.output = payload["output"].text();
    } else if (listed(name, "beforeMCPExecution afterMCPExecution")) {
      describe_call(event, format("MCP:{}", payload["tool_name"].text()), payload["tool_input"]);
    } else if (name == "afterFileEdit") {
      describe_call(event, "Write", payload);
      event.outcome = Outcome::ok;
    } else if (name == "beforeReadFile") {
      describe_call(event, "Read", payload);
    } else {
      m_context.pass_over(payload);
      return;
    }
    if (payload["sandbox"].is_boolean()) {
      event.sandbox = payload["sandbox"].is_true() ? "on" : "off";
    }
    emit_unnamed_call(std::move(event));
  }
};

} // namespace

const FormatEntry k_hooks{sources::certain_if<is_payload>, sources::make_format<Hooks>};

} // namespace cmdwake::agents::cursor
