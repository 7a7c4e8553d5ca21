#include "../common/hook_payload.hpp"
#include "../common/session_reader.hpp"
#include "calls.hpp"
#include "gemini.hpp"

namespace cmdwake::agents::gemini {
namespace {

class Hooks : public SessionReader {
public:
  explicit Hooks(Context& context) : SessionReader(context, k_id, Route::hook) {}

  void read(Json record) override {
    const auto payload = HookPayload::in(record);
    set_time(parse_timestamp(payload["timestamp"].text()));
    m_session = payload.session().text();
    m_cwd = payload["cwd"].text();
    const auto name = payload.event_name();
    if (name == "BeforeTool") {
      emit_unnamed_call(call_event(EventKind::call_started, payload));
    } else if (name == "AfterTool") {
      read_end(payload);
    } else if (name == "BeforeAgent") {
      emit_prompt(payload["prompt"].text());
    } else if (name == "SessionStart") {
      emit_marker(EventKind::session_started);
    } else if (name == "Notification" && payload["notification_type"].text() == "ToolPermission") {
      read_request(payload["details"]);
    } else if (listed(name, "AfterAgent SessionEnd")) {
      emit_turn_end(name == "SessionEnd");
      catch_up_later(payload["transcript_path"].text());
    }
  }

private:
  Event call_event(EventKind kind, const HookPayload& payload) const {
    auto event = blank(kind);
    describe_call(event, required_tool(payload.tool()), payload.input());
    return event;
  }

  // It names the kind of dialog, and not the tool.
  void read_request(Json details) {
    auto request = blank(EventKind::permission_asked);
    const auto dialog = details["type"].text();
    if (dialog == "exec") {
      describe_shell_command(request, std::string{details["command"].text()});
      request.tool.clear();
    } else if (dialog == "edit") {
      request.tool_kind = ToolKind::write;
      add_unique(request.targets, details["filePath"].text());
    } else if (dialog == "mcp") {
      request.tool_kind = ToolKind::mcp;
    } else if (dialog == "info") {
      request.tool_kind = ToolKind::web;
    }
    emit_request(std::move(request));
  }

  void read_end(const HookPayload& payload) {
    auto end = call_event(EventKind::call_ended, payload);
    end.background = false; // the result says whether it went there
    const auto response = payload.response();
    const auto text = text_of(response["llmContent"]);
    const bool command_ran = end.tool_kind == ToolKind::shell && contains(text, "\nProcess Group PGID: ");
    if (response["error"] && !command_ran) {
      read_error(end, response["error"]["message"].text());
    } else {
      read_result(end, text, response["returnDisplay"]);
    }
    emit_unnamed_call(std::move(end));
  }
};

bool is_payload(Json record) {
  const auto payload = HookPayload::in(record);
  if (!payload) {
    return false;
  }
  if (listed(payload.event_name(), "BeforeTool AfterTool BeforeAgent AfterAgent PreCompress BeforeModel "
                                   "AfterModel BeforeToolSelection")) {
    return true;
  }
  // Its other events have names that all agents use. Old releases leave the path empty.
  const auto path = payload["transcript_path"];
  const bool has_own_path = contains_any(path.text(), {"/chats/session-", "\\chats\\session-"}) ||
                            (path.is_string() && path.text().empty());
  return has_own_path && payload["timestamp"] &&
         listed(payload.event_name(), "SessionStart SessionEnd Notification");
}

} // namespace

const FormatEntry k_hooks{sources::certain_if<is_payload>, sources::make_format<Hooks>};

} // namespace cmdwake::agents::gemini
