// Codex's rollout files: the session, its turns, prompts and settings. The calls are CallTracker's.
#include "calls.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"
#include "formats.hpp"
#include "results.hpp"
#include "tools.hpp"

namespace cmdwake::agents::codex {
namespace {

// Up to release 0.29 the model's items stand in the file with no envelope.
constexpr std::string_view k_bare_types =
    "message reasoning function_call function_call_output local_shell_call custom_tool_call "
    "custom_tool_call_output web_search_call";

bool is_bare_header(Json record) {
  return record["id"].is_string() && record["timestamp"] && !record["type"] && record.members().size() <= 5;
}

bool is_rollout_line(Json record) {
  const bool wrapped =
      record["payload"].is_object() && record["type"].is_string() && !record["payload"]["hook_event_name"];
  // Other agents use the same types, with a time or a session beside them.
  const bool bare = listed(record["type"].text(), k_bare_types) && !record.any({"timestamp", "sessionID"});
  return wrapped || record["record_type"] || bare || is_bare_header(record);
}

// From rollout-TIME-THREAD.jsonl, for a file that has lost its first line.
std::string thread_in_name(std::string_view path) {
  constexpr std::size_t k_uuid_size = 36;
  const auto stem = before(base_name(path), ".jsonl");
  const auto thread = tail_of(stem, k_uuid_size);
  const bool is_uuid = thread.size() == k_uuid_size && is_hex(replace_all(thread, "-", ""));
  return stem.starts_with("rollout-") && is_uuid ? std::string{thread} : std::string{};
}

class Rollout : public sources::Format {
public:
  explicit Rollout(Context& context) : Format(context), m_session(thread_in_name(context.origin.name)) {}

  void read(Json record) override {
    const auto type = record["type"].text();
    const auto payload = record["payload"];
    if (record["ordinal"].integer().value_or(m_own_history) < m_own_history && type != "session_meta") {
      return; // a copy of the parent's history
    }
    if (type == "session_meta" || is_bare_header(record)) {
      read_header(payload ? payload : record);
    } else if (type == "turn_context") {
      read_turn_context(payload);
    } else if (type == "event_msg") {
      read_event(payload, record["timestamp"].text());
    } else if (type == "response_item" || !payload) {
      read_response(payload ? payload : record, !payload);
    } else if (type != "compacted") { // that repeats earlier calls
      m_context.pass_over(payload);
    }
  }

  void finish() override { m_calls.finish(); }
  bool at_rest() const override {
    return m_turn_over || !(m_calls.awaits_output() || m_calls.has_processes());
  }

private:
  Event blank(EventKind kind) const {
    auto event = m_context.event(kind, k_id, Route::rollout, m_session);
    event.subagent = m_subagent;
    event.turn = m_turn;
    event.cwd = m_cwd;
    return event;
  }

  Event start_of(std::string_view id) const {
    auto event = blank(EventKind::call_started);
    event.call = id;
    event.branch = m_branch;
    return event;
  }

  void read_header(Json header) {
    const auto id = header["id"].text();
    if (id == m_parent || id == m_thread) { // a sub-agent's or a fork's file repeats its parent's header
      return;
    }
    const auto spawner = header["parent_thread_id"]
                             ? header["parent_thread_id"]
                             : header["source"]["subagent"]["thread_spawn"]["parent_thread_id"];
    m_thread = id;
    m_parent = spawner ? spawner.text() : header["forked_from_id"].text();
    m_session = !spawner ? id : header["session_id"] ? header["session_id"].text() : spawner.text();
    m_subagent = spawner ? id : "";
    m_own_history = header["subagent_history_start_ordinal"].integer().value_or(0);
    m_cwd = header["cwd"].text();
    m_branch = header["git"]["branch"].text();
    auto event = blank(EventKind::session_started);
    event.branch = m_branch;
    event.head = header["git"]["commit_hash"].text();
    m_context.emit(std::move(event), id, "session");
  }

  void read_turn_context(Json settings) {
    const auto policy = settings["sandbox_policy"];
    const auto network = policy["network_access"];
    set_turn(settings);
    set_context(settings["cwd"].text(), settings["approval_policy"].text(),
                policy.is_string() ? policy.text() : policy.any({"type", "mode"}).text(),
                network.is_true() || network.text() == "enabled");
  }

  void set_context(std::string_view cwd, std::string_view approval, std::string_view sandbox, bool network) {
    m_cwd = cwd.empty() ? m_cwd : std::string{cwd};
    auto event = blank(EventKind::context);
    event.permission_mode = approval;
    event.sandbox = sandbox;
    event.network = sandbox.empty() ? "" : network || sandbox == "danger-full-access" ? "on" : "off";
    // Older clients repeat the context before each request to the model.
    if (auto state = fingerprint({m_thread, m_turn, m_cwd, approval, sandbox, event.network});
        state != m_last_context) {
      m_last_context = std::move(state);
      const auto id = m_last_context + (m_turn.empty() ? rfc3339(event.time) : "");
      m_context.emit(std::move(event), id, "context");
    }
  }

  void set_turn(Json payload) {
    if (const auto turn = payload.any({"root_turn_id", "turn_id"})) {
      m_turn = turn.text();
    }
  }

  // Without an id, it is from a file that gives none.
  void emit_prompt(const std::string& text, std::optional<std::string_view> id) {
    if (!m_subagent.empty() || text.empty()) {
      return;
    }
    auto event = blank(EventKind::prompt);
    event.text = text;
    if (id) {
      m_context.emit(std::move(event), *id, "prompt");
    } else {
      m_context.emit_unnamed(std::move(event), text, "prompt");
    }
  }

  void end_turn(std::string_view id) {
    if (m_subagent.empty()) {
      m_context.emit(blank(EventKind::turn_ended), id, "turn");
    }
  }

  void read_event(Json event, std::string_view timestamp) {
    const auto type = event["type"].text();
    const auto item = event["item"];
    if (type == "task_started") {
      set_turn(event);
      m_turn_over = false;
    } else if (listed(type, "task_complete turn_aborted")) {
      m_turn_over = true;
      m_calls.finish();
      end_turn(timestamp);
    } else if (type == "thread_name_updated") {
      m_context.emit_title(blank(EventKind::title), event["thread_name"].text());
    } else if (type == "user_message") {
      emit_prompt(std::string{event["message"].text()}, timestamp);
    } else if (type == "item_completed" && item["type"].text() == "UserMessage") {
      emit_prompt(text_of(item["content"]), item["id"].text());
    } else if (type == "item_completed" && !item["id"].text().empty()) {
      auto start = start_of(item["id"].text());
      start.cwd = item["cwd"] ? path_of_url(item["cwd"].text()) : m_cwd;
      start.time = checked_time(event["started_at_ms"].integer()).value_or(start.time);
      m_calls.on_item(std::move(start), item, m_turn_over);
    } else if (type.ends_with("_end") && !event["call_id"].text().empty()) {
      auto start = start_of(event["call_id"].text());
      start.cwd = event["cwd"] ? path_of_url(event["cwd"].text()) : m_cwd;
      m_calls.on_end_event(std::move(start), event, m_turn_over);
    } else if (!announces_call(type)) {
      m_context.pass_over(event);
    }
  }

  void read_response(Json item, bool bare) {
    const auto type = item["type"].text();
    const std::string id{item.any({"call_id", "id"}).text()};
    if (type == "message") {
      read_message(item, bare);
    } else if (listed(type, "function_call custom_tool_call local_shell_call")) {
      m_calls.on_call(start_of(id.empty() ? m_context.id_for(item.dump()) : id), item);
    } else if (type.ends_with("_call_output")) {
      m_calls.on_output(id, item["output"]);
    } else if (type == "web_search_call") {
      m_calls.on_item(start_of(id.empty() ? m_context.id_for(m_session + item.dump()) : id), item, false);
    } else {
      m_context.pass_over(item);
    }
  }

  // The oldest files have no other record of the prompt and the settings, and older ones none of a turn's
  // end.
  void read_message(Json message, bool bare) {
    const auto role = message["role"].text();
    if (role == "assistant" && m_turn.empty() && !m_calls.awaits_output()) {
      end_turn(m_context.id_for(message.dump()));
    }
    const auto text = role == "user" && (bare || m_last_context.empty()) ? text_of(message["content"]) : "";
    const auto tag = [&](std::string_view name) { return between(text, format("<{}>", name), "</"); };
    if (text.starts_with("<environment_context>") && (bare || !tag("sandbox_mode").empty())) {
      set_context(tag("cwd"), tag("approval_policy"), tag("sandbox_mode"),
                  tag("network_access") == "enabled");
    } else if (bare && !text.starts_with("<user_instructions>")) {
      emit_prompt(text, std::nullopt);
    }
  }

  CallTracker m_calls{m_context};
  std::string m_thread;
  std::string m_parent;
  std::string m_session;
  std::string m_subagent;
  std::int64_t m_own_history = 0;
  std::string m_cwd;
  std::string m_branch;
  std::string m_turn;
  bool m_turn_over = false;
  std::string m_last_context;
};

} // namespace

const FormatEntry k_rollout{sources::certain_if<is_rollout_line>, sources::make_format<Rollout>};

} // namespace cmdwake::agents::codex
