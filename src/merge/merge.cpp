#include "cmdwake/merge/merge.hpp"

#include "cmdwake/shell/invocation.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/path.hpp"

#include <tuple>

namespace cmdwake::merge {
namespace {

using Events = std::vector<const Recorded*>;

bool is_start(const Event& event) {
  return event.kind == EventKind::call_started;
}
bool is_end(const Event& event) {
  return event.kind == EventKind::call_ended || event.kind == EventKind::interrupt;
}
bool is_presumed(const Event& event) {
  return event.presumed || event.kind == EventKind::interrupt;
}

// The events from most to least believable by `rank`; ties keep their order.
template <typename Rank>
Events ordered(Events events, Rank rank) {
  std::ranges::stable_sort(events, {}, [&](const Recorded* recorded) { return rank(recorded->event); });
  return events;
}

template <typename Field>
Field first_known(const Events& events, Field Event::*field) {
  const auto found = std::ranges::find_if(
      events, [&](const Recorded* recorded) { return recorded->event.*field != Field{}; });
  return found == events.end() ? Field{} : (*found)->event.*field;
}

// Another hook may rewrite a command, so what was reported last is what ran.
void merge_action(const Events& events, Call& call) {
  const auto latest = ordered(events, [](const Event& e) {
    return std::tuple{e.tool.empty(), is_presumed(e), e.opaque, !is_end(e), e.estimated, -to_millis(e.time)};
  });
  const auto& best = latest.front()->event;
  call.tool = best.tool;
  call.kind = best.tool_kind;
  call.understood = !best.opaque;
  call.command = call.kind == ToolKind::shell ? first_known(latest, &Event::command) : "";
  call.arguments = first_known(latest, &Event::arguments);
  call.description = first_known(latest, &Event::description);

  const auto fullest = ordered(latest, [](const Event& e) {
    return std::tuple{e.targets.empty(), -std::ssize(e.targets),
                      !std::ranges::all_of(e.targets, is_absolute)};
  });
  for (const auto& target : fullest.front()->event.targets) {
    const bool is_path = call.kind == ToolKind::read || call.kind == ToolKind::write;
    call.targets.push_back(is_path && !target.starts_with('~') ? resolve_path(call.cwd, target) : target);
  }
  for (const auto* recorded : ordered(events, [](const Event& e) { return e.time; })) {
    call.input += recorded->event.kind == EventKind::call_input ? recorded->event.text : "";
  }
}

// A rollout knows each command's own folder. An end has the folder after it, and a stream only a guess.
void merge_place(const Events& events, Call& call) {
  const auto placed = ordered(events, [](const Event& e) {
    const bool rollout = e.route == Route::rollout;
    return std::tuple{!rollout, e.route == Route::stream, !is_start(e), rollout ? -to_millis(e.time) : 0};
  });
  call.cwd = first_known(placed, &Event::cwd);
  for (const auto* recorded : ordered(placed, [](const Event& e) { return !e.elsewhere; })) {
    const auto& event = recorded->event;
    if (!event.repo.empty() && (event.elsewhere || event.route != Route::stream ||
                                is_within(call.cwd, event.repo) || call.cwd == event.cwd)) {
      call.repo = event.repo;
      call.elsewhere = event.elsewhere;
      break;
    }
  }
  for (const auto* recorded : events) {
    const auto& event = recorded->event;
    const bool here = call.repo.empty() || event.repo == call.repo;
    call.branch = call.branch.empty() && here ? event.branch : call.branch;
    call.observed = call.observed || (here && event.reflog_size);
    call.elsewhere = call.elsewhere && !(here && event.reflog_size && !event.elsewhere);
  }
}

// A failure is never hidden, but a call that is known to have run was not refused.
int weight_of(const Event& event, bool ran) {
  switch (event.outcome) {
  case Outcome::failed: return event.exit_code ? 6 : 3;
  case Outcome::interrupted: return 5;
  case Outcome::denied: return ran ? 0 : 4;
  case Outcome::ok: return event.exit_code ? 2 : 1;
  case Outcome::unknown: break;
  }
  return -1;
}

void merge_end(Events ends, Call& call) {
  std::erase_if(ends, [](const Recorded* recorded) { return !is_end(recorded->event); });
  const auto any = [&](auto test) {
    return std::ranges::any_of(ends, [&](const Recorded* recorded) { return test(recorded->event); });
  };
  if (any([](const Event& e) {
        return !is_presumed(e) && (e.outcome != Outcome::unknown || !e.background);
      })) {
    std::erase_if(ends, [](const Recorded* recorded) { return is_presumed(recorded->event); });
  }
  if (ends.empty()) {
    return;
  }
  const bool ran = any([](const Event& e) { return e.outcome == Outcome::ok; });
  const auto weighty = ordered(ends, [&](const Event& e) { return -weight_of(e, ran); });
  const auto& verdict = weighty.front()->event;
  call.outcome = verdict.outcome;
  call.exit_code = verdict.exit_code;
  call.duration_ms = first_known(ends, &Event::duration_ms);
  call.ended = std::max(call.time, (call.background ? verdict : ends.front()->event).time);
  const auto* longest = ordered(ends, [](const Event& e) { return -std::ssize(e.output); }).front();
  call.output_event = longest->event.output.empty() ? std::nullopt : std::optional{longest->seq};
}

// git prints "[main 1a2b3c4] Subject", or "[main (root-commit) 1a2b3c4] ...", for each commit.
Strings commit_lines_in(std::string_view output) {
  Strings found;
  for (const auto line : split(output, '\n')) {
    const auto inside = line.starts_with('[') ? between(line, "[", "] ") : "";
    const auto hash = inside.substr(inside.rfind(' ') + 1);
    if (contains(inside, ' ') && hash.size() >= 4 && hash.size() <= 64 && is_hex(hash) &&
        found.size() < 1000) {
      add_unique(found, std::string{before(inside, " ")}.append(" ").append(hash));
    }
  }
  return found;
}

void read_command(const Events& events, Call& call) {
  const auto line = shell::invocations_of(call.command);
  call.understood = call.understood && line.understood;
  call.commits =
      call.outcome != Outcome::denied && std::ranges::any_of(line.invocations, shell::makes_commits);
  const auto with_output = std::ranges::find_if(
      events, [&](const Recorded* recorded) { return recorded->seq == call.output_event; });
  if (call.commits && with_output != events.end()) {
    call.commit_lines = commit_lines_in((*with_output)->event.output);
  }
}

} // namespace

std::optional<std::int64_t> turn_number(std::string_view turn) {
  return turn.empty() ? std::nullopt : std::optional{numeric_fingerprint({turn})};
}

Call merge_call(const std::vector<Recorded>& recorded) {
  Call call;
  Events events;
  for (const auto& one : recorded) {
    events.push_back(&one);
    call.events.push_back(one.seq);
    call.background =
        call.background || (one.event.background && (is_end(one.event) || recorded.size() == 1));
    add_unique(call.sources, name_of(one.event.route));
  }
  std::ranges::sort(call.events);
  std::ranges::sort(call.sources);
  events = ordered(std::move(events), [](const Event& e) {
    return std::tuple{e.estimated, e.route == Route::stream,    !is_start(e),           e.route,
                      e.time,      std::string_view{e.session}, std::string_view{e.key}};
  });

  call.id = call.events.front();
  call.time = events.front()->event.time;
  call.time_estimated = events.front()->event.estimated;
  call.host = first_known(events, &Event::host);
  call.agent = first_known(events, &Event::agent);
  call.session =
      first_known(ordered(events, [](const Event& e) { return e.route == Route::stream; }), &Event::session);
  call.subagent = first_known(events, &Event::subagent);
  call.turn = turn_number(first_known(events, &Event::turn));
  call.permission_mode =
      first_known(ordered(events, [](const Event& e) { return e.route; }), &Event::permission_mode);
  call.sandbox = first_known(events, &Event::sandbox);
  merge_place(events, call);
  merge_action(events, call);
  merge_end(events, call);
  if (call.kind == ToolKind::shell) {
    read_command(events, call);
  }
  return call;
}

bool adds_to(std::vector<Recorded> events, const Event& event) {
  if (events.empty()) {
    return true;
  }
  const auto essence = [](Call call) {
    call.sources.clear();
    call.events.clear();
    call.ended = call.ended ? std::optional{k_earliest} : std::nullopt;
    call.output_event = call.output_event ? std::optional<Seq>{0} : std::nullopt;
    return call;
  };
  const auto without = essence(merge_call(events));
  events.push_back({std::numeric_limits<Seq>::max(), event});
  return essence(merge_call(events)) != without;
}

} // namespace cmdwake::merge
