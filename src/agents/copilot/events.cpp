#include "../common/session_reader.hpp"
#include "calls.hpp"
#include "cmdwake/model/call_id.hpp"
#include "copilot.hpp"

#include <map>

// A saved events.jsonl, and `copilot --output-format json`, which has the same form but no first line.
namespace cmdwake::agents::copilot {
namespace {

// Only a stream has it, as its last line.
bool is_result(Json record) {
  return record["type"].text() == "result" && record["sessionId"] && record["exitCode"];
}

bool is_event(Json record) {
  const bool has_envelope = record["data"].is_object() && record["id"] && record["timestamp"].is_string();
  const auto type = record["type"].text();
  return (has_envelope && (contains(type, '.') || type == "abort")) || is_result(record);
}

Refuser refuser_in(std::string_view message) {
  if (contains(message, "following rules")) {
    return Refuser::rule;
  }
  if (contains_any(message, {"no interactive user", "could not request permission"})) {
    return Refuser::nobody;
  }
  if (contains(message, "hook")) {
    return Refuser::hook;
  }
  return contains(message, "user rejected") ? Refuser::person : Refuser::unknown;
}

class Events : public SessionReader {
public:
  explicit Events(Context& context) : SessionReader(context, k_id, Route::stream) {}

  void read(Json record) override {
    if (is_result(record)) {
      name_stream(record["sessionId"].text());
      return;
    }
    const auto type = record["type"].text();
    if (type == "session.start") {
      finish();
      m_route = Route::transcript;
      m_session = record["data"]["sessionId"].text();
    } else if (record["ephemeral"].is_true() && m_route != Route::stream) { // it is never saved
      start_stream();
    }
    const auto first_new = m_context.events.size();
    read_event(type, record);
    if (m_route == Route::stream) {
      hold_back(first_new);
    }
  }

  // A run that was killed never names its session.
  void finish() override {
    if (!m_held.empty()) {
      name_stream(provisional_name());
    }
  }

private:
  struct Running {
    std::string tool;
    std::string command;
    std::optional<bool> asked;
  };

  struct Held {
    Event event;
    std::string id;
  };

  void start_stream() {
    m_route = Route::stream;
    m_session.clear();
    m_cwd.clear();
    m_branch.clear();
  }

  std::string provisional_name() const { return made_up_session(m_held.front().id); }

  void emit_held(Held held, std::string_view session) {
    held.event.session = session;
    m_context.emit(std::move(held.event), held.id, "named");
  }

  // Only a stream's last line names its session, so its events are kept until then. Live ones are also passed
  // on at once, under a name of our own, so that they are recorded even if we are killed.
  void hold_back(std::size_t first) {
    auto& events = m_context.events;
    const auto first_held = m_held.size();
    for (auto i = first; i < events.size(); ++i) {
      m_held.push_back({events[i], events[i].key});
    }
    events.resize(first);
    for (auto i = first_held; m_context.origin.live && i < m_held.size(); ++i) {
      emit_held(m_held[i], provisional_name());
    }
  }

  void name_stream(std::string_view session) {
    m_session = session;
    const auto passed_on_as = m_context.origin.live && !m_held.empty() ? provisional_name() : std::string{};
    auto all_held = std::exchange(m_held, {});
    if (passed_on_as != m_session) {
      for (auto& held : all_held) {
        emit_held(std::move(held), m_session);
      }
    }
    if (passed_on_as != m_session && !passed_on_as.empty()) {
      auto naming = blank(EventKind::other);
      naming.name = k_session_named;
      naming.text = passed_on_as;
      m_context.emit(std::move(naming), passed_on_as, "naming");
    }
    catch_up_later();
    start_stream();
  }

  void read_event(std::string_view type, Json record) {
    const auto data = record["data"];
    const auto id = record["id"].text();
    m_subagent = (record["agentId"] ? record["agentId"] : data["parentToolCallId"]).text();
    if (listed(type, "session.start session.resume session.context_changed")) {
      read_place(data["context"] ? data["context"] : data);
    } else if (type == "user.message" && (!data["source"] || data["source"].text() == "user")) {
      emit_prompt(data["content"].text(), id);
    } else if (type == "tool.execution_start") {
      read_start(data);
    } else if (type == "tool.execution_complete") {
      read_end(data);
    } else if (type == "tool.user_requested" || type == "permission.requested") {
      note(type, data);
    } else if (type == "hook.start" && data["hookType"].text() == "postToolUse") {
      read_what_ran(data["input"]);
    } else if (type == "system.notification" && data["kind"]["exitCode"]) {
      end_background(data["kind"]["shellId"].text(), {.exit_code = data["kind"]["exitCode"].integer()});
    } else if (type == "session.title_changed") {
      emit_title(data["title"].text());
    } else if (type == "session.shutdown") {
      emit_turn_end(true, id);
    } else if (type == "abort") {
      read_abort(id);
    } else if (type == "assistant.message" && data["toolRequests"].size() == 0) {
      emit_marker(EventKind::turn_ended, id);
    } else if (!starts_with_any(type, {"assistant.", "hook.", "permission."})) { // those quote a call
      m_context.pass_over(record);
    }
  }

  void read_place(Json context) {
    if (context["cwd"]) {
      m_cwd = context["cwd"].text();
      m_branch = context["branch"].text();
    }
  }

  void note(std::string_view type, Json data) {
    if (type == "tool.user_requested") {
      m_typed = data["toolCallId"].text();
      read_start(data);
    } else if (const auto call = m_running.find(std::string{data["permissionRequest"]["toolCallId"].text()});
               call != m_running.end()) {
      call->second.asked = true;
    }
  }

  void read_start(Json data) {
    auto start = blank(EventKind::call_started);
    start.call = data["toolCallId"].text();
    if (start.call.empty() || data["toolName"].text().empty()) {
      throw BadRecord{"a Copilot call lacks its \"toolCallId\" or its \"toolName\""};
    }
    start.branch = m_branch;
    describe_call(start, data["toolName"].text(), data["arguments"], m_last_printed);
    if (start.call == m_typed) {
      describe_typed_command(start, data["toolName"].text(), data["arguments"]["command"].text());
    }
    m_running[start.call] = {.tool = start.tool, .command = start.command};
    emit_start(std::move(start));
  }

  // After another hook has rewritten a command, only the copy of a later hook's input says what ran.
  void read_what_ran(Json input) {
    m_ran = blank(EventKind::call_ended);
    describe_call(m_ran, input["toolName"].text(), input["toolArgs"]);
    m_ran.output = input["toolResult"]["textResultForLlm"].text();
  }

  void read_end(Json data) {
    auto end = end_of(data["toolCallId"].text());
    const auto running = m_running.extract(end.call);
    const auto call = running ? running.mapped() : Running{};
    const auto result = data["result"]["content"].text();
    end.asked = call.asked;
    if (const auto trailer = Trailer::of(result); !trailer.shell.empty()) {
      m_last_printed = trailer.still_runs ? last_line_of(trim(trailer.output)) : "";
    }
    if (!data["success"].is_true()) {
      read_failure(end, data["error"]);
    } else if (end.tool_kind == ToolKind::shell) {
      read_command_end(end, data, call);
    } else if (running) { // without the start, it may have been a command that failed
      read_result(end, result);
    }
    emit_end(std::move(end));
    if (starts_with_any(call.tool, {"read_", "write_", "stop_"})) {
      const auto trailer = Trailer::of(result);
      end_background(trailer.shell, trailer);
    }
  }

  static void read_failure(Event& end, Json error) {
    const auto message = error["message"].text();
    if (listed(error["code"].text(), "denied rejected")) {
      set_refused(end, refuser_in(message), message);
    } else {
      read_error(end, message);
    }
  }

  void read_command_end(Event& end, Json data, const Running& call) {
    const auto result = data["result"]["content"].text();
    read_result(end, result);
    if (const auto code = data["shellExecution"]["exitCode"].integer()) {
      set_exit_code(end, code);
    }
    if (end.background) {
      m_background[std::string{Trailer::of(result).shell}] = end.call;
    }
    const auto sandboxed = data["toolTelemetry"]["properties"]["sandboxApplied"].text();
    if (!sandboxed.empty()) {
      end.sandbox = sandboxed == "true" ? "on" : "off";
    }
    const auto ran = std::exchange(m_ran, {});
    if (ran.output == result && !ran.command.empty() && ran.command != call.command && m_running.empty()) {
      end.tool = ran.tool;
      end.command = ran.command;
    }
  }

  // The call that reads or stops a command in the background is the one that is told how it ended.
  void end_background(std::string_view shell, const Trailer& trailer) {
    const auto found = m_background.find(std::string{shell});
    if (found == m_background.end() || (!trailer.exit_code && !trailer.was_stopped)) {
      return;
    }
    auto end = blank(EventKind::call_ended);
    end.call = found->second;
    m_background.erase(found);
    end.background = true;
    end.output = trailer.output;
    set_exit_code(end, trailer.exit_code);
    if (trailer.was_stopped) {
      end.outcome = Outcome::interrupted;
    }
    emit_end(std::move(end), "notified");
  }

  void read_abort(std::string_view id) {
    for (const auto& [call, running] : std::exchange(m_running, {})) {
      auto end = end_of(call);
      end.outcome = Outcome::interrupted;
      end.presumed = true;
      emit_end(std::move(end), "aborted");
    }
    emit_marker(EventKind::turn_ended, id);
  }

  std::string m_branch;
  std::vector<Held> m_held;
  std::map<std::string, Running> m_running;
  std::unordered_map<std::string, std::string> m_background; // the call of each shell id
  std::string m_typed;                                       // the id of the person's last "!" command
  std::string m_last_printed;                                // by a command that still runs
  Event m_ran;
};

} // namespace

const FormatEntry k_events{sources::certain_if<is_event>, sources::make_format<Events>};

} // namespace cmdwake::agents::copilot
