#include "calls.hpp"

#include "cmdwake/util/path.hpp"
#include "pi.hpp"

namespace cmdwake::agents::pi {
namespace {

constexpr std::array<Tools, 5> k_tools{{
    {"bash powershell", ToolKind::shell},
    {"read ls", ToolKind::read},
    {"grep find", ToolKind::read, "pattern"},
    {"write edit", ToolKind::write},
    {"codemode", ToolKind::other},
}};

constexpr ToolTable k_table{.tools = k_tools, .target_keys = "path file_path url"};

// pi takes "@" or "file://" off the start of a path.
void describe_call(Event& event, std::string_view tool, Json arguments) {
  describe_any_tool(event, k_table, tool, arguments);
  for (auto& target : event.targets) {
    if (target.starts_with('@')) {
      target.erase(0, 1);
    }
    target = path_of_url(target);
  }
}

void set_output(Event& end, std::string_view text) {
  end.output = trim(text) == "(no output)" ? "" : text;
}

// Only a result that is marked as an error has a status line, so output cannot imitate one.
void read_error(Event& end, std::string_view text, bool is_known_to_have_run) {
  const auto line = last_line_of(text);
  const bool is_command = end.tool_kind == ToolKind::shell;
  const bool was_invalid = text.starts_with("Validation failed for tool") ||
                           (text.starts_with("Tool ") && text.ends_with(" not found"));
  if (is_command && line.starts_with("Command exited with code ")) {
    set_exit_code(end, leading_integer(after(line, "code ")));
    set_output(end, without_last_line(without_last_line(text)));
  } else if (starts_with_any(line, {"Command timed out after ", "Command aborted", "Operation aborted"})) {
    end.outcome = Outcome::interrupted;
    end.output = text;
  } else if (was_invalid) {
    set_refused(end, Refuser::unknown, text);
  } else if (text == "Tool execution was blocked" || (is_command && !is_known_to_have_run)) {
    set_refused(end, Refuser::hook, text); // only an extension can refuse a call
  } else {
    set_failed(end, text);
  }
}

} // namespace

CallReader::CallReader(Context& context, Route route) : SessionReader(context, k_id, route) {}

void CallReader::read_start(std::string_view id, std::string_view tool, Json arguments) {
  if (id.empty() || tool.empty()) {
    throw BadRecord{"a call of pi lacks its id or its tool"};
  }
  auto start = blank(EventKind::call_started);
  start.call = id;
  describe_call(start, tool, arguments);
  emit_start(std::move(start));
}

void CallReader::read_end(Json event, std::string_view phase) {
  auto end = end_of(event["toolCallId"].text());
  const auto tool = event["toolName"].text();
  if (event["input"]) { // what ran, after any rewriting
    describe_call(end, tool, event["input"]);
  } else if (listed(tool, k_tools.front().names)) {
    end.tool_kind = ToolKind::shell;
  }
  const auto result = event["content"] ? event : event["result"];
  const auto text = text_of(result["content"]);
  end.duration_ms = event["durationMs"].integer();
  m_has_seen_duration = m_has_seen_duration || end.duration_ms;
  if (event["isError"].is_true()) {
    // Where no result has a duration, the lack of one proves nothing. A refusal's reason is seldom longer
    // than a line.
    const bool reads_as_output = !m_has_seen_duration && contains(trim(text), '\n');
    read_error(end, text, end.duration_ms || event["input"] || reads_as_output);
  } else {
    set_succeeded(end, trim(text) == "(no output)" ? "" : text);
  }
  if (const auto code = result["structuredContent"]["exit_code"].integer();
      code && end.tool_kind == ToolKind::shell) {
    set_exit_code(end, code);
  }
  emit_end(std::move(end), phase);
}

void CallReader::read_nested_calls(Json result) {
  for (const auto call : result["nestedCalls"]["calls"].items()) {
    read_start(call["id"].text(), call["name"].text(), call["arguments"]);
    auto end = end_of(call["id"].text());
    end.duration_ms = call["durationMs"].integer();
    if (call["status"].text() == "ok") {
      set_succeeded(end, {});
    } else if (call["status"].text() == "error") {
      read_error(end, call["error"].text(), true);
    }
    emit_end(std::move(end));
  }
}

} // namespace cmdwake::agents::pi
