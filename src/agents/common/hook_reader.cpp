#include "hook_reader.hpp"

#include "cmdwake/util/json_writer.hpp"

#include <algorithm>

namespace cmdwake::agents {

void HookReader::read(Json record) {
  m_payload = HookPayload::in(record);
  const auto turn = m_payload["turn_id"];
  m_context.estimate_from(turn ? turn.text() : m_payload.session().text());
  m_context.last_session = m_payload.session().text();
  m_context.last_agent = m_agent;

  const auto name = m_payload.event_name();
  if (name.empty()) {
    throw BadRecord{"a hook payload's \"hook_event_name\" is missing or is not text"};
  }
  if (read_own_event(name)) {
    return;
  }
  if (name == "PreToolUse") {
    emit_call(call_event(EventKind::call_started, m_payload), m_payload, "start");
  } else if (name == "PostToolUse") {
    auto end = call_event(EventKind::call_ended, m_payload);
    end.duration_ms = m_payload["duration_ms"].integer();
    read_result(end);
    emit_end(std::move(end), "end");
  } else if (name == "UserPromptSubmit") {
    read_prompt();
  } else if (name == "PermissionRequest" && m_payload.tool().is_string()) {
    read_permission_request();
  } else if (m_payload.input().any({"command", "cmd"})) {
    read_call_of_unknown_event();
  } else {
    read_other(name);
  }
}

Event HookReader::blank(EventKind kind) const {
  auto event = m_context.event(kind, m_agent, Route::hook, m_payload.session().text());
  event.subagent = m_payload["agent_id"].text();
  event.turn = m_payload.fields().any({"prompt_id", "turn_id"}).text();
  event.cwd = m_payload["cwd"].text();
  event.permission_mode = m_payload["permission_mode"].text();
  return event;
}

Event HookReader::call_event(EventKind kind, const HookPayload& call) const {
  const bool is_bare_command = !call.tool() && call.input()["command"];
  const auto tool = is_bare_command ? "Bash" : required_tool(call.tool());
  auto event = blank(kind);
  describe(event, tool, call.input());
  return event;
}

void HookReader::emit_call(Event event, const HookPayload& call, std::string_view phase) {
  std::string id{call.call_id().text()};
  if (id.empty()) {
    id = m_context.id_for(m_context.origin.live ? "" : call.fields().dump());
    event.lane = event.kind == EventKind::call_started ? Lane::before : Lane::after;
  }
  if (event.call.empty()) {
    event.call = id;
  }
  m_context.emit(std::move(event), id, phase);
}

void HookReader::emit_end(Event end, std::string_view phase) {
  emit_call(std::move(end), m_payload, phase);
  point_to_session_file("transcript_path", false);
}

void HookReader::read_prompt() {
  if (!m_payload["prompt"].is_string()) {
    throw BadRecord{"a hook payload's \"prompt\" is missing or is not text"};
  }
  auto event = blank(EventKind::prompt);
  event.text = m_payload["prompt"].text();
  if (event.turn.empty()) {
    m_context.emit_unnamed(std::move(event), m_payload.fields().dump(), "prompt");
    return;
  }
  const auto id = event.turn;
  const auto former_id = event.turn + event.text;
  m_context.emit_renamed(std::move(event), id, former_id, "prompt");
}

void HookReader::read_permission_request() {
  auto request = call_event(EventKind::permission_asked, m_payload);
  request.call.clear();
  m_context.emit(std::move(request), m_context.id_for(m_payload.fields().dump()), "event");
}

// Nothing says how the call ended, but it is kept.
void HookReader::read_call_of_unknown_event() {
  if (!m_payload.response()) {
    emit_call(call_event(EventKind::call_started, m_payload), m_payload, "start");
    return;
  }
  auto end = call_event(EventKind::call_ended, m_payload);
  end.presumed = true;
  emit_call(std::move(end), m_payload, "unknown end");
}

void HookReader::read_other(std::string_view name) {
  auto event = blank(EventKind::other);
  event.name = name;
  event.arguments = m_payload.small_fields();
  if (name == "SessionStart") {
    event.kind = EventKind::session_started;
  } else if (name == "Interrupt") {
    event.kind = EventKind::interrupt;
    event.outcome = Outcome::interrupted;
    if (m_payload["reason"].text() == "permission_denied") {
      set_refused(event, Refuser::person, {});
    }
    point_to_session_file("transcript_path", true);
  } else if (listed(name, "Stop StopFailure SessionEnd")) {
    event.kind = EventKind::turn_ended;
    point_to_session_file("transcript_path", true);
  } else if (name == "SubagentStop") {
    point_to_session_file("agent_transcript_path", true);
  } else if (!m_payload["command"]) { // one that stands by itself is a slash command, or a hook's own
    m_context.pass_over(m_payload.fields());
  }
  m_context.emit(std::move(event), m_context.id_for(m_payload.fields().dump()), "event");
}

void HookReader::point_to_session_file(std::string_view field, bool turn_over) {
  sources::SessionFile file{.agent = std::string{m_agent},
                            .session = std::string{m_payload.session().text()},
                            .path = std::string{m_payload[field].text()},
                            .turn_over = turn_over};
  if (m_context.origin.live && !file.path.empty() && std::ranges::count(m_context.session_files, file) == 0) {
    m_context.session_files.push_back(std::move(file));
  }
}

std::string permission_decision(std::string_view decision, std::string_view reason) {
  JsonWriter verdict;
  verdict.add("hookEventName", "PreToolUse")
      .add("permissionDecision", decision)
      .add("permissionDecisionReason", reason);
  return JsonWriter{}.add_raw("hookSpecificOutput", verdict.finish()).finish();
}

} // namespace cmdwake::agents
