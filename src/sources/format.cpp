#include "cmdwake/sources/format.hpp"

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"

#include <algorithm>

namespace cmdwake::sources {

namespace {

bool has_command(Json object) {
  const auto command = object.any({"command", "cmd", "commands"});
  return command.is_string() || command.is_array();
}

bool has_id_among(Json call, const std::deque<std::string>& ids) {
  const auto id =
      call.any({"call_id", "callId", "callID", "toolCallId", "tool_use_id", "toolUseId", "id"}).text();
  return std::ranges::count(ids, id) != 0;
}

// Hooks and servers are described by their commands too. A call's stands among its arguments, or beside its
// id.
bool is_call_with_command(Json object) {
  if (has_command(object) &&
      object.any({"call_id", "callId", "toolCallId", "tool_use_id", "tool_name", "toolName"})) {
    return true;
  }
  const auto arguments = object.any({"input", "arguments", "args", "parameters", "params", "tool_input",
                                     "toolInput", "toolArgs", "action"});
  return has_command(arguments.is_string() ? JsonDocument{arguments.text()}.root() : arguments);
}

bool holds_new_call(Json value, const std::deque<std::string>& known) {
  const auto holds = [&](Json inner) {
    return (inner.is_object() || inner.is_array()) && holds_new_call(inner, known);
  };
  if (value.is_array()) {
    const auto items = value.items();
    return std::any_of(items.begin(), items.end(), holds);
  }
  if (is_call_with_command(value)) {
    return !has_id_among(value, known);
  }
  return std::ranges::any_of(value.members_as_written(),
                             [&](const auto& member) { return holds(member.second); });
}

} // namespace

// A session's keys start alike, so that a batch of them touches few pages of the store's index.
std::string key_for(const Event& event, std::string_view id, std::string_view phase) {
  return fingerprint({event.session}).substr(0, 6) +
         fingerprint({event.agent, name_of(event.route), event.session, id, phase}).substr(6);
}

void Context::begin_record(std::optional<Time> stated) {
  m_estimated = !stated && !origin.live;
  m_anchored = m_anchored || stated;
  if (stated) {
    m_clock = *stated;
  } else if (origin.live) {
    m_clock = now();
  } else {
    m_clock = std::min(m_clock + 1ms, k_latest); // keeps guesses in order
  }
}

void Context::estimate_from(std::string_view uuid) {
  constexpr std::size_t k_uuid_size = 36;
  constexpr std::size_t k_version_at = 14;
  constexpr Time k_first_agent = from_millis(1'700'000'000'000);
  if (!m_estimated || uuid.size() != k_uuid_size || uuid[k_version_at] != '7') {
    return;
  }
  std::int64_t millis = 0;
  for (const char byte : from_hex(replace_all(uuid.substr(0, k_version_at), "-", "")).substr(0, 6)) {
    millis = millis * 256 + static_cast<unsigned char>(byte);
  }
  const auto time = from_millis(millis);
  if (time > k_first_agent && time < now() + 24h && (!m_anchored || time > m_clock)) {
    m_clock = time;
    m_anchored = true;
  }
}

Event Context::event(EventKind kind, std::string_view agent, Route route, std::string_view session) const {
  return {.time = m_clock,
          .kind = kind,
          .estimated = m_estimated,
          .agent = std::string{agent},
          .route = route,
          .session = std::string{session}};
}

void Context::emit(Event event, std::string_view id, std::string_view phase) {
  constexpr std::size_t k_recent_calls = 32;
  event.key = key_for(event, id, phase);
  if (event.kind == EventKind::call_started && !event.call.empty()) {
    m_recent_calls.push_back(event.call);
  }
  if (m_recent_calls.size() > k_recent_calls) {
    m_recent_calls.pop_front();
  }
  if (!event.session.empty()) {
    last_session = event.session;
    last_agent = event.agent;
  }
  events.push_back(std::move(event));
}

void Context::emit_renamed(Event event, std::string_view id, std::string_view former_id,
                           std::string_view phase) {
  event.former_key = key_for(event, former_id, phase);
  emit(std::move(event), id, phase);
}

void Context::emit_unnamed(Event event, std::string_view record, std::string_view phase) {
  const auto stated_time = event.estimated ? std::string{} : rfc3339(event.time);
  const auto id = id_for(fingerprint({event.session, phase, stated_time}));
  emit_renamed(std::move(event), id, id_for(record), phase);
}

void Context::emit_call(Event event, std::string_view phase) {
  const auto id = event.call;
  emit(std::move(event), id, phase);
}

// A title may hold a secret, so the key is not made of it. The store tells a new title by its text.
void Context::emit_title(Event event, std::string_view title) {
  if (trim(title).empty() || event.session.empty() || !event.subagent.empty()) {
    return;
  }
  event.text = title;
  const auto id = event.name;
  emit(std::move(event), id, "title");
}

void Context::pass_over(Json unknown) {
  constexpr std::size_t k_longest_kind = 60;
  if ((has_command(unknown) || holds_new_call(unknown, m_recent_calls)) &&
      !has_id_among(unknown, m_recent_calls)) {
    const auto kind = unknown.any({"type", "hook_event_name", "role"}).text();
    losses.push_back(format("a command stands in a kind of record that cmdwake does not know (\"{}\")",
                            head_of(kind, k_longest_kind)));
  }
}

std::string Context::id_for(std::string_view record) {
  if (origin.live) {
    return to_hex(random_bytes(16));
  }
  const auto content = numeric_fingerprint({record});
  return fingerprint({std::to_string(content), std::to_string(++m_occurrences[content])});
}

} // namespace cmdwake::sources
