#include "calls.hpp"
#include "pi.hpp"

// What plugin.js sends.
namespace cmdwake::agents::pi {
namespace {

class Plugin : public CallReader {
public:
  explicit Plugin(Context& context) : CallReader(context, Route::hook) {}

  void read(Json record) override {
    const auto event = record["event"] ? record["event"] : record;
    const auto context = record["ctx"] ? record["ctx"] : record;
    set_time(checked_time(record["at"].integer()));
    m_session = context.any({"session", "sessionId"}).text();
    m_cwd = context["cwd"].text();
    const auto type = event["type"].text();
    const auto call = event["toolCallId"].text();
    if (type == "tool_execution_start" || (type == "tool_call" && !is_open(call))) {
      read_start(call, event["toolName"].text(), event.any({"args", "input"}));
    } else if (listed(type, "tool_result tool_execution_end")) {
      read_end(event, type);
    } else if (type == "input") {
      emit_prompt(event["text"].text());
    } else if (type == "user_bash") {
      auto start = blank(EventKind::call_started);
      describe_typed_command(start, "bash", event["command"].text());
      emit_unnamed_call(std::move(start));
    } else if (type == "session_start") {
      emit_marker(EventKind::session_started);
    } else if (listed(type, "agent_end agent_settled session_shutdown")) {
      emit_turn_end(type == "session_shutdown");
      catch_up_later(context.any({"session_file", "sessionFile"}).text());
    }
  }
};

// Other people's extensions log the event beside its context, or bare.
bool is_payload(Json record) {
  if (record["event"]["type"].is_string()) {
    return record["agent"].text() == k_id || record["ctx"]["sessionId"];
  }
  return record["toolCallId"] && record["toolName"] && listed(record["type"].text(), "tool_call tool_result");
}

} // namespace

const FormatEntry k_plugin{sources::certain_if<is_payload>, sources::make_format<Plugin>};

} // namespace cmdwake::agents::pi
