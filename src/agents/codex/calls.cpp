#include "calls.hpp"

#include "cmdwake/redact/typed.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "code_mode.hpp"
#include "results.hpp"
#include "tools.hpp"

#include <utility>

namespace cmdwake::agents::codex {
namespace {

std::string tool_name_of(Json call) {
  const auto space = call["namespace"].text();
  if (call["action"]) {
    return "shell";
  }
  const auto name = call["name"].text();
  if (space.empty() || space == "functions") {
    return std::string{name};
  }
  if (space.ends_with("__")) {
    return format("{}{}", space, name);
  }
  return format("{}{}{}", space, space.starts_with("mcp__") ? "__" : ".", name);
}

// The results of commands that a script printed.
Strings printed_results(Json output) {
  Strings results;
  for (const auto part : output.items()) {
    if (part["text"].text().starts_with("{\"chunk_id\"")) {
      results.emplace_back(part["text"].text());
    }
  }
  return results;
}

// What a script printed can be tied to its calls only if it printed one result for each.
Strings results_in(Json output, std::size_t calls) {
  if (const auto whole = text_of(output); whole.starts_with("Script failed") && calls == 1) {
    return {std::string{trim(after(whole, "Script error:"))}};
  }
  const auto results = printed_results(output);
  return results.size() == calls ? results : Strings(calls);
}

} // namespace

Event CallTracker::end_of(const Event& start) const {
  auto event = m_context.event(EventKind::call_ended, start.agent, start.route, start.session);
  event.subagent = start.subagent;
  event.turn = start.turn;
  event.call = start.call;
  event.lane = start.lane;
  event.tool_kind = start.tool_kind;
  return event;
}

void CallTracker::on_call(Event start, Json call) {
  const auto name = tool_name_of(call);
  if (name == "exec" && call["input"].is_string()) {
    start_script(start, call["input"].text());
    return;
  }
  const JsonDocument arguments{call["arguments"].text()};
  const auto input = arguments.root() ? arguments.root() : call.any({"action", "input", "arguments"});
  const auto id = start.call;
  OpenCall open{.start = std::move(start),
                .escalated = input["with_escalated_permissions"].is_true() ||
                             input["sandbox_permissions"].text() == "require_escalated"};
  if (name == "write_stdin") {
    open.typed_into = input["session_id"].integer().value_or(0);
    open.start.text = input["chars"].text();
  } else {
    try {
      describe_call(open.start, name, input);
    } catch (const BadRecord&) { // the model's mistake, which the client refuses
      return;
    }
    m_context.emit_call(open.start, "start");
  }
  m_open[id] = std::move(open);
}

Event CallTracker::end_from_item(const Event& start, Json item, bool turn_over) const {
  auto end = end_of(start);
  read_item_end(end, item);
  const auto code = end.exit_code.value_or(0);
  if (turn_over && (code == -1 || code == 137)) { // the client killed it on its way out
    end.outcome = Outcome::interrupted;
  }
  return end;
}

void CallTracker::on_item(Event start, Json item, bool turn_over) {
  if (!describe_item(start, item)) {
    m_context.pass_over(item);
    return;
  }
  auto end = end_from_item(start, item, turn_over);
  if (auto* open = claim(start)) {
    open->has_item = true;
    end.sandbox = open->escalated && end.exit_code ? "off" : "";
  }
  m_context.emit_call(std::move(start), "item start");
  m_context.emit_call(std::move(end), "item end");
}

void CallTracker::on_end_event(Event start, Json event, bool turn_over) {
  const auto open = m_open.find(start.call);
  if (event["type"].text() != "exec_command_end") {
    // Outside a script, the model's own call tells of it.
    if (!m_scripts.empty() && open == m_open.end()) {
      on_item(std::move(start), event, turn_over);
    }
    return;
  }
  if (event["source"].text() == "unified_exec_interaction") { // the end of a poll, not of the command
    return;
  }
  const auto running = m_running.find(whole_integer(event["process_id"].text()).value_or(-1));
  if (open != m_open.end()) {
    open->second.stated_end = end_from_item(open->second.start, event, turn_over);
  } else if (running != m_running.end()) {
    m_context.emit_call(end_from_item(running->second, event, turn_over), "stated end");
  } else if (event["command"]) {
    on_item(std::move(start), event, turn_over);
  }
}

// Finds the raw call that an item stands for, so that it is not counted again.
CallTracker::OpenCall* CallTracker::claim(const Event& start) {
  if (const auto direct = m_open.find(start.call); direct != m_open.end()) {
    return &direct->second;
  }
  const auto first_name = [](const Event& call) {
    return call.targets.empty() ? "" : base_name(call.targets[0]);
  };
  for (auto& [id, script] : m_scripts) {
    script.has_items = script.has_items || start.tool_kind == ToolKind::shell;
    for (auto& call : script.calls) {
      if (!call.has_item && call.start.tool == start.tool && call.start.command == start.command &&
          first_name(call.start) == first_name(start)) {
        return &call;
      }
    }
  }
  return nullptr;
}

void CallTracker::on_output(const std::string& id, Json output) {
  if (auto script = m_scripts.extract(id)) {
    end_script(std::move(script.mapped()), output);
  } else if (const auto open = m_open.extract(id); open && !open.mapped().has_item) {
    end_call(open.mapped(), text_of(output.is_object() ? output["content"] : output));
  }
}

void CallTracker::finish() {
  for (auto& [id, script] : std::exchange(m_scripts, {})) {
    end_script(std::move(script), {});
  }
}

void CallTracker::end_call(const OpenCall& call, std::string_view result) {
  if (call.typed_into) {
    end_poll(call, result);
    return;
  }
  auto end = end_of(call.start);
  // The results of other tools are free text.
  const auto process = end.tool_kind == ToolKind::shell || end.tool_kind == ToolKind::write
                           ? read_result(end, result)
                           : std::nullopt;
  if (process) {
    end.background = true;
    m_running[*process] = end;
  }
  if (call.escalated && (end.exit_code || process)) {
    end.sandbox = "off";
  }
  const bool is_settled = end.outcome != Outcome::unknown;
  m_context.emit_call(std::move(end), "end");
  if (call.stated_end && !is_settled) {
    m_context.emit_call(*call.stated_end, "stated end");
  }
}

// `write_stdin` is no command: it types into one, or asks whether it has ended.
void CallTracker::end_poll(const OpenCall& poll, std::string_view result) {
  constexpr std::size_t k_max_collected = std::size_t{4} << 20U;
  const auto running = m_running.find(poll.typed_into.value_or(0));
  if (running == m_running.end()) {
    return;
  }
  auto end = end_of(running->second);
  read_result(end, result);
  auto& collected = running->second.output;
  if (!poll.start.text.empty()) {
    auto input = end_of(running->second);
    input.kind = EventKind::call_input;
    // What was typed ahead is asked for only afterwards.
    const auto asked =
        trim(collected).empty() ? before(trim(end.output), "\n") : last_line_of(trim(collected));
    input.text = redact::asks_for_secret(asked) ? redact::mask_typed_secret(poll.start.text, end.output)
                                                : poll.start.text;
    m_context.emit_call(std::move(input), "input " + poll.start.call);
  }
  collected += collected.size() < k_max_collected ? end.output : "";
  if (end.exit_code) {
    end.output = std::move(collected);
    m_running.erase(running);
    m_context.emit_call(std::move(end), "exit");
  }
}

void CallTracker::start_script(const Event& start, std::string_view code) {
  constexpr std::size_t k_max_calls = 1000; // each item is compared with them all
  auto& script = m_scripts[start.call] = {.whole = start};
  describe_command(script.whole, std::string{code});
  script.whole.opaque = true;
  const auto calls = calls_in_script(code);
  script.runs_straight = runs_straight(code);
  script.has_one_call = calls.size() == 1;
  for (const auto& found : calls) {
    OpenCall call{.start = start, .escalated = found.field("sandbox_permissions") == "require_escalated"};
    call.start.call += format("#{}", script.calls.size());
    call.start.lane = Lane::script;
    call.start.opaque = true; // it stands in the script, which need not have reached it
    const auto command = found.field(found.tool == "exec_command" ? "cmd" : "command");
    if (found.tool == "apply_patch") {
      describe_patch(call.start, found.field("patch"));
    } else if (found.tool == "write_stdin") {
      call.typed_into = whole_integer(found.field("session_id")).value_or(0);
      call.start.text = found.field("chars");
    } else if (!listed(found.tool, "exec_command shell_command shell")) {
      continue;
    } else if (command.empty() || script.calls.size() >= k_max_calls) {
      script.computes_commands = true;
      continue;
    } else {
      call.start.cwd = resolve_path(start.cwd, found.field("workdir"));
      describe_command(call.start, command);
    }
    script.calls.push_back(std::move(call));
  }
}

// The script went on past the call, so it ran, but nothing says how it ended.
void CallTracker::end_with_script(const OpenCall& call, std::string_view printed) {
  if (call.start.tool_kind != ToolKind::shell) {
    return;
  }
  auto end = end_of(call.start);
  end.presumed = true;
  end.output = printed.substr(std::min(printed.find_first_not_of('\n'), printed.size()));
  if (call.escalated) {
    end.sandbox = "off";
  }
  m_context.emit_call(std::move(end), "script end");
}

// Commands that got no item, because the sandbox or a hook stopped them, are known only from here.
void CallTracker::end_script(OpenScript script, Json output) {
  const auto results = results_in(script.computes_commands ? Json{} : output, script.calls.size());
  const auto printed = text_of(output);
  const bool all_ran = script.runs_straight && printed.starts_with("Script completed");
  for (std::size_t i = 0; i < script.calls.size(); ++i) {
    auto& call = script.calls[i];
    if (call.has_item) {
      continue;
    }
    if (!call.typed_into) {
      call.start.opaque = !all_ran;
      m_context.emit_call(call.start, "start");
    }
    if (call.typed_into || !results[i].empty()) {
      end_call(call, results[i]);
    } else if (all_ran) {
      end_with_script(call, script.has_one_call ? after(printed, "\nOutput:") : "");
    }
  }
  if (script.computes_commands && !script.has_items) {
    m_context.emit_call(script.whole, "start");
    if (script.calls.empty()) { // or the results may be theirs
      end_computed_commands(script.whole, printed_results(output));
    }
  }
}

// The script stands for them all, so it failed if one of them did. That a loop printed a success for each of
// its commands cannot be known.
void CallTracker::end_computed_commands(const Event& script, const Strings& results) {
  auto end = end_of(script);
  for (const auto& result : results) {
    auto one = end_of(script);
    read_result(one, result);
    append_line(end.output, one.output);
    if (one.outcome == Outcome::failed || results.size() == 1) {
      set_exit_code(end, one.exit_code);
    }
  }
  if (!results.empty()) {
    m_context.emit_call(std::move(end), "end");
  }
}

} // namespace cmdwake::agents::codex
