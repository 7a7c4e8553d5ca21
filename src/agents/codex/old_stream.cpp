// `codex exec --json` up to release 0.42: a summary, the prompt, then {"id", "msg"} lines.
#include "cmdwake/util/format.hpp"
#include "formats.hpp"
#include "results.hpp"
#include "tools.hpp"

#include <utility>

namespace cmdwake::agents::codex {
namespace {

bool is_summary(Json record) {
  return record["workdir"] && record.any({"provider", "sandbox"});
}

bool is_old_stream_line(Json record) {
  return record["msg"]["type"].is_string() || is_summary(record) ||
         (record["prompt"].is_string() && record.members().size() == 1);
}

class OldStream : public sources::Format {
public:
  using Format::Format;

  void read(Json record) override {
    if (is_summary(record)) {
      finish();
      m_session.clear();
      auto event = blank(EventKind::context);
      event.cwd = m_cwd = record["workdir"].text();
      event.permission_mode = record["approval"].text();
      event.sandbox = before(record["sandbox"].text(), " ");
      m_waiting.push_back(std::move(event));
    } else if (record["prompt"].is_string()) {
      auto event = blank(EventKind::prompt);
      event.cwd = m_cwd;
      event.text = record["prompt"].text();
      m_waiting.push_back(std::move(event));
    } else {
      read_message(record["msg"]);
    }
  }

  void finish() override { flush_waiting({}); }

private:
  Event blank(EventKind kind) const { return m_context.event(kind, k_id, Route::stream, m_session); }

  // These streams name no session, so one is made from the first call's id, which the model drew at random.
  void flush_waiting(std::string_view first_call) {
    constexpr std::size_t k_surely_random = 20;
    if (m_session.empty()) {
      const auto seed = std::string{first_call} + (m_waiting.empty() ? "" : m_waiting.back().text);
      m_session = made_up_session(first_call.size() >= k_surely_random ? fingerprint({first_call})
                                                                       : m_context.id_for(seed));
    }
    for (auto& event : std::exchange(m_waiting, {})) {
      event.session = m_session;
      const auto former_id = event.text;
      const auto phase = name_of(event.kind);
      m_context.emit_renamed(std::move(event), {}, former_id, phase);
    }
  }

  static Outcome outcome_of_mcp_call(Json result) {
    return result && !result["isError"].is_true() ? Outcome::ok : Outcome::failed;
  }

  void read_message(Json message) {
    const auto type = message["type"].text();
    const auto id = message["call_id"].text();
    const bool ends = type.ends_with("_end");
    if (id.empty() || !(ends || type.ends_with("_begin"))) {
      if (!announces_call(type)) {
        m_context.pass_over(message);
      }
      return;
    }
    flush_waiting(id);
    auto event = blank(ends ? EventKind::call_ended : EventKind::call_started);
    event.call = id;
    event.cwd = message["cwd"] ? message["cwd"].text() : m_cwd;
    event.duration_ms = duration_of(message["duration"]);
    if (type == "exec_command_begin") {
      describe_command(event, command_of(message["command"]));
    } else if (type == "exec_command_end") {
      set_exit_code(event, message["exit_code"].integer());
      const auto both = message["aggregated_output"].text();
      event.output = both.empty() ? std::string{message["stdout"].text()}.append(message["stderr"].text())
                                  : std::string{both};
    } else if (type == "patch_apply_begin") {
      describe_changes(event, message["changes"]);
    } else if (type == "patch_apply_end") {
      event.outcome = message["success"].is_true() ? Outcome::ok : Outcome::failed;
    } else if (type.starts_with("mcp_tool_call")) {
      const auto call = message["invocation"];
      describe_call(event, format("mcp__{}__{}", call["server"].text(), call["tool"].text()),
                    call["arguments"]);
      event.outcome = ends ? outcome_of_mcp_call(message["result"]["Ok"]) : Outcome::unknown;
    } else if (type.starts_with("web_search")) {
      describe_call(event, "web_search", message);
      event.outcome = ends ? Outcome::ok : Outcome::unknown;
    } else {
      m_context.pass_over(message);
      return;
    }
    m_context.emit_call(std::move(event), ends ? "end" : "start");
  }

  std::string m_session;
  std::string m_cwd;
  std::vector<Event> m_waiting;
};

} // namespace

const FormatEntry k_old_stream{sources::certain_if<is_old_stream_line>, sources::make_format<OldStream>};

} // namespace cmdwake::agents::codex
