#include "results.hpp"

#include "cmdwake/shell/parse.hpp"
#include "cmdwake/shell/unwrap.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "tools.hpp"

namespace cmdwake::agents::codex {
namespace {

std::optional<std::int64_t> read_json_result(Event& event, Json result) {
  event.output = result["output"].text();
  set_exit_code(event, (result["metadata"] ? result["metadata"] : result)["exit_code"].integer());
  return event.exit_code ? std::nullopt : result["session_id"].integer();
}

std::optional<std::int64_t> read_text_result(Event& event, std::string_view text) {
  const auto header = before(text, "\nOutput:");
  const auto body = after(after(text, "\nOutput:"), "\n");
  if (event.tool_kind == ToolKind::write && !contains(header, "code")) { // a patch that was sent as a command
    const JsonDocument wrapped{body};
    return wrapped.root()                    ? read_json_result(event, wrapped.root())
           : body.starts_with("Exit code: ") ? read_text_result(event, body)
                                             : std::nullopt;
  }
  event.output = body;
  const auto code = leading_integer(after(header, "Process exited with code "));
  set_exit_code(event, code ? code : leading_integer(after(header, "Exit code: ")));
  return leading_integer(after(header, "Process running with session ID "));
}

// Some releases repeat the command above the header. A header within its quotes is none.
std::string_view without_command(std::string_view text) {
  const auto header = text.find("\nChunk ID: ");
  if (!text.starts_with("Command: ") || header == npos || shell::parse(text.substr(0, header)).unfinished) {
    return text;
  }
  return text.substr(header + 1);
}

Refuser refuser_in(std::string_view line) {
  if (contains(line, "blocked by PreToolUse hook")) {
    return Refuser::hook;
  }
  if (contains(line, "unacceptable risk")) {
    return Refuser::reviewer;
  }
  if (contains_any(line, {"policy", "approval settings"})) {
    return Refuser::rule;
  }
  if (contains(line, "rejected by user")) {
    return Refuser::person;
  }
  return Refuser::unknown;
}

void read_failure(Event& event, std::string_view text) {
  const auto line = before(text, "\n");
  event.output = text;
  if (line.starts_with("failed in sandbox")) {
    event.outcome = Outcome::failed;
    event.exit_code = leading_integer(after(before(line, "stdout:"), "exit code: "));
  } else if (starts_with_any(line, {"aborted", "Wall time: "}) && contains(text, "aborted")) {
    event.outcome = Outcome::interrupted;
  } else if (contains_any(line, {"Failed to create unified exec process", "verification failed"}) ||
             line.starts_with("execution error")) {
    event.outcome = Outcome::failed;
  } else if (contains_any(line, {"rejected", "Rejected(", "blocked by PreToolUse hook", "approval policy is",
                                 "failed to parse function arguments"})) {
    set_refused(event, refuser_in(line), text);
  }
}

} // namespace

std::optional<std::int64_t> read_result(Event& event, std::string_view text) {
  text = without_command(text);
  std::optional<std::int64_t> process;
  const JsonDocument document{text.starts_with('{') ? text : ""};
  if (document.root().any({"metadata", "chunk_id"})) {
    process = read_json_result(event, document.root());
  } else if (starts_with_any(text, {"Chunk ID: ", "Exit code: ", "Wall time: "}) &&
             contains(text, "\nOutput:")) {
    process = read_text_result(event, text);
  } else {
    read_failure(event, text);
  }
  if (event.tool_kind != ToolKind::shell) {
    event.output.clear();
    event.exit_code.reset();
  }
  return process;
}

bool describe_item(Event& event, Json item) {
  const auto type = item.any({"type", "item_type"}).text();
  if (listed(type, "command_execution CommandExecution exec_command_end")) {
    const auto command = item["command"];
    describe_command(event, command.is_string() ? shell::unwrap(command.text()) : command_of(command));
  } else if (listed(type, "file_change FileChange")) {
    describe_changes(event, item["changes"]);
  } else if (listed(type, "mcp_tool_call McpToolCall")) {
    describe_call(event, format("mcp__{}__{}", item["server"].text(), item["tool"].text()),
                  item["arguments"]);
  } else if (type == "mcp_tool_call_end") {
    const auto call = item["invocation"];
    describe_call(event, format("mcp__{}__{}", call["server"].text(), call["tool"].text()),
                  call["arguments"]);
  } else if (listed(type, "web_search WebSearch web_search_call web_search_end")) {
    describe_call(event, "web_search", item["action"].any({"query", "url"}) ? item["action"] : item);
  } else if (type == "collab_tool_call") {
    const auto tool = item["tool"].text();
    describe_call(event, format("collaboration.{}{}", tool, tool == "wait" ? "_agent" : ""), {});
  } else {
    return false;
  }
  return true;
}

bool announces_call(std::string_view event_type) {
  return event_type.ends_with("_begin") || event_type.ends_with("_request") ||
         listed(event_type, "item_started item_updated guardian_assessment");
}

void read_item_end(Event& event, Json item) {
  const auto status = item["status"].text();
  event.duration_ms = duration_of(item["duration"]);
  if (event.tool_kind == ToolKind::shell) {
    event.output = item["aggregated_output"].text();
    set_exit_code(event, item["exit_code"].integer());
    // A command that fails without a code was waiting for an approval that nobody gave.
    if (status == "declined" || (status == "failed" && !event.exit_code)) {
      event.outcome = Outcome::denied;
      event.refused_by = status == "failed" ? Refuser::nobody : Refuser::unknown;
      event.exit_code.reset();
    }
  } else if (item["result"]["Err"] || item["result"]["Ok"]["isError"].is_true()) {
    event.outcome = Outcome::failed;
  } else if (status != "in_progress") {
    event.outcome = status == "declined" ? Outcome::denied
                    : status == "failed" ? Outcome::failed
                                         : Outcome::ok;
  }
}

std::optional<std::int64_t> duration_of(Json duration) {
  const auto seconds = duration["secs"].amount();
  return seconds ? std::optional{*seconds * 1000 + duration["nanos"].integer().value_or(0) / 1'000'000}
                 : std::nullopt;
}

} // namespace cmdwake::agents::codex
