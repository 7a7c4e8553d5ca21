// Claude Code's transcripts and its stream-json, which wrap the same messages.
#include "cmdwake/model/call_id.hpp"
#include "cmdwake/util/format.hpp"
#include "formats.hpp"
#include "results.hpp"
#include "titles.hpp"
#include "tools.hpp"

#include <utility>

namespace cmdwake::agents::claude {
namespace {

bool is_claude_message(Json record) {
  const auto type = record["type"].text();
  return !type.empty() && !contains(type, '.') && !record["hook_event_name"] && !record["tool_input"] &&
         (record.any({"sessionId", "session_id", "leafUuid", "messageId", "uuid"}) ||
          (listed(type, "user assistant") && record["message"]) || listed(type, "summary queue-operation"));
}

// Other agents also write records with a type and a session. Qwen Code's have a uuid too, but other messages.
Match recognise_message(Json record, const Origin& /*origin*/) {
  if (!is_claude_message(record) || record["message"]["parts"]) {
    return Match::none;
  }
  return record["uuid"] ? Match::certain : Match::likely;
}

// Text that the client, not the person, put into a user record.
bool is_machine_text(std::string_view text) {
  return starts_with_any(text, {"<local-command-", "<system-reminder>", "<bash-stdout>", "<bash-stderr>",
                                "Caveat: The messages below", "This session is being continued from", "<ide_",
                                "<user-prompt-submit-hook>"});
}

// What the person typed: without the editor's attachments, and a slash command as it was typed.
std::string prompt_in(Json content) {
  std::string text{is_machine_text(content.text()) ? "" : content.text()};
  for (const auto part : content.items()) {
    if (part["text"].is_string() && !is_machine_text(part["text"].text())) {
      text.append(text.empty() ? "" : "\n").append(part["text"].text());
    }
  }
  if (!text.starts_with("<command-")) {
    return text;
  }
  const auto name = between(text, "<command-name>", "</command-name>");
  return listed(name, "/clear /exit /compact /model /cost")
             ? ""
             : std::string{trim(format("{} {}", name, between(text, "<command-args>", "</command-args>")))};
}

bool is_tool_use(Json part) {
  return part["type"].text() == "tool_use" && !part["name"].text().empty();
}

bool is_tool_result(Json part) {
  return part["type"].text() == "tool_result" && !part["tool_use_id"].text().empty();
}

class Transcript : public sources::Format {
public:
  using Format::Format;

  void read(Json record) override {
    m_record = record;
    const auto type = record["type"].text();
    if (const auto uuid = record["uuid"].text(); !uuid.empty()) {
      m_titles.note_message(uuid, record["sessionId"].text());
    }
    if (type == "assistant") {
      read_assistant();
    } else if (type == "user") {
      read_user();
    } else if (type == "attachment" && record["attachment"]["type"].text() == "queued_command") {
      read_text(prompt_in(record["attachment"]["prompt"]));
    } else if (type == "system") {
      read_system();
    } else if (type == "result") {
      m_context.emit(blank(EventKind::turn_ended), record_id(), "turn");
    } else if (type == "progress" && record["data"]["message"]["message"]) {
      read_progress(record["data"]["message"]);
    } else if (listed(type, "custom-title ai-title summary")) {
      m_titles.read(record);
    } else if (!listed(type, "call-started declined-call")) { // those repeat a call
      m_context.pass_over(record);
    }
  }

  void finish() override {
    end_turn();
    m_titles.emit(m_context);
  }

  bool at_rest() const override { return m_open.empty() && m_typed.empty(); }

private:
  struct OpenCall {
    ToolKind kind = ToolKind::other;
    bool background = false;
    std::string session;
    std::optional<Event> start; // if its end has to say again what the call did
  };

  Event blank(EventKind kind) const {
    // A fork copies history under its own id, but its records name the session that they came from.
    auto event = m_context.event(kind, k_id, m_record["sessionId"] ? Route::transcript : Route::stream,
                                 m_record.any({"requestSessionId", "sessionId", "session_id"}).text());
    const auto progress = m_record["data"];
    event.subagent = (progress ? progress : m_record).any({"agentId", "agent_id"}).text();
    event.turn = m_turn;
    return event;
  }

  Event placed(EventKind kind) const {
    auto event = blank(kind);
    event.cwd = m_record["cwd"] ? m_record["cwd"].text() : m_cwd;
    event.branch = m_record["gitBranch"].text() == "HEAD" ? "" : m_record["gitBranch"].text();
    event.permission_mode = m_permission_mode;
    return event;
  }

  std::string record_id() {
    return m_record["uuid"].is_string() ? std::string{m_record["uuid"].text()}
                                        : m_context.id_for(m_record.dump());
  }

  // For an event from a record that may hold a prompt.
  void emit_for_prompt(Event event, std::string_view phase) {
    if (m_record["uuid"].is_string()) {
      m_context.emit(std::move(event), m_record["uuid"].text(), phase);
    } else {
      m_context.emit_unnamed(std::move(event), m_record.dump(), phase);
    }
  }

  void read_assistant() {
    m_answer.reset();
    bool calls = false;
    for (const auto part : m_record["message"]["content"].items()) {
      if (is_tool_use(part)) {
        calls = true;
        read_tool_use(part);
      } else {
        m_context.pass_over(part);
      }
    }
    // A message of words alone ends the turn. Older clients give no reason, so only what follows shows that.
    const auto reason = m_record["message"]["stop_reason"];
    if (!calls && (!reason || reason.text() == "end_turn") && m_record["sessionId"] &&
        !m_record["isSidechain"].is_true()) {
      m_answer = {blank(EventKind::turn_ended), record_id()};
      if (reason) {
        end_turn();
      }
    }
  }

  // Some releases wrap each message of a sub-agent in a record of its parent. Only its calls are wanted.
  void read_progress(Json wrapped) {
    if (const auto time = parse_timestamp(wrapped["timestamp"].text())) {
      m_context.begin_record(time);
    }
    for (const auto part : wrapped["message"]["content"].items()) {
      if (is_tool_use(part)) {
        read_tool_use(part);
      } else if (is_tool_result(part)) {
        read_tool_result(part, wrapped);
      } else {
        m_context.pass_over(part);
      }
    }
  }

  void end_turn() {
    if (auto answer = std::exchange(m_answer, {})) {
      m_context.emit(std::move(answer->first), answer->second, "turn");
      m_open.clear();
    }
  }

  void read_tool_use(Json use) {
    auto event = placed(EventKind::call_started);
    event.call = use["id"].is_string() ? std::string{use["id"].text()} : m_context.id_for(use.dump());
    try {
      describe_call(event, use["name"].text(), use["input"]);
    } catch (const BadRecord&) { // the model's mistake, which the client refuses; nothing was lost
      return;
    }
    m_open[event.call] = {event.tool_kind, event.background, event.session};
    // A stream has no time by which to tell two equal starts with one id apart, so only one is stored.
    if (event.route == Route::stream && !is_unique_id(event.call)) {
      m_open[event.call].start = event;
    }
    m_context.emit_call(std::move(event), "start");
  }

  void read_user() {
    const auto content = m_record["message"]["content"];
    bool results = false;
    for (const auto part : content.items()) {
      if (is_tool_result(part)) {
        results = true;
        m_answer.reset();
        read_tool_result(part, m_record);
      }
    }
    if (results || m_record["isMeta"].is_true() || m_record["isCompactSummary"].is_true()) {
      return;
    }
    end_turn();
    const auto text = text_of(content);
    const bool typed_ends = text.starts_with("<bash-stdout>") && !m_typed.empty();
    if (typed_ends) {
      auto event = blank(EventKind::call_ended);
      event.call = std::exchange(m_typed, {});
      event.output = std::string{between(text, "<bash-stdout>", "</bash-stdout>")}.append(
          between(text, "<bash-stderr>", "</bash-stderr>"));
      m_context.emit_call(std::move(event), "end");
    }
    if (typed_ends || text.starts_with("[Request interrupted")) {
      m_context.emit(blank(EventKind::turn_ended), record_id(), "turn");
    } else {
      read_text(prompt_in(content));
    }
  }

  void read_text(const std::string& text) {
    for (auto& end : read_notification(blank(EventKind::call_ended), text)) {
      m_context.emit_call(std::move(end), "notified");
    }
    if (text.empty() || is_notification(text)) {
      return;
    }
    if (m_record["type"].text() == "user") {
      m_turn = m_record.any({"turnPromptId", "promptId"}).text();
    }
    if (const auto mode = m_record["permissionMode"].text(); !mode.empty() && mode != m_permission_mode) {
      m_permission_mode = mode;
      emit_for_prompt(placed(EventKind::context), "context");
    }
    if (m_record["isSidechain"].is_true() ||
        m_record["parent_tool_use_id"]) { // the parent's words to a sub-agent
      return;
    }
    if (text.starts_with("<bash-input>")) {
      auto event = placed(EventKind::call_started);
      describe_shell_command(event, std::string{trim(between(text, "<bash-input>", "</bash-input>"))});
      event.description = k_typed_by_user;
      m_typed = event.call = record_id();
      m_context.emit_call(std::move(event), "start");
    } else {
      auto event = placed(EventKind::prompt);
      event.text = text;
      if (m_record["attachment"]) { // it was queued, and its time is when it was typed
        event.time = std::max(event.time, m_last_result + 1ms);
      }
      emit_for_prompt(std::move(event), "prompt");
    }
  }

  void read_tool_result(Json result, Json record) {
    auto event = blank(EventKind::call_ended);
    event.call = result["tool_use_id"].text();
    m_last_result = event.time;
    const auto response = record.any({"toolUseResult", "tool_use_result"});
    if (const auto open = m_open.extract(event.call)) {
      event.tool_kind = open.mapped().kind;
      event.background = open.mapped().background;
      event.session = open.mapped().session;
      if (const auto& start = open.mapped().start) {
        event.tool = start->tool;
        event.command = start->command;
        event.targets = start->targets;
        event.arguments = start->arguments;
      }
    } else if (response["stdout"] || record["sandboxed"]) {
      event.tool_kind = ToolKind::shell;
    }
    if (result["is_error"].is_true()) {
      read_error(event, text_of(result["content"]));
      if (record["toolCallEnded"].text() == "stopped_during_run") {
        event.outcome = Outcome::interrupted;
        event.refused_by = Refuser::unknown;
      }
    } else {
      // A sub-agent's results come without the client's own account of them.
      event.output = event.tool_kind == ToolKind::shell && !response ? text_of(result["content"]) : "";
      event.background = event.background || event.output.starts_with("Command did not complete within its ");
      read_success(event, response);
    }
    read_permission(event, record);
    if (record["sandboxed"].is_boolean()) {
      event.sandbox = record["sandboxed"].is_true() ? "on" : "off";
    }
    m_context.emit_call(std::move(event), "end");
  }

  void read_system() {
    const auto subtype = m_record["subtype"].text();
    auto event = blank(EventKind::call_ended);
    event.call = m_record["tool_use_id"].text();
    if (subtype == "init") {
      event.kind = EventKind::context;
      event.cwd = m_cwd = m_record["cwd"].text();
      event.permission_mode = m_permission_mode = m_record["permissionMode"].text();
      // With the sandbox on, single commands may still run outside it, and the stream does not say which.
      event.sandbox =
          m_record["sandbox_enabled"].is_boolean() && !m_record["sandbox_enabled"].is_true() ? "off" : "";
      m_context.emit(std::move(event), record_id(), "context");
    } else if (subtype == "permission_denied" && !event.call.empty()) {
      event.outcome = Outcome::denied;
      m_context.emit_call(std::move(event), "denied");
    } else if (subtype == "task_notification" && !event.call.empty()) {
      read_task_end(event, m_record["status"].text(), m_record["summary"].text());
      event.presumed = !event.exit_code; // also sent for slow calls, whose result follows
      m_context.emit_call(std::move(event), "notified");
    } else {
      m_context.pass_over(m_record);
    }
  }

  Json m_record;
  Titles m_titles;
  std::unordered_map<std::string, OpenCall> m_open;
  std::string m_turn;
  Time m_last_result = k_earliest;
  std::string m_cwd;
  std::string m_permission_mode;
  std::string m_typed;                                   // a `!` command that awaits its output
  std::optional<std::pair<Event, std::string>> m_answer; // the turn's end and its id, unless more follows
};

} // namespace

const FormatEntry k_transcript{recognise_message, sources::make_format<Transcript>};

} // namespace cmdwake::agents::claude
