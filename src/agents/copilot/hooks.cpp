#include "../common/session_reader.hpp"
#include "calls.hpp"
#include "copilot.hpp"

// Hook payloads, in either dialect: the spelling of the event in the hook file selects it.
namespace cmdwake::agents::copilot {
namespace {

// A camelCase payload does not name its event, but its fields show which it is.
std::string_view event_of(Json payload) {
  if (const auto name = payload.any({"hook_event_name", "hookName"})) {
    return name.text();
  }
  if (payload["toolName"]) {
    if (payload["toolResult"]) {
      return "PostToolUse";
    }
    return payload["error"] ? "PostToolUseFailure" : "PreToolUse";
  }
  if (payload["prompt"]) {
    return "UserPromptSubmit";
  }
  if (payload["source"]) {
    return "SessionStart";
  }
  if (payload["stopReason"] && !payload["agentName"]) {
    return "Stop";
  }
  return payload["reason"] ? "SessionEnd" : "";
}

class Hooks : public SessionReader {
public:
  explicit Hooks(Context& context) : SessionReader(context, k_id, Route::hook) {}

  void read(Json payload) override {
    // A sub-agent's payloads have its own id in the place of the session's.
    m_session = payload.any({"parent_agent_id", "parentAgentId", "session_id", "sessionId"}).text();
    m_subagent = payload.any({"agent_id", "agentId"}).text();
    m_cwd = payload["cwd"].text();
    const auto name = event_of(payload);
    if (name == "PreToolUse") {
      const bool is_camel_case = !payload["hook_event_name"];
      emit_unnamed_call(call_event(EventKind::call_started, payload),
                        is_camel_case ? Lane::second : Lane::before);
    } else if (listed(name, "PostToolUse PostToolUseFailure")) {
      read_end(payload);
    } else if (name == "UserPromptSubmit") {
      emit_prompt(payload["prompt"].text());
    } else if (name == "SessionStart") {
      emit_marker(EventKind::session_started);
    } else if (listed(name, "Stop SessionEnd") && m_subagent.empty()) {
      emit_turn_end(name == "SessionEnd");
      catch_up_later(payload.any({"transcript_path", "transcriptPath"}).text());
    } else if (!contains(lower(name), "permission")) { // those are about a call that PreToolUse reported
      m_context.pass_over(payload);
    }
  }

private:
  Event call_event(EventKind kind, Json payload) const {
    const auto tool = required_tool(payload.any({"tool_name", "toolName"}));
    auto event = blank(kind);
    describe_call(event, tool, payload.any({"tool_input", "toolArgs"}));
    return event;
  }

  void read_end(Json payload) {
    auto end = call_event(EventKind::call_ended, payload);
    const auto result = payload.any({"tool_result", "toolResult"});
    const auto text = result.any({"text_result_for_llm", "textResultForLlm"}).text();
    const auto type = result.any({"result_type", "resultType"}).text();
    if (type == "success") {
      read_result(end, text);
    } else if (listed(type, "denied rejected")) {
      set_refused(end, Refuser::unknown, text);
    } else {
      read_error(end, result ? text : payload["error"].text());
    }
    emit_unnamed_call(std::move(end));
  }
};

bool is_camel_case_payload(Json record) {
  const bool has_common_fields = record["timestamp"].integer() && record["cwd"] && !record["type"];
  return has_common_fields && !record.any({"session_id", "hookEventName", "tool_input"}) &&
         (record["sessionId"] || record["toolArgs"] || !event_of(record).empty());
}

// It is Claude Code's form with a time, less the fields that Claude Code, Codex and VS Code always send.
bool is_pascal_case_payload(Json record) {
  if (!record["hook_event_name"] || !record["timestamp"].is_string() || !record["session_id"]) {
    return false;
  }
  if (const auto path = record["transcript_path"]) {
    return path.text().ends_with("events.jsonl");
  }
  const auto time = record["timestamp"].text();
  const bool is_written_by_javascript = time.size() == 24 && time.ends_with('Z');
  return is_written_by_javascript && record["cwd"] &&
         !record.any({"tool_use_id", "tool_response", "permission_mode", "prompt_id", "turn_id"});
}

bool is_payload(Json record) {
  return is_camel_case_payload(record) || is_pascal_case_payload(record);
}

} // namespace

const FormatEntry k_hooks{sources::certain_if<is_payload>, sources::make_format<Hooks>};

} // namespace cmdwake::agents::copilot
