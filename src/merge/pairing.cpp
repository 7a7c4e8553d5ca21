#include "cmdwake/merge/pairing.hpp"

#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/path.hpp"

#include <array>
#include <deque>
#include <map>
#include <numeric>

namespace cmdwake::merge {
namespace {

constexpr unsigned bit_of(Lane lane) {
  return 1U << static_cast<unsigned>(lane);
}

struct Group {
  std::vector<std::size_t> members;
  Sighting known; // what its members say between them
  unsigned lanes = 0;

  bool accepts(const Sighting& other) const {
    const auto agree = [](const auto& one, const auto& another) {
      return !one || !another || one == another;
    };
    return (lanes & bit_of(other.lane)) == 0 && !(known.by_subagent && other.lane == Lane::stream) &&
           agree(known.exit_code, other.exit_code) && agree(known.has_item, other.has_item);
  }

  void add(std::size_t index, const Sighting& other) {
    members.push_back(index);
    lanes |= bit_of(other.lane);
    known.by_subagent = known.by_subagent || other.by_subagent;
    known.has_item = known.has_item ? known.has_item : other.has_item;
    known.ended = known.ended || other.ended;
    known.output = known.output ? known.output : other.output;
    known.exit_code = known.exit_code ? known.exit_code : other.exit_code;
  }
};

// What two sightings must agree on in each pass; nothing if this one cannot take part.
using Evidence = std::optional<std::pair<std::int64_t, std::int64_t>>;
constexpr std::array<Evidence (*)(const Sighting&), 5> k_passes{
    [](const Sighting& s) {
      return s.output && s.exit_code ? Evidence{{*s.output, *s.exit_code}} : Evidence{};
    },
    [](const Sighting& s) {
      return s.output ? Evidence{{*s.output, 0}} : Evidence{};
    },
    [](const Sighting& s) {
      return s.exit_code ? Evidence{{*s.exit_code, 0}} : Evidence{};
    },
    [](const Sighting& s) {
      return Evidence{{s.ended ? 1 : 0, 0}};
    },
    [](const Sighting& /*s*/) {
      return Evidence{{0, 0}};
    },
};

// Adds those of `waiting` that fit a group, and leaves the rest in it.
void run_pass(Evidence (*evidence_of)(const Sighting&), std::span<const Sighting> sightings,
              std::vector<std::size_t>& waiting, std::vector<Group>& groups) {
  constexpr std::ptrdiff_t k_look_ahead = 64; // keeps the pass linear
  std::map<Evidence, std::deque<Group*>> candidates;
  for (auto& group : groups) {
    if (const auto evidence = evidence_of(group.known);
        evidence && group.accepts({.lane = sightings[waiting.front()].lane})) {
      candidates[evidence].push_back(&group);
    }
  }
  std::vector<std::size_t> left;
  for (const auto index : waiting) {
    auto& queue = candidates[evidence_of(sightings[index])];
    const auto last = queue.begin() + std::min(std::ssize(queue), k_look_ahead);
    const auto match = std::find_if(queue.begin(), last,
                                    [&](const Group* group) { return group->accepts(sightings[index]); });
    if (match == last) {
      left.push_back(index);
    } else {
      (*match)->add(index, sightings[index]);
      queue.erase(match);
    }
  }
  waiting = std::move(left);
}

} // namespace

std::int64_t sighting_id(const Event& event) {
  // A long id is random, and a fork repeats it under another session. A short one may be a counter.
  constexpr std::size_t k_surely_random = 20;
  const bool global = event.call.size() >= k_surely_random;
  return numeric_fingerprint(
      {event.agent, event.lane == Lane::stream ? event.run : "", global ? "" : event.session, event.call});
}

std::int64_t bucket_of(const Call& call) {
  constexpr std::int64_t k_action_bits =
      (std::int64_t{1} << 44U) - 1; // the rest keep a session's buckets together
  const auto action = !call.command.empty()   ? trim(call.command)
                      : !call.targets.empty() ? base_name(call.targets[0])
                                              : std::string_view{call.arguments};
  return (numeric_fingerprint({call.session}) & ~k_action_bits) |
         (numeric_fingerprint({call.agent, call.session, call.tool, action}) & k_action_bits);
}

Sighting sighting_of(const std::vector<Recorded>& events, const Call& call) {
  Sighting sighting{.moment = moment_of(call),
                    .lane = events.front().event.lane,
                    .ended = call.ended.has_value(),
                    .exit_code = call.exit_code};
  if (sighting.ended && call.kind == ToolKind::shell) {
    const auto source = std::ranges::find_if(
        events, [&](const Recorded& recorded) { return recorded.seq == call.output_event; });
    sighting.output = numeric_fingerprint({source == events.end() ? "" : trim(source->event.output)});
  }
  sighting.by_subagent = !call.subagent.empty();
  if (sighting.lane == Lane::named && std::ranges::count(call.sources, name_of(Route::rollout)) != 0) {
    sighting.has_item = true;
  } else if (sighting.lane == Lane::script && sighting.ended && !call.background) {
    sighting.has_item = false;
  }
  return sighting;
}

std::vector<std::vector<std::size_t>> pair_up(std::span<const Sighting> sightings) {
  std::vector<std::size_t> order(sightings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return sightings[index].moment; });

  std::vector<Group> groups;
  for (const auto lane : {Lane::named, Lane::after, Lane::before, Lane::script, Lane::stream}) {
    std::vector<std::size_t> waiting;
    std::ranges::copy_if(order, std::back_inserter(waiting),
                         [&](std::size_t index) { return sightings[index].lane == lane; });
    for (const auto pass : k_passes) {
      if (!waiting.empty() && !groups.empty()) {
        run_pass(pass, sightings, waiting, groups);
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
