#include "calls.hpp"

#include "../common/patches.hpp"
#include "cmdwake/util/format.hpp"
#include "opencode.hpp"

namespace cmdwake::agents::opencode {
namespace {

constexpr std::array<Tools, 8> k_tools{{
    {"bash shell", ToolKind::shell},
    {"read list", ToolKind::read},
    {"grep glob", ToolKind::read, "pattern"},
    {"write edit multiedit", ToolKind::write},
    {"webfetch", ToolKind::web},
    {"websearch codesearch", ToolKind::web, "query"},
    {"skill", ToolKind::other, "name"},
    {"plan_enter plan_exit task", ToolKind::other},
}};

constexpr ToolTable k_table{.tools = k_tools,
                            .target_keys = "filePath path url",
                            .description_keys = "description",
                            .is_mcp = is_mcp,
                            .folder_keys = "workdir"};

// The stream of version 2 wraps it once more.
Json metadata_of(Json state) {
  const auto metadata = state["metadata"];
  return metadata["metadata"].is_object() ? metadata["metadata"] : metadata;
}

std::string_view output_of(Json state) {
  const auto text = (state["output"].is_string() ? state["output"] : state["content"].at(0)["text"]).text();
  return text == "(no output)" ? "" : text;
}

// Any command that ran is "completed".
void read_command_end(Event& end, Json state) {
  const auto metadata = metadata_of(state);
  const auto output = output_of(state);
  end.output = output;
  set_exit_code(end, metadata["exit"].integer());
  if (end.exit_code) {
    return;
  }
  const auto notes = after(output, "_metadata>\n");
  if (metadata["timeout"].is_true() || contains_any(notes, {"after exceeding timeout", "User aborted"})) {
    end.outcome = Outcome::interrupted;
  } else if (metadata["signal"]) {
    end.outcome = Outcome::failed;
  }
  end.background = metadata["status"].text() == "running";
}

std::string_view call_id_of(Json part) {
  return part.any({"callID", "id"}).text();
}

Json times_of(Json part) {
  return part["state"]["time"] ? part["state"]["time"] : part["time"];
}

} // namespace

bool is_mcp(std::string_view tool) {
  return contains(tool, '_') && !listed(tool, "apply_patch plan_enter plan_exit");
}

void describe_call(Event& event, std::string_view tool, Json input) {
  if (input["patchText"].is_string() && listed(tool, "apply_patch patch")) {
    describe_patch(event, input["patchText"].text());
  } else if (tool == "invalid" && input["tool"].is_string()) { // stands in for a tool that does not exist
    event.tool = input["tool"].text();
  } else {
    describe_any_tool(event, k_table, tool, input);
  }
}

void read_state(Event& end, Json state) {
  if (state["status"].text() == "error") {
    read_error(end, state["error"]);
  } else if (end.tool_kind == ToolKind::shell) {
    read_command_end(end, state);
  } else if (metadata_of(state)["error"].is_true()) {
    end.outcome = Outcome::failed;
  } else {
    end.outcome = Outcome::ok;
  }
}

void read_error(Event& end, Json error) {
  const auto message = (error.is_string() ? error : error["message"]).text();
  const auto cause = error["error"]["_tag"].text();
  if (contains(message, "cmdwake: ")) {
    set_refused(end, Refuser::hook, message);
  } else if (contains(message, "The user has specified a rule") || cause == "Permission.BlockedError") {
    set_refused(end, Refuser::rule, message);
  } else if (contains(message, "non-interactive run cannot ask")) {
    set_refused(end, Refuser::nobody, message);
  } else if (contains(message, "The user rejected permission") || cause.starts_with("Permission.") ||
             error["type"].text() == "permission.rejected" ||
             starts_with_any(message, {"Invalid arguments for tool", "No tool named"}) ||
             contains(message, " tool was called with invalid arguments")) {
    // Version 1 says that the user rejected it also when nobody was there to ask.
    set_refused(end, Refuser::unknown, message);
  } else if (contains_any(message, {"Tool execution aborted", "Tool execution interrupted"})) {
    end.outcome = Outcome::interrupted;
  } else {
    set_failed(end, message);
    end.presumed = end.tool_kind == ToolKind::shell; // a plug-in may have failed after the command ran
  }
}

bool is_typed_text(Json part) {
  return part["type"].text() == "text" && !part["synthetic"].is_true() && !part["ignored"].is_true();
}

std::string as_typed(std::string_view prompt) {
  const auto text = trim(prompt);
  if (text.size() < 2 || !text.starts_with('"') || !text.ends_with('"') || !contains(text, ' ')) {
    return std::string{prompt};
  }
  const auto inside = text.substr(1, text.size() - 2);
  const bool is_one_quotation = !contains(replace_all(inside, "\\\"", ""), '"');
  return is_one_quotation ? replace_all(inside, "\\\"", "\"") : std::string{prompt};
}

PartReader::PartReader(Context& context, Route route) : SessionReader(context, k_id, route) {}

void PartReader::note_parent(std::string_view session, std::string_view parent) {
  if (!parent.empty()) {
    const auto root = m_roots.find(std::string{parent});
    m_roots[std::string{session}] = root == m_roots.end() ? std::string{parent} : root->second;
  }
}

void PartReader::enter_session(std::string_view session) {
  const auto root = m_roots.find(std::string{session});
  m_session = root == m_roots.end() ? session : root->second;
  m_subagent = root == m_roots.end() ? "" : session;
}

void PartReader::read_start(Json part, std::string_view description) {
  const auto tool = part.any({"tool", "name"}).text();
  if (call_id_of(part).empty() || tool.empty()) {
    throw BadRecord{"a call of opencode lacks its id or its tool"};
  }
  set_time(checked_time(times_of(part).any({"start", "ran", "created"}).amount()));
  auto start = blank(EventKind::call_started);
  start.call = call_id_of(part);
  describe_call(start, tool, part["state"]["input"]);
  if (!description.empty()) {
    start.description = description;
  }
  emit_start(std::move(start));
}

void PartReader::read_end(Json part) {
  const auto state = part["state"];
  if (!listed(state["status"].text(), "completed error")) {
    return;
  }
  const auto started = times_of(part).any({"start", "ran", "created"}).integer();
  const auto ended = times_of(part).any({"end", "completed"}).amount();
  set_time(checked_time(ended));
  auto end = end_of(call_id_of(part));
  if (traits_of(m_route).from_hook) { // what ran, after any rewriting
    describe_call(end, part["tool"].text(), state["input"]);
  }
  if (started && ended) {
    end.duration_ms = *ended - *started;
  }
  read_state(end, state);
  if (part["tool"].text() == "invalid") {
    set_refused(end, Refuser::unknown, state["input"]["error"].text());
  }
  if (end.background) {
    m_background[std::string{metadata_of(state)["shellID"].text()}] = end.call;
  }
  emit_end(std::move(end));
  read_inner_calls(call_id_of(part), metadata_of(state)["toolCalls"]);
}

// Those that a script made, which are named SERVER.TOOL here.
void PartReader::read_inner_calls(std::string_view outer, Json calls) {
  std::size_t number = 0;
  for (const auto call : calls.items()) {
    auto end = blank(EventKind::call_ended);
    end.call = format("{}/{}", outer, ++number);
    describe_call(end, replace_all(call["tool"].text(), ".", "_"), call["input"]);
    if (call["status"].text() == "error") {
      end.outcome = Outcome::failed;
    } else if (call["status"].text() == "completed" && end.tool_kind != ToolKind::shell) {
      end.outcome = Outcome::ok;
    }
    emit_end(std::move(end));
  }
}

void PartReader::read_background_end(Json metadata) {
  if (const auto call = m_background.extract(std::string{metadata["shellID"].text()})) {
    auto end = blank(EventKind::call_ended);
    end.call = call.mapped();
    end.background = true;
    set_exit_code(end, metadata["exit"].integer());
    emit_end(std::move(end), "notified");
  }
}

} // namespace cmdwake::agents::opencode
