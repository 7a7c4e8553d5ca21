#include "../common/session_reader.hpp"
#include "cmdwake/util/digest.hpp"
#include "cursor.hpp"

// `cursor-agent -p --output-format stream-json`.
namespace cmdwake::agents::cursor {
namespace {

// Its first line is like Claude Code's, which always lists the tools.
bool is_stream_line(Json record) {
  const auto type = record["type"].text();
  if (type == "tool_call") {
    return record["tool_call"].is_object();
  }
  return type == "system" && record["subtype"].text() == "init" && record["apiKeySource"] &&
         !record.any({"tools", "uuid"});
}

class Stream : public SessionReader {
public:
  explicit Stream(Context& context) : SessionReader(context, k_id, Route::stream) {}

  void read(Json record) override {
    const auto type = record["type"].text();
    if (const auto time = checked_time(record["timestamp_ms"].integer())) {
      set_time(*time - 1ms);
      release_prompt();
      set_time(time);
    }
    if (type == "system" && record["subtype"].text() == "init") {
      release_prompt();
      m_cwd = record["cwd"].text();
    }
    m_session = record["session_id"].text();
    if (type == "user") {
      m_prompt = text_of(record["message"]["content"]);
    } else if (type == "tool_call") {
      read_call(record);
    } else if (type != "result") {
      m_context.pass_over(record);
    }
    if (type == "result" || m_context.origin.live) {
      release_prompt();
    }
    if (type == "result") {
      emit_marker(EventKind::turn_ended, record["request_id"].text());
    }
  }

  void finish() override { release_prompt(); }

  Match continues_with(Json record) const override {
    const bool is_same_session = record["session_id"].text() == m_session && !m_session.empty();
    return is_same_session && record["type"] && !record["uuid"] ? Match::certain : Match::none;
  }

private:
  // A prompt has no time, so in a saved stream it waits for the first line that has one.
  void release_prompt() { emit_prompt(std::exchange(m_prompt, {})); }

  // The call is under a key such as "shellToolCall", or under "function".
  void read_call(Json record) {
    const auto id = fingerprint({"stream", m_session, record["call_id"].text()});
    for (const auto& [key, call] : record["tool_call"].members()) {
      if (!key.ends_with("ToolCall") && key != "function") {
        continue;
      }
      if (!is_open(id) && call.any({"args", "arguments"})) {
        read_start(id, key, call);
      }
      if (record["subtype"].text() == "completed") {
        read_end(id, call["result"]);
      }
    }
  }

  void read_start(const std::string& id, std::string_view key, Json call) {
    std::string tool{key == "function" ? call["name"].text() : before(key, "ToolCall")};
    if (tool.empty()) {
      throw BadRecord{"a call of Cursor lacks its tool"};
    }
    if (is_lower(tool.front())) {
      tool.front() = static_cast<char>(tool.front() - 'a' + 'A');
    }
    auto start = blank(EventKind::call_started);
    start.call = id;
    start.lane = Lane::stream;
    describe_call(start, tool, call.any({"args", "arguments"}));
    emit_start(std::move(start));
  }

  void read_end(const std::string& id, Json result) {
    auto end = end_of(id);
    end.lane = Lane::stream;
    const auto ran = result.any({"success", "failure"});
    if (const auto refusal = result.any({"rejected", "permissionDenied"})) {
      const auto reason = refusal["reason"].text();
      set_refused(end, contains(reason, "by a hook") ? Refuser::hook : Refuser::unknown, reason);
    } else if (result["timeout"] || ran["aborted"].is_true()) {
      end.outcome = Outcome::interrupted;
    } else if (end.tool_kind == ToolKind::shell && ran) {
      read_command_end(end, result, ran);
    } else if (result.size() > 0) {
      end.outcome = result["success"] ? Outcome::ok : Outcome::failed;
    }
    emit_end(std::move(end));
  }

  static void read_command_end(Event& end, Json result, Json ran) {
    end.output = ran["interleavedOutput"].text();
    if (end.output.empty()) {
      end.output = std::string{ran["stdout"].text()}.append(ran["stderr"].text());
    }
    end.duration_ms = ran["executionTime"].integer();
    end.background = result["isBackground"].is_true();
    const auto code = ran["exitCode"].integer();
    if (result["failure"] && code.value_or(0) == 0) {
      end.outcome = Outcome::failed;
    } else if (!end.background) {
      set_exit_code(end, code);
    }
  }

  std::string m_prompt;
};

} // namespace

const FormatEntry k_stream{sources::certain_if<is_stream_line>, sources::make_format<Stream>};

} // namespace cmdwake::agents::cursor
