#include "cmdwake/store/call_deriver.hpp"

#include "cmdwake/merge/identity.hpp"
#include "cmdwake/model/call_id.hpp"
#include "cmdwake/util/digest.hpp"

#include <set>

namespace cmdwake::store {

std::optional<Seq> CallDeriver::call_of(Database& database, Seq seq, const Event& event) {
  const auto own =
      database.value<std::optional<std::int64_t>>("SELECT sighting FROM reused_ids WHERE seq = ?", seq);
  return database.value<std::optional<Seq>>("SELECT call FROM sightings WHERE id = ?",
                                            own.value_or(merge::sighting_id(event)));
}

void CallDeriver::append_events(const std::vector<Seq>& seqs, std::vector<merge::Recorded>& events) {
  for (const auto seq : seqs) {
    if (auto event = Journal{m_database}.event(seq)) {
      events.push_back({seq, std::move(*event)});
    }
  }
}

CallDeriver::Loaded& CallDeriver::load(std::int64_t sighting) {
  const auto [entry, is_new] = m_loaded.try_emplace(sighting);
  auto& loaded = entry->second;
  if (is_new) {
    loaded.old_row = m_sightings.find(sighting);
    if (loaded.old_row) {
      append_events(loaded.old_row->events, loaded.events);
    }
  }
  return loaded;
}

// The first call with an id has the sighting that all routes share. Each later one gets a sighting of its own
// in each route, which takes that route's events until the id is used again.
std::int64_t CallDeriver::assign(Seq seq, const Event& event) {
  const auto shared = merge::sighting_id(event);
  const auto use = numeric_fingerprint({std::to_string(shared), name_of(event.route), event.subagent});
  const auto latest = m_database.value<std::optional<std::int64_t>>(
      "SELECT sighting FROM reused_ids WHERE use = ? ORDER BY seq DESC", use);
  auto sighting = latest.value_or(shared);
  if (merge::begins_another_call(load(sighting).events, event)) {
    sighting = numeric_fingerprint({"reused id", std::to_string(seq)});
  }
  if (sighting != shared) {
    m_database.run("INSERT INTO reused_ids (seq, use, sighting) VALUES (?, ?, ?)", seq, use, sighting);
  }
  return sighting;
}

void CallDeriver::assign_to(std::int64_t sighting, Seq seq, const Event& event) {
  m_database.run("INSERT INTO reused_ids (seq, use, sighting) VALUES (?, ?, ?)", seq,
                 merge::sighting_id(event), sighting);
}

void CallDeriver::add(std::int64_t sighting, Seq seq, Event event) {
  // Each new event makes us merge all of the call's events again, so typed input has a limit. What is
  // beyond it stays in the journal.
  constexpr std::size_t k_max_events = 2000;
  auto& loaded = load(sighting);
  if (loaded.events.size() < k_max_events || event.kind != EventKind::call_input) {
    loaded.events.reserve(2); // a start and an end
    loaded.events.push_back({seq, std::move(event)});
    loaded.changed = true;
  }
}

bool CallDeriver::would_add_something(const Event& event) {
  // Calls with the same id are told apart by their order in each route, so none may be left out.
  if (!is_unique_id(event.call) || !event.repeats.empty()) {
    return true;
  }
  return merge::adds_to(load(merge::sighting_id(event)).events, event);
}

void CallDeriver::flush() {
  std::vector<std::pair<Call, std::int64_t>> changed;
  for (const auto& [id, loaded] : m_loaded) {
    if (loaded.changed) {
      changed.emplace_back(merge::merge_call(loaded.events), id);
    }
  }
  // In the order of their ids, since appending fills pages best.
  std::ranges::sort(changed, {}, [](const auto& entry) { return entry.first.id; });
  for (const auto& [call, id] : changed) {
    write_sighting(id, call);
  }
  m_loaded.clear();
}

// `call` is what the sighting's own events merge to.
void CallDeriver::write_sighting(std::int64_t id, const Call& call) {
  const auto& loaded = m_loaded.at(id);
  const bool can_be_paired = !call.tool.empty(); // if not, it gets a bucket of its own
  SightingRow row{.id = id,
                  .bucket = can_be_paired ? merge::bucket_of(call) : id,
                  .seen = merge::sighting_of(loaded.events, call),
                  .call = call.id,
                  .events = call.events};
  const auto& old = loaded.old_row;
  const auto former_call = old ? old->call : call.id;
  if (m_sightings.has_other_lanes(row.bucket, row.seen.lane)) {
    m_sightings.put(row);
    pair_again(rows_to_pair(row.bucket, &row, former_call));
  } else {
    row.lanes = merge::bit_of(row.seen.lane);
    m_sightings.put(row);
    write_call(call);
  }
  // A new event may have changed its command, and so taken it away from those that it was paired with.
  const bool was_paired = old && old->lanes != merge::bit_of(old->seen.lane);
  if (was_paired && old->bucket != row.bucket) {
    pair_again(rows_to_pair(old->bucket, nullptr, former_call));
  }
}

// A small bucket is paired as a whole, which gives the same calls in whatever order its events came. An agent
// may run one command thousands of times, though. Then the `waiting` sighting, if there is one, is only
// offered to the oldest groups that lack its lane.
std::vector<SightingRow> CallDeriver::rows_to_pair(std::int64_t bucket, const SightingRow* waiting,
                                                   Seq former_call) {
  constexpr std::size_t k_small_bucket = 64;
  if (auto whole = m_sightings.whole_bucket(bucket, k_small_bucket)) {
    return std::move(*whole);
  }
  std::set<Seq> calls{former_call};
  if (waiting != nullptr) {
    calls.insert(waiting->call);
    std::ranges::copy(m_sightings.groups_open_to(*waiting), std::inserter(calls, calls.end()));
  }
  std::vector<SightingRow> rows;
  for (const auto call : calls) {
    append(rows, m_sightings.group(bucket, call));
  }
  return rows;
}

void CallDeriver::pair_again(std::vector<SightingRow> rows) {
  std::vector<merge::Sighting> sightings;
  std::ranges::transform(rows, std::back_inserter(sightings), &SightingRow::seen);
  for (const auto& group : merge::pair_up(sightings)) {
    std::vector<SightingRow*> members;
    std::ranges::transform(group, std::back_inserter(members),
                           [&](std::size_t index) { return &rows[index]; });
    write_group(members);
  }
}

// Makes one call of these sightings, with the lowest of their event numbers as its id.
void CallDeriver::write_group(const std::vector<SightingRow*>& members) {
  Seq call = std::numeric_limits<Seq>::max();
  unsigned lanes = 0;
  for (const auto* member : members) {
    call = std::min(call, member->seen.moment.id);
    lanes |= merge::bit_of(member->seen.lane);
  }
  const bool unchanged = std::ranges::all_of(
      members, [&](const SightingRow* member) { return member->call == call && member->lanes == lanes; });
  if (unchanged) {
    return;
  }
  std::vector<merge::Recorded> events;
  for (auto* member : members) {
    append_events(member->events, events);
    member->call = call;
    member->lanes = lanes;
    m_sightings.put(*member);
    if (member->seen.moment.id != call) {
      remove_call(member->seen.moment.id);
    }
  }
  if (!events.empty()) {
    write_call(merge::merge_call(events));
  }
}

void CallDeriver::write_call(const Call& call) {
  if (call.tool.empty()) {
    return;
  }
  if (m_search != nullptr) {
    m_search->before_change(call.id, searchable_text(call));
  }
  Tables{m_database}.put(call);
}

void CallDeriver::remove_calls_of(const std::string& session) {
  const auto any_call = [&] {
    return m_database.value<std::optional<Seq>>("SELECT id FROM calls WHERE session = ?", session);
  };
  while (const auto id = any_call()) {
    remove_call(*id);
  }
}

void CallDeriver::remove_call(Seq id) {
  if (m_search != nullptr) {
    m_search->before_change(id, {});
  }
  m_database.run("DELETE FROM calls WHERE id = ?", id);
}

} // namespace cmdwake::store
