#include "session_reader.hpp"

#include "cmdwake/model/call_id.hpp"
#include "cmdwake/util/digest.hpp"

namespace cmdwake::agents {
namespace {

void copy_action(const Event& start, Event& end) {
  end.tool = start.tool;
  end.command = start.command;
  end.targets = start.targets;
  end.arguments = start.arguments;
  end.description = start.description;
}

} // namespace

void SessionReader::set_time(std::optional<Time> time) {
  if (time) {
    m_context.begin_record(time);
  }
}

Event SessionReader::blank(EventKind kind) const {
  auto event = m_context.event(kind, m_agent, m_route, m_session);
  event.subagent = m_subagent;
  event.turn = m_turn;
  event.cwd = m_cwd;
  return event;
}

std::string SessionReader::id_or_time(std::string_view id, const Event& event) {
  if (!id.empty()) {
    return std::string{id};
  }
  return event.estimated ? m_context.id_for(m_session) : rfc3339(event.time);
}

void SessionReader::emit_marker(EventKind kind, std::string_view id) {
  if (m_subagent.empty()) {
    auto event = blank(kind);
    const auto key = id_or_time(id, event);
    m_context.emit(std::move(event), key, name_of(kind));
  }
}

void SessionReader::emit_turn_end(bool ends_session, std::string_view id) {
  if (!ends_session) {
    emit_marker(EventKind::turn_ended, id);
  } else if (m_subagent.empty()) {
    auto event = blank(EventKind::turn_ended);
    event.name = k_session_end;
    const auto key = id_or_time(id, event);
    m_context.emit(std::move(event), key, "session end");
  }
}

void SessionReader::emit_request(Event request, std::string_view id) {
  const auto key = id_or_time(id, request);
  m_context.emit(std::move(request), key, "asked");
}

void SessionReader::emit_prompt(std::string_view text, std::string_view id) {
  if (!trim(text).empty() && m_subagent.empty()) {
    auto event = blank(EventKind::prompt);
    event.text = text;
    const auto key = id_or_time(id, event);
    m_context.emit(std::move(event), key, "prompt");
  }
}

// A copy in a fork gives only its end. The call then stays with the session that saw it start, and is not
// lost if that session's record is gone.
void SessionReader::emit_start(Event start) {
  m_open.insert_or_assign(start.call, start);
  if (start.time >= m_forked_at) {
    m_context.emit_call(std::move(start), "start");
  }
}

Event SessionReader::end_of(std::string_view call) {
  auto end = blank(EventKind::call_ended);
  end.call = call;
  const auto open = m_open.extract(end.call);
  if (!open) {
    return end;
  }
  const auto& start = open.mapped();
  end.tool_kind = start.tool_kind;
  end.cwd = start.cwd;
  end.subagent = start.subagent;
  // Outside the agent's file, the second of two equal starts with one id looks like a copy and is dropped.
  const bool start_may_be_dropped = !is_unique_id(call) && !traits_of(m_route).from_agent_file;
  if (start_may_be_dropped || start.time < m_forked_at) {
    copy_action(start, end);
  }
  return end;
}

void SessionReader::emit_end(Event end, std::string_view phase) {
  const bool would_be_doubled = end.time < m_forked_at && !is_unique_id(end.call);
  if (!would_be_doubled) {
    m_context.emit_call(std::move(end), phase);
  }
}

// A fork's copy of a call that never ended has no end by which it could be kept, so it is told of here.
void SessionReader::forget_open_calls() {
  for (auto& [call, start] : std::exchange(m_open, {})) {
    if (start.time < m_forked_at && is_unique_id(call)) {
      start.kind = EventKind::call_input;
      m_context.emit_call(std::move(start), "copied");
    }
  }
}

// The time makes the id, so that a payload that comes by two hooks is stored once.
void SessionReader::emit_unnamed_call(Event event, Lane lane_of_start) {
  const bool is_start = event.kind == EventKind::call_started;
  event.lane = is_start ? lane_of_start : Lane::after;
  event.call = fingerprint({m_session, name_of(event.lane), event.tool, id_or_time({}, event)});
  m_context.emit_call(std::move(event), is_start ? "start" : "end");
}

void SessionReader::catch_up_later(std::string_view path) {
  sources::SessionFile file{.agent = std::string{m_agent}, .session = m_session, .path = std::string{path}};
  if (m_context.origin.live && !m_session.empty() && std::ranges::count(m_context.session_files, file) == 0) {
    m_context.session_files.push_back(std::move(file));
  }
}

void describe_typed_command(Event& event, std::string_view tool, std::string_view command) {
  event.tool = tool;
  describe_shell_command(event, std::string{command});
  event.description = k_typed_by_user;
}

} // namespace cmdwake::agents
