#include "cmdwake/merge/pairing.hpp"

#include "cmdwake/merge/identity.hpp"
#include "cmdwake/model/call_id.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/path.hpp"

#include <array>
#include <deque>
#include <map>
#include <numeric>

namespace cmdwake::merge {
namespace {

template <typename Value>
bool agree_if_known(const std::optional<Value>& one, const std::optional<Value>& other) {
  return !one || !other || one == other;
}

template <typename Value>
void fill_if_unknown(std::optional<Value>& field, const std::optional<Value>& value) {
  if (!field) {
    field = value;
  }
}

// The sightings that have been paired into one call so far.
struct Group {
  std::vector<std::size_t> members;
  Sighting known; // what its members say between them
  unsigned lanes = 0;

  bool has_room_for(Lane lane) const {
    const bool lane_is_taken = (lanes & bit_of(lane)) != 0;
    const bool lane_omits_call = known.by_subagent && lane == Lane::stream;
    return !lane_is_taken && !lane_omits_call;
  }

  // Outputs may differ, since each route cuts and decorates them in its own way.
  bool accepts(const Sighting& other) const {
    return has_room_for(other.lane) && agree_if_known(known.exit_code, other.exit_code) &&
           agree_if_known(known.has_item, other.has_item) && agree_if_known(known.given_id, other.given_id);
  }

  void add(std::size_t index, const Sighting& other) {
    members.push_back(index);
    lanes |= bit_of(other.lane);
    known.by_subagent |= other.by_subagent;
    known.ended |= other.ended;
    fill_if_unknown(known.has_item, other.has_item);
    fill_if_unknown(known.given_id, other.given_id);
    fill_if_unknown(known.output, other.output);
    fill_if_unknown(known.exit_code, other.exit_code);
  }
};

// One attempt at pairing, and what must be equal in it.
struct Pass {
  bool same_output = false;
  bool same_exit_code = false;
  bool same_ended = false;
};

// The strongest evidence first. In the last pass only the order in time is left.
constexpr std::array<Pass, 5> k_passes{{
    {.same_output = true, .same_exit_code = true},
    {.same_output = true},
    {.same_exit_code = true},
    {.same_ended = true},
    {},
}};

// The values that a pass compares. The others stay zero.
struct Evidence {
  std::int64_t output = 0;
  std::int64_t exit_code = 0;
  bool ended = false;

  auto operator<=>(const Evidence&) const = default; // NOLINT(readability-implicit-bool-conversion)
};

// Nothing if the sighting lacks a value that the pass compares.
std::optional<Evidence> evidence_of(const Sighting& sighting, const Pass& pass) {
  Evidence evidence;
  if (pass.same_output) {
    if (!sighting.output) {
      return std::nullopt;
    }
    evidence.output = *sighting.output;
  }
  if (pass.same_exit_code) {
    if (!sighting.exit_code) {
      return std::nullopt;
    }
    evidence.exit_code = *sighting.exit_code;
  }
  if (pass.same_ended) {
    evidence.ended = sighting.ended;
  }
  return evidence;
}

// Removes and returns the oldest group that accepts the sighting; null if there is none.
Group* take_match(std::deque<Group*>& candidates, const Sighting& sighting) {
  constexpr std::ptrdiff_t k_look_ahead = 64; // keeps a pass linear
  const auto last = candidates.begin() + std::min(std::ssize(candidates), k_look_ahead);
  const auto match =
      std::find_if(candidates.begin(), last, [&](const Group* group) { return group->accepts(sighting); });
  if (match == last) {
    return nullptr;
  }
  auto* group = *match;
  candidates.erase(match);
  return group;
}

// Adds the waiting sightings, which are all of one lane, to the groups that they fit. Returns the rest.
std::vector<std::size_t> run_pass(const Pass& pass, std::span<const Sighting> sightings,
                                  const std::vector<std::size_t>& waiting, std::vector<Group>& groups) {
  const auto lane = sightings[waiting.front()].lane;
  std::map<Evidence, std::deque<Group*>> candidates;
  for (auto& group : groups) {
    const auto evidence = evidence_of(group.known, pass);
    if (evidence && group.has_room_for(lane)) {
      candidates[*evidence].push_back(&group);
    }
  }
  std::vector<std::size_t> unmatched;
  for (const auto index : waiting) {
    const auto& sighting = sightings[index];
    const auto evidence = evidence_of(sighting, pass);
    auto* group = evidence ? take_match(candidates[*evidence], sighting) : nullptr;
    if (group != nullptr) {
      group->add(index, sighting);
    } else {
      unmatched.push_back(index);
    }
  }
  return unmatched;
}

// Where ids repeat, one route's events about a call may not have been joined with another's. Those of a hook
// or a stream then move to a lane of their own, from which they can be paired with the agent's file.
Lane lane_of(const std::vector<Recorded>& events) {
  const auto& first = events.front().event;
  const bool one_route =
      std::ranges::all_of(events, [&](const Recorded& other) { return other.event.route == first.route; });
  if (first.lane == Lane::named && one_route && needs_pairing(first)) {
    if (traits_of(first.route).from_hook) {
      return Lane::after;
    }
    if (traits_of(first.route).from_stream) {
      return Lane::stream;
    }
  }
  return first.lane;
}

// What the call did, in a form on which all routes agree. Some give a file's path only in part.
std::string_view comparable_action(const Call& call) {
  if (!call.command.empty()) {
    return trim(call.command);
  }
  if (!call.targets.empty()) {
    return base_name(call.targets.front());
  }
  return call.arguments;
}

std::string_view output_of(const Call& call, const std::vector<Recorded>& events) {
  for (const auto& [seq, event] : events) {
    if (seq == call.output_event) {
      return event.output;
    }
  }
  return "";
}

} // namespace

bool needs_pairing(const Event& event) {
  return event.lane != Lane::named || !is_unique_id(event.call) || !event.repeats.empty();
}

std::int64_t sighting_id(const Event& event) {
  // An id that is only a counter means nothing outside its run or its session.
  std::string_view run;
  if (event.lane == Lane::stream) {
    run = event.run;
  }
  std::string_view session;
  if (!is_unique_id(event.call)) {
    session = event.session;
  }
  return numeric_fingerprint({event.agent, run, session, event.call});
}

std::int64_t bucket_of(const Call& call) {
  // The high bits depend on the session alone, which keeps its buckets together in the index.
  constexpr std::int64_t k_low_bits = (std::int64_t{1} << 44U) - 1;
  const auto session_hash = numeric_fingerprint({call.session});
  const auto action_hash =
      numeric_fingerprint({call.agent, call.session, comparable_tool(call.tool), comparable_action(call)});
  return (session_hash & ~k_low_bits) | (action_hash & k_low_bits);
}

Sighting sighting_of(const std::vector<Recorded>& events, const Call& call) {
  Sighting sighting{.moment = moment_of(call),
                    .lane = lane_of(events),
                    .ended = call.ended.has_value(),
                    .exit_code = call.exit_code};
  if (sighting.ended && call.kind == ToolKind::shell) {
    sighting.output = numeric_fingerprint({trim(output_of(call, events))});
  }
  sighting.by_subagent = !call.subagent.empty();
  if (const auto& first = events.front().event; first.lane == Lane::named) {
    sighting.given_id = numeric_fingerprint({first.call});
  }
  const bool has_result = std::ranges::any_of(events, [](const Recorded& recorded) {
    return recorded.event.kind == EventKind::call_ended && !recorded.event.presumed;
  });
  if (sighting.lane == Lane::named && any_route_has(call.sources, &RouteTraits::has_script_items)) {
    sighting.has_item = true;
  } else if (sighting.lane == Lane::script && has_result && !call.background) {
    sighting.has_item = false;
  }
  return sighting;
}

std::vector<std::vector<std::size_t>> pair_up(std::span<const Sighting> sightings) {
  std::vector<std::size_t> order(sightings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return sightings[index].moment; });

  // Lane by lane, each sighting joins a group or else starts one.
  std::vector<Group> groups;
  for (const auto lane :
       {Lane::named, Lane::after, Lane::before, Lane::second, Lane::script, Lane::stream, Lane::listed}) {
    std::vector<std::size_t> waiting;
    std::ranges::copy_if(order, std::back_inserter(waiting),
                         [&](std::size_t index) { return sightings[index].lane == lane; });
    for (const auto& pass : k_passes) {
      if (!waiting.empty() && !groups.empty()) {
        waiting = run_pass(pass, sightings, waiting, groups);
      }
    }
    for (const auto index : waiting) {
      groups.push_back({.known = {.moment = sightings[index].moment}});
      groups.back().add(index, sightings[index]);
    }
    std::ranges::stable_sort(groups, {}, [](const Group& group) { return group.known.moment; });
  }

  std::vector<std::vector<std::size_t>> result;
  std::ranges::transform(groups, std::back_inserter(result), &Group::members);
  return result;
}

} // namespace cmdwake::merge
