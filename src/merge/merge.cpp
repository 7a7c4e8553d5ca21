#include "cmdwake/merge/merge.hpp"

#include "cmdwake/merge/identity.hpp"
#include "cmdwake/merge/test_results.hpp"
#include "cmdwake/shell/invocation.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/path.hpp"
#include "trust.hpp"

namespace cmdwake::merge {
namespace {

using Events = std::vector<const Recorded*>;

// Lowest rank first. Ties keep their order.
template <typename Rank>
Events sorted_by(Events events, Rank rank) {
  std::ranges::stable_sort(events, {}, [&](const Recorded* recorded) { return rank(recorded->event); });
  return events;
}

// The event with the highest score, or the first of several.
template <typename Score>
const Recorded& highest(const Events& events, Score score) {
  return **std::ranges::max_element(events, {},
                                    [&](const Recorded* recorded) { return score(recorded->event); });
}

template <typename Test>
bool any_event(const Events& events, Test test) {
  return std::ranges::any_of(events, [&](const Recorded* recorded) { return test(recorded->event); });
}

// The field of the first event in which it is not empty.
template <typename Field>
Field first_known(const Events& events, Field Event::*field) {
  for (const auto* recorded : events) {
    if (recorded->event.*field != Field{}) {
      return recorded->event.*field;
    }
  }
  return {};
}

void merge_context(const Events& events, Call& call) {
  call.host = first_known(events, &Event::host);
  call.agent = first_known(events, &Event::agent);
  call.subagent = first_known(events, &Event::subagent);
  call.turn = turn_number(first_known(events, &Event::turn));
  call.sandbox = first_known(events, &Event::sandbox);

  const auto streams_last = sorted_by(events, [](const Event& event) {
    return std::pair{traits_of(event.route).from_stream, is_made_up_session(event.session)};
  });
  call.session = first_known(streams_last, &Event::session);

  const auto by_route =
      sorted_by(events, [](const Event& event) { return traits_of(event.route).trust_rank; });
  call.permission_mode = first_known(by_route, &Event::permission_mode);
}

// A stream's repository was found from a guess at the working directory, so it must fit the real one.
bool repo_is_believable(const Event& event, const std::string& cwd) {
  const bool is_guess = traits_of(event.route).from_stream && !event.elsewhere;
  return !is_guess || is_within(cwd, event.repo) || cwd == event.cwd;
}

void merge_place(const Events& events, Call& call) {
  const auto by_place = sorted_by(events, place_rank);
  call.cwd = first_known(by_place, &Event::cwd);

  // A clone is named by the user, so it comes before a repository that we found ourselves. One that was named
  // later corrects an earlier one.
  auto clones_first = by_place;
  std::ranges::stable_sort(clones_first, std::greater{},
                           [](const Recorded* one) { return one->event.elsewhere ? one->seq : 0; });
  for (const auto* recorded : clones_first) {
    const auto& event = recorded->event;
    if (!event.repo.empty() && repo_is_believable(event, call.cwd)) {
      call.repo = event.repo;
      call.elsewhere = event.elsewhere;
      break;
    }
  }
}

void merge_git_state(const Events& events, Call& call) {
  for (const auto* recorded : events) {
    const auto& event = recorded->event;
    const bool about_another_repo = !call.repo.empty() && event.repo != call.repo;
    if (about_another_repo) {
      continue;
    }
    if (call.branch.empty()) {
      call.branch = event.branch;
    }
    const bool head_was_read = event.reflog_size.has_value();
    if (head_was_read) {
      call.observed = true;
    }
    if (head_was_read && !event.elsewhere) {
      call.elsewhere = false; // it was seen to run in this very work tree
    }
  }
}

// The longest list wins, and then one of absolute paths.
void merge_targets(const Events& by_action, Call& call) {
  const auto& fullest = highest(by_action, [](const Event& event) {
    return std::pair{event.targets.size(), std::ranges::all_of(event.targets, is_absolute)};
  });
  const bool targets_are_paths = call.kind == ToolKind::read || call.kind == ToolKind::write;
  for (const auto& target : fullest.event.targets) {
    if (targets_are_paths && !target.starts_with('~')) {
      call.targets.push_back(resolve_path(call.cwd, target));
    } else {
      call.targets.push_back(target);
    }
  }
}

void merge_action(const Events& events, Call& call) {
  const auto by_action = sorted_by(events, action_rank);
  const auto& best = by_action.front()->event;
  call.tool = best.tool;
  call.kind = best.tool_kind;
  call.understood = !best.opaque;
  if (call.kind == ToolKind::shell) {
    call.command = first_known(by_action, &Event::command);
  }
  call.arguments = first_known(by_action, &Event::arguments);
  call.description = first_known(by_action, &Event::description);
  merge_targets(by_action, call);
}

void merge_input(const Events& events, Call& call) {
  for (const auto* recorded : sorted_by(events, [](const Event& event) { return event.time; })) {
    if (recorded->event.kind == EventKind::call_input) {
      call.input += recorded->event.text;
    }
  }
}

// A start only says that the agent asked for the background, so it counts only if nothing else is known.
bool runs_in_background(const Events& events) {
  if (events.size() == 1) {
    return events.front()->event.background;
  }
  return any_event(events, [](const Event& event) { return is_end(event) && event.background; });
}

bool is_definite_end(const Event& event) {
  const bool only_went_to_background = event.background && event.outcome == Outcome::unknown;
  return !is_presumed(event) && !only_went_to_background;
}

// The events that report the call's end. Presumed ones count only if there is no definite one.
Events ends_among(Events events) {
  std::erase_if(events, [](const Recorded* recorded) { return !is_end(recorded->event); });
  if (any_event(events, is_definite_end)) {
    std::erase_if(events, [](const Recorded* recorded) { return is_presumed(recorded->event); });
  }
  return events;
}

void merge_end(const Events& events, Call& call) {
  const auto ends = ends_among(events);
  if (ends.empty()) {
    return;
  }
  const bool ran = any_event(ends, [](const Event& event) { return event.outcome == Outcome::ok; });
  const auto by_outcome = sorted_by(ends, [&](const Event& event) { return outcome_rank(event, ran); });
  const auto& verdict = by_outcome.front()->event;
  call.outcome = verdict.outcome;
  call.exit_code = verdict.exit_code;
  call.duration_ms = first_known(ends, &Event::duration_ms);

  // The first end of a background call only says that it went there.
  const auto end_time = call.background ? verdict.time : ends.front()->event.time;
  call.ended = std::max(call.time, end_time);

  const auto& longest = highest(ends, [](const Event& event) { return event.output.size(); });
  if (!longest.event.output.empty()) {
    call.output_event = longest.seq;
    call.output_has_mask = contains(longest.event.output, k_mask_start);
  }
}

// A request for permission may be answered by a hook, or by nobody. So what the call's end says comes first.
void merge_permission(const Events& events, Call& call) {
  if (call.outcome == Outcome::denied) {
    call.refused_by = first_known(events, &Event::refused_by);
  }
  if (call.refused_by != Refuser::unknown) {
    call.asked = call.refused_by == Refuser::person;
    return;
  }
  call.asked = first_known(events, &Event::asked);
  if (!call.asked.has_value() &&
      any_event(events, [](const Event& event) { return event.kind == EventKind::permission_asked; })) {
    call.asked = true;
  }
}

void merge_effects(const Events& events, Call& call) {
  const auto& best_seen = highest(events, [](const Event& event) {
    return std::pair{event.changes.count.has_value(), event.changes.evidence == ChangeEvidence::watched};
  });
  call.changes = best_seen.event.changes;
  const auto& most_text = highest(events, [](const Event& event) {
    return std::tuple{event.scripts.size(), event.lookalikes.size(), event.lines.size()};
  });
  if (most_text.event.has_written_text()) {
    call.text_event = most_text.seq;
  }
}

// git prints "[main 1a2b3c4] Subject", or "[main (root-commit) 1a2b3c4] ...", for each commit.
Strings commit_lines_in(std::string_view output) {
  constexpr std::size_t k_max_lines = 1000;
  Strings found;
  for (const auto line : split(output, '\n')) {
    if (!line.starts_with('[')) {
      continue;
    }
    const auto in_brackets = between(line, "[", "] ");
    const auto branch = before(in_brackets, " ");
    const auto last_word = in_brackets.substr(in_brackets.rfind(' ') + 1);
    const bool is_hash = last_word.size() >= 4 && last_word.size() <= 64 && is_hex(last_word);
    if (contains(in_brackets, ' ') && is_hash && found.size() < k_max_lines) {
      add_unique(found, std::string{branch}.append(" ").append(last_word));
    }
  }
  return found;
}

void parse_command(const Events& events, Call& call) {
  const auto line = shell::invocations_of(call.command);
  call.understood = call.understood && line.understood;
  call.commits =
      call.outcome != Outcome::denied && std::ranges::any_of(line.invocations, shell::makes_commits);
  const auto with_output = std::ranges::find(events, call.output_event, &Recorded::seq);
  if (with_output == events.end() || call.outcome == Outcome::denied) {
    return;
  }
  const auto& output = (*with_output)->event.output;
  call.tests = test_result_of(call, line, output);
  if (call.commits) {
    call.commit_lines = commit_lines_in(output);
  }
}

// The call without what changes with any further route: who reported it, and exactly when it ended.
Call without_provenance(Call call) {
  call.sources.clear();
  call.events.clear();
  if (call.ended) {
    call.ended = k_earliest;
  }
  if (call.output_event) {
    call.output_event = 0;
  }
  if (call.text_event) {
    call.text_event = 0;
  }
  return call;
}

} // namespace

std::optional<std::int64_t> turn_number(std::string_view turn) {
  if (turn.empty()) {
    return std::nullopt;
  }
  return numeric_fingerprint({turn});
}

Call merge_call(const std::vector<Recorded>& recorded) {
  Call call;
  Events events;
  for (const auto& one : recorded) {
    const auto replaces_it = [&](const Recorded& other) {
      return !other.event.repeats.empty() && is_better_reading(other.event, one.event);
    };
    if (std::ranges::none_of(recorded, replaces_it)) {
      events.push_back(&one);
    }
    call.events.push_back(one.seq);
    add_unique(call.sources, name_of(one.event.route));
  }
  std::ranges::sort(call.events);
  std::ranges::sort(call.sources);
  events = sorted_by(std::move(events), general_rank);

  call.id = call.events.front();
  call.time = events.front()->event.time;
  call.time_estimated = events.front()->event.estimated;
  call.background = runs_in_background(events);

  // Each step may use what those before it have filled in.
  merge_context(events, call);
  merge_place(events, call);
  merge_git_state(events, call);
  merge_action(events, call);
  merge_input(events, call);
  merge_end(events, call);
  merge_permission(events, call);
  merge_effects(events, call);
  if (call.kind == ToolKind::shell) {
    parse_command(events, call);
  }
  return call;
}

bool adds_to(std::vector<Recorded> events, const Event& event) {
  if (events.empty()) {
    return true;
  }
  const auto call_before = without_provenance(merge_call(events));
  events.push_back({std::numeric_limits<Seq>::max(), event});
  const auto call_after = without_provenance(merge_call(events));
  return call_after != call_before;
}

} // namespace cmdwake::merge
