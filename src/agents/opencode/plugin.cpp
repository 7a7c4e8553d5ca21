#include "calls.hpp"
#include "opencode.hpp"

// What plugin.js sends: the name of one of opencode's hooks, and what that hook was given.
namespace cmdwake::agents::opencode {
namespace {

bool is_payload(Json record) {
  return record["hook"].is_string() && record["at"].integer();
}

class Plugin : public PartReader {
public:
  explicit Plugin(Context& context) : PartReader(context, Route::hook) {}

  void read(Json record) override {
    set_time(checked_time(record["at"].integer()));
    const auto hook = record["hook"].text();
    const auto input = record["input"];
    const auto event = input["event"];
    const auto subject = event ? event.any({"properties", "data"}) : input;
    const auto session = (subject["sessionID"] ? subject : subject["part"])["sessionID"].text();
    for (const auto place : {input["location"], input, record}) {
      if (place["directory"]) {
        m_cwd = place["directory"].text();
      }
    }
    note_parent(session, record["root"].text());
    enter_session(session);
    if (hook == "event") {
      read_event(event["type"].text(), subject);
    } else if (hook == "chat.message") {
      read_prompt(record["output"]["message"]["id"], typed_text_in(record["output"]["parts"]));
    } else if (hook == "session.prompt") {
      read_prompt(input["messageID"], input["prompt"]["text"].text());
    } else if (hook == "tool.execute.before") {
      read_before(input, record["output"]["args"]);
    } else if (hook == "tool.execute.after" && input["status"]) { // in version 1 it misses every error
      read_after(input);
    }
  }

private:
  static std::string typed_text_in(Json parts) {
    std::string text;
    for (const auto part : parts.items()) {
      if (is_typed_text(part)) {
        append_line(text, part["text"].text());
      }
    }
    return text;
  }

  void read_prompt(Json message, std::string_view text) {
    // Version 2 reports a sub-agent's task before it says that the session is a sub-agent's.
    if (text.starts_with("You are a subagent spawned by another session.")) {
      return;
    }
    m_turn = message.text();
    emit_prompt(as_typed(text), message.text());
    m_turn.clear();
  }

  // In version 2 a script calls the MCP tools, and each of those calls comes with the script's id.
  static bool lacks_own_id(Json input) { return !input["callID"] && is_mcp(input["tool"].text()); }

  void read_before(Json input, Json version_1_arguments) {
    auto start = blank(EventKind::call_started);
    start.call = input.any({"callID", "id"}).text();
    if (start.call.empty() || input["tool"].text().empty()) {
      throw BadRecord{"a call of opencode lacks its id or its tool"};
    }
    describe_call(start, input["tool"].text(), input["input"] ? input["input"] : version_1_arguments);
    if (lacks_own_id(input)) {
      emit_unnamed_call(std::move(start));
    } else {
      emit_start(std::move(start));
    }
  }

  void read_after(Json input) {
    auto end = lacks_own_id(input) ? blank(EventKind::call_ended) : end_of(input["id"].text());
    describe_call(end, input["tool"].text(), input["input"]);
    read_state(end, input["result"] ? input["result"] : input);
    if (lacks_own_id(input)) {
      emit_unnamed_call(std::move(end));
    } else {
      emit_end(std::move(end));
    }
  }

  void read_event(std::string_view type, Json subject) {
    if (type == "session.created") {
      const auto session = subject["info"] ? subject["info"]["id"] : subject["sessionID"];
      note_parent(session.text(), (subject["info"] ? subject["info"] : subject)["parentID"].text());
      enter_session(session.text());
      emit_marker(EventKind::session_started, session.text());
    } else if (type == "message.part.updated" && subject["part"]["type"].text() == "tool") {
      read_end(subject["part"]);
    } else if (type == "session.tool.failed") { // also for the calls that "tool.execute.after" misses
      auto end = end_of(subject["id"].text());
      end.tool.clear();
      read_error(end, subject["error"]);
      end.presumed = true;
      emit_end(std::move(end), "failed");
    } else if (type == "permission.asked") {
      read_question(subject);
    } else if (type == "session.idle" ||
               (type.starts_with("session.execution.") && !type.ends_with(".started"))) {
      emit_marker(EventKind::turn_ended);
      catch_up_later();
    }
  }

  void read_question(Json request) {
    auto question = blank(EventKind::permission_asked);
    question.call = request.any({"tool", "source"}).any({"callID", "id"}).text();
    if (!question.call.empty()) {
      emit_request(std::move(question), request["id"].text());
    }
  }
};

} // namespace

const FormatEntry k_plugin{sources::certain_if<is_payload>, sources::make_format<Plugin>};

} // namespace cmdwake::agents::opencode
