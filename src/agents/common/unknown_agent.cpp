#include "unknown_agent.hpp"

#include "hook_reader.hpp"

namespace cmdwake::agents {
namespace {

constexpr ToolTable k_unknown_tools{.target_keys = "file_path filePath path url",
                                    .description_keys = "description explanation"};

class UnknownHooks : public HookReader {
public:
  explicit UnknownHooks(Context& context) : HookReader(context, k_unknown_agent) {}

private:
  void describe(Event& call, std::string_view tool, Json input) const override {
    describe_tool(call, k_unknown_tools, tool, input);
    const auto command = input.any({"command", "cmd"});
    const bool is_unreadable = call.tool_kind == ToolKind::other && command && !command.is_string();
    if (call.tool_kind == ToolKind::shell || is_unreadable) {
      describe_shell_command(call, command_in(input));
    }
  }

  void read_result(Event& end) const override {
    if (end.tool_kind == ToolKind::shell) {
      const auto response = payload().response();
      end.output =
          text_of(response.is_object() ? response.any({"stdout", "output", "llmContent"}) : response);
    }
  }

  // Any event that names a call is taken for its start or its end, whatever the agent calls that event.
  bool read_own_event(std::string_view name) override {
    if (!payload().tool() || !payload().input()) {
      if (payload()["command"]) {
        throw BadRecord{"a command came from an agent that cmdwake does not know"};
      }
      return false;
    }
    const auto lowered = lower(name);
    if (starts_with_any(lowered, {"pre", "before"})) {
      emit_call(call_event(EventKind::call_started, payload()), payload(), "start");
      return true;
    }
    if (!starts_with_any(lowered, {"post", "after"})) {
      return false;
    }
    auto end = call_event(EventKind::call_ended, payload());
    if (contains(lowered, "fail")) {
      set_failed(end, payload()["error"].text());
    } else {
      read_result(end);
    }
    emit_call(std::move(end), payload(), "end");
    return true;
  }
};

Match recognise_any_payload(Json record, const Origin& /*origin*/) {
  return HookPayload::in(record) ? Match::possible : Match::none;
}

} // namespace

const FormatEntry k_unknown_hooks{recognise_any_payload, sources::make_format<UnknownHooks>};

} // namespace cmdwake::agents
