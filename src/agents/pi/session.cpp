#include "calls.hpp"
#include "cmdwake/util/digest.hpp"
#include "pi.hpp"

// A saved session, and `pi --mode json`, which starts with the same line.
namespace cmdwake::agents::pi {
namespace {

constexpr std::string_view k_stream_types =
    "agent_start agent_end agent_settled turn_start turn_end message_start message_update message_end "
    "tool_execution_start tool_execution_update tool_execution_end";
constexpr std::string_view k_entry_types =
    "message model_change thinking_level_change compaction branch_summary custom custom_message label "
    "session_info";

bool is_header(Json record) {
  return record["type"].text() == "session" && record["id"] && record["cwd"];
}

bool is_session_line(Json record) {
  const auto type = record["type"].text();
  const bool starts_old_stream = type == "agent_start" && record.size() == 1;
  return is_header(record) || starts_old_stream ||
         (type == "message" && record["message"]["role"] && record["timestamp"]) ||
         (type.starts_with("tool_execution_") && record["toolCallId"]);
}

class Session : public CallReader {
public:
  explicit Session(Context& context) : CallReader(context, Route::transcript) {}

  void read(Json record) override {
    const auto type = record["type"].text();
    if (type == "session") {
      read_header(record);
    } else if (type == "message") {
      m_route = Route::transcript;
      read_message(record["message"]);
    } else if (type == "session_info") {
      const auto name = record["name"].text();
      if (!name.starts_with("subagent-")) { // an extension's label, such as subagent-worker-58a13b1f-1
        emit_title(name);
      }
    } else if (listed(type, k_stream_types)) {
      m_route = Route::stream;
      read_stream_line(type, record);
    } else {
      m_context.pass_over(record);
    }
  }

  // Extensions and new releases add types of their own.
  Match continues_with(Json record) const override {
    const auto type = record["type"].text();
    if (!record["sessionId"] && (listed(type, k_stream_types) || listed(type, k_entry_types)) &&
        !record["role"]) {
      return Match::certain;
    }
    return type.empty() ? Match::none : Match::possible;
  }

private:
  void read_header(Json header) {
    forget_open_calls();
    m_session = header["id"].text();
    m_cwd = header["cwd"].text();
    m_forked_at = k_earliest;
    if (header.any({"parentSession", "branchedFrom"})) {
      m_forked_at = parse_timestamp(header["timestamp"].text()).value_or(k_earliest);
    }
  }

  // Early releases print no header. The name must not be made of a prompt, which may hold a secret.
  void name_old_stream(Json time_or_id) { m_session = made_up_session(m_context.id_for(time_or_id.dump())); }

  // A call's end comes before its message, which a run that is killed may never write.
  void read_stream_line(std::string_view type, Json record) {
    const auto message = record["message"];
    if (m_session.empty() && listed(type, "message_end tool_execution_start")) {
      name_old_stream(message["timestamp"] ? message["timestamp"] : record["toolCallId"]);
    }
    if (type == "message_end") {
      if (!m_context.origin.live) {
        set_time(time_when_written(message));
      }
      if (message["role"].text() != "toolResult") {
        read_message(message);
      }
    } else if (type == "tool_execution_start" && !is_open(record["toolCallId"].text())) {
      read_start(record["toolCallId"].text(), record["toolName"].text(), record["args"]);
    } else if (type == "tool_execution_end") {
      read_subagents(record["toolCallId"].text(), record["result"]["details"]);
      read_end(record, "end");
    }
  }

  // An answer has the time at which it was asked for.
  static std::optional<Time> time_when_written(Json message) {
    const auto time = message["timestamp"].amount();
    const auto wait = message["role"].text() == "assistant" ? message["durationMs"].amount().value_or(0) : 0;
    return time ? checked_time(*time + wait) : std::nullopt;
  }

  void read_message(Json message) {
    const auto role = message["role"].text();
    if (role == "user") {
      forget_open_calls();
      emit_prompt(text_of(message["content"]));
    } else if (role == "assistant") {
      read_answer(message);
    } else if (role == "toolResult") {
      read_nested_calls(message);
      read_subagents(message["toolCallId"].text(), message["details"]);
      read_end(message, "end");
    } else if (role == "bashExecution") {
      read_typed_command(message);
    } else {
      m_context.pass_over(message);
    }
  }

  // Extensions that run sub-agents put their messages into the result of the call that started them.
  void read_subagents(std::string_view call, Json details) {
    const auto parent = std::exchange(m_subagent, call);
    for (const auto result : details["results"].items()) {
      for (const auto message : result["messages"].items()) {
        if (message["role"].text() != "user") {
          read_message(message);
        }
      }
    }
    m_subagent = parent;
  }

  // The calls in an answer that broke off are never run.
  void read_answer(Json message) {
    const bool broke_off = listed(message["stopReason"].text(), "error aborted");
    bool has_calls = false;
    for (const auto part : message["content"].items()) {
      if (part["type"].text() == "toolCall" && !broke_off) {
        has_calls = true;
        read_start(part["id"].text(), part["name"].text(), part["arguments"]);
      } else if (!broke_off) {
        m_context.pass_over(part);
      }
    }
    if (!has_calls) {
      emit_marker(EventKind::turn_ended);
    }
  }

  void read_typed_command(Json message) {
    auto start = blank(EventKind::call_started);
    const auto time = checked_time(message["timestamp"].integer()).value_or(start.time);
    const auto id = start.call = fingerprint({"typed", m_cwd, rfc3339(time)}); // the same in a fork
    describe_typed_command(start, "bash", message["command"].text());
    emit_start(std::move(start));
    auto end = end_of(id);
    set_exit_code(end, message["exitCode"].integer());
    if (message["cancelled"].is_true()) {
      end.outcome = Outcome::interrupted;
    }
    end.output = message["output"].text();
    emit_end(std::move(end));
  }
};

} // namespace

const FormatEntry k_session{sources::certain_if<is_session_line>, sources::make_format<Session>};

} // namespace cmdwake::agents::pi
