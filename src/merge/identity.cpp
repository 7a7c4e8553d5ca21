#include "cmdwake/merge/identity.hpp"

#include "cmdwake/model/call_id.hpp"
#include "cmdwake/model/prompt.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::merge {
namespace {

// The parts of a text around its masks and cuts.
std::vector<std::string_view> parts_left_in(std::string_view text) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  for (auto at = text.find('['); at != npos; at = text.find('[', at + 1)) {
    if (at < start || !starts_with_any(text.substr(at), {k_mask_start, k_cut_start})) {
      continue;
    }
    const auto end = text.find(']', at);
    if (end == npos) {
      break;
    }
    parts.push_back(text.substr(start, at - start));
    start = end + 1;
  }
  parts.push_back(text.substr(start));
  return parts;
}

// The time that the agent's own file states, which is the same at each reading.
std::optional<Time> stated_time(const Event& event) {
  if (traits_of(event.route).from_agent_file && !event.estimated) {
    return event.time;
  }
  return std::nullopt;
}

std::string_view first_target_name(const Event& event) {
  if (event.targets.empty()) {
    return {};
  }
  return base_name(event.targets.front());
}

bool has_same_arguments(const Event& one, const Event& other) {
  return may_be_same_text(join(one.targets, "\n"), join(other.targets, "\n")) &&
         may_be_same_text(one.arguments, other.arguments);
}

bool tells_of_same_call(const Event& stored, const Event& incoming) {
  if (is_better_reading(incoming, stored)) {
    return false;
  }
  if (stored.outcome != incoming.outcome || stored.exit_code != incoming.exit_code) {
    return false;
  }
  const bool action_agrees = stored.tool.empty() || incoming.tool.empty() || same_action(stored, incoming);
  if (is_unique_id(incoming.call)) {
    // People edit secrets out of the logs that they pass on, which leaves the record's time as it was.
    const bool same_record = stated_time(stored) && stated_time(stored) == stated_time(incoming);
    return action_agrees || same_record;
  }
  // The id may stand for many calls, so everything else has to agree too.
  const bool same_occasion = stored.turn == incoming.turn && stored.duration_ms == incoming.duration_ms &&
                             stated_time(stored) == stated_time(incoming);
  const bool output_is_gone =
      stored.output.empty() || incoming.output.empty(); // in a mirror, or after a prune
  const bool output_agrees = output_is_gone || may_be_same_text(stored.output, incoming.output);
  const bool arguments_agree = stored.tool.empty() || has_same_arguments(stored, incoming);
  return action_agrees && same_occasion && output_agrees && arguments_agree;
}

// How the earlier events with the same call id relate to a new one.
struct Precedent {
  bool names_an_action = false;
  bool same_action = false;
  bool started = false; // by the new event's own route
  bool ended = false;   // likewise
};

Precedent precedent_for(const Event& event, const std::vector<Recorded>& events) {
  Precedent precedent;
  for (const auto& [seq, earlier] : events) {
    precedent.names_an_action |= !earlier.tool.empty();
    precedent.same_action |= same_action(earlier, event) || is_better_reading(event, earlier);
    if (earlier.route == event.route) {
      const bool still_runs = earlier.background && earlier.outcome == Outcome::unknown;
      precedent.started |= earlier.kind == EventKind::call_started;
      precedent.ended |= earlier.kind == EventKind::call_ended && !still_runs;
    }
  }
  return precedent;
}

} // namespace

bool could_have_become(std::string_view original, std::string_view shortened) {
  const auto parts = parts_left_in(shortened);
  if (parts.size() == 1) {
    return original == shortened;
  }
  // A cut comes with white space of its own.
  const auto first = trim(parts.front());
  const auto last = trim(parts.back());
  auto rest = trim(original);
  if (rest.size() < first.size() + last.size() || !rest.starts_with(first) || !rest.ends_with(last)) {
    return false;
  }
  rest = rest.substr(first.size(), rest.size() - first.size() - last.size());
  for (std::size_t i = 1; i + 1 < parts.size(); ++i) {
    const auto part = trim(parts[i]);
    const auto at = rest.find(part);
    if (at == npos) {
      return false;
    }
    rest.remove_prefix(at + part.size());
  }
  return true;
}

bool may_be_same_text(std::string_view one, std::string_view other) {
  return one == other || could_have_become(one, other) || could_have_become(other, one);
}

std::string comparable_tool(std::string_view tool) {
  return replace_all(tool, ".", "");
}

bool is_better_reading(const Event& later, const Event& earlier) {
  const bool is_same_record = is_unique_id(later.call) && later.kind == earlier.kind &&
                              later.route == earlier.route && later.tool == earlier.tool &&
                              stated_time(later) == stated_time(earlier);
  const bool knows_the_tool = earlier.tool_kind == ToolKind::other && later.tool_kind != ToolKind::other;
  const bool knows_effects = (later.has_written_text() && !earlier.has_written_text()) ||
                             (later.changes.count && !earlier.changes.count);
  return is_same_record && (knows_the_tool || (knows_effects && later.command == earlier.command));
}

bool same_action(const Event& one, const Event& other) {
  return !one.tool.empty() && comparable_tool(one.tool) == comparable_tool(other.tool) &&
         may_be_same_text(trim(one.command), trim(other.command)) &&
         may_be_same_text(first_target_name(one), first_target_name(other));
}

bool asks_about(const Event& request, const std::vector<Recorded>& events) {
  const auto fits = [](std::string_view asked, std::string_view known) {
    return asked.empty() || may_be_same_text(trim(asked), trim(known));
  };
  const bool was_asked = std::ranges::any_of(
      events, [](const Recorded& recorded) { return recorded.event.kind == EventKind::permission_asked; });
  return !was_asked && std::ranges::any_of(events, [&](const Recorded& recorded) {
    const auto& start = recorded.event;
    return start.kind == EventKind::call_started && start.subagent == request.subagent &&
           start.tool_kind == request.tool_kind && fits(request.tool, start.tool) &&
           fits(request.command, start.command) && fits(first_target_name(request), first_target_name(start));
  });
}

bool tells_the_same(const Event& stored, const Event& incoming) {
  if (stored.kind != incoming.kind) {
    return false;
  }
  if (incoming.kind == EventKind::prompt || incoming.kind == EventKind::title) {
    return may_be_same_text(request_in(stored.text), request_in(incoming.text));
  }
  return !incoming.is_about_a_call() || tells_of_same_call(stored, incoming);
}

std::int64_t content_hash(const Event& event) {
  constexpr std::size_t k_survives_syslog = 1000; // a mirror may have cut a longer text
  const auto start_of = [](std::string_view text) { return text.substr(0, k_survives_syslog); };
  std::string occasion;
  if (!is_unique_id(event.call)) {
    occasion = event.turn + rfc3339(stated_time(event).value_or(k_earliest)) +
               std::to_string(event.duration_ms.value_or(0));
  }
  return numeric_fingerprint(
      {occasion, start_of(event.command), start_of(event.text), first_target_name(event)});
}

bool begins_another_call(const std::vector<Recorded>& events, const Event& event) {
  const bool is_repeat = !event.repeats.empty();
  const bool unique = is_unique_id(event.call);
  if (event.tool.empty() || (unique && !is_repeat)) {
    return false;
  }
  const auto precedent = precedent_for(event, events);
  const bool running = precedent.started && !precedent.ended;
  // Another hook may have rewritten the command, so the end of a running call need not name the same one.
  if (running && (event.kind == EventKind::call_ended || !is_repeat)) {
    return false;
  }
  if (precedent.names_an_action && !precedent.same_action) {
    return true;
  }
  // The same action again, after this route has reported its end.
  return !unique && is_repeat && precedent.ended && !event.presumed;
}

} // namespace cmdwake::merge
