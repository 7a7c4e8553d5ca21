#include "cmdwake/store/call_deriver.hpp"

namespace cmdwake::store {

std::optional<Seq> CallDeriver::call_of(Database& database, const Event& event) {
  return database.value<std::optional<Seq>>("SELECT call FROM sightings WHERE id = ?",
                                            merge::sighting_id(event));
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
    std::vector<Seq> seqs;
    m_database.query("SELECT bucket, size > 1, events FROM sightings WHERE id = ?", sighting)
        .next(loaded.old_bucket, loaded.paired, seqs);
    append_events(seqs, loaded.events);
  }
  return loaded;
}

void CallDeriver::add(std::int64_t sighting, Seq seq, Event event) {
  // Each event has all those before it merged again. The rest stay in the journal.
  constexpr std::size_t k_max_events = 2000;
  auto& loaded = load(sighting);
  if (loaded.events.size() < k_max_events || event.kind != EventKind::call_input) {
    loaded.events.reserve(2); // a start and an end
    loaded.events.push_back({seq, std::move(event)});
    loaded.changed = true;
  }
}

bool CallDeriver::would_add_something(const Event& event) {
  return merge::adds_to(load(merge::sighting_id(event)).events, event);
}

void CallDeriver::flush() {
  std::vector<std::pair<Call, std::int64_t>> changed;
  for (const auto& [id, loaded] : m_loaded) {
    if (loaded.changed) {
      changed.emplace_back(merge::merge_call(loaded.events), id);
    }
  }
  std::ranges::sort(changed, {},
                    [](const auto& entry) { return entry.first.id; }); // appending fills pages best

  std::set<std::int64_t> to_regroup;
  for (const auto& [call, id] : changed) {
    const auto& loaded = m_loaded[id];
    const auto seen = merge::sighting_of(loaded.events, call);
    const auto bucket = call.tool.empty() ? id : merge::bucket_of(call);
    const auto lane = static_cast<int>(seen.lane);
    const bool has_company =
        m_database.value<bool>("SELECT 1 FROM sightings WHERE bucket = ?1 AND lane < ?2 UNION ALL SELECT 1 "
                               "FROM sightings WHERE bucket = ?1 AND lane > ?2",
                               bucket, lane);
    m_database.run("REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", call.id, id,
                   bucket, lane, call.time, seen.ended, seen.output, seen.exit_code, seen.by_subagent,
                   seen.has_item, call.id, has_company ? 0 : 1, call.events);
    if (has_company) {
      to_regroup.insert(bucket);
    } else {
      write_call(call);
    }
    if (loaded.old_bucket && (loaded.paired || loaded.old_bucket != bucket)) {
      to_regroup.insert(*loaded.old_bucket);
    }
  }
  for (const auto bucket : to_regroup) {
    regroup(bucket);
  }
  m_loaded.clear();
}

// A group is written again unless all its members are known to have been in it before.
void CallDeriver::regroup(std::int64_t bucket) {
  std::vector<Row> rows;
  std::vector<merge::Sighting> sightings;
  for (auto found = m_database.query("SELECT id, lane, time, first, ended, output, exit_code, by_subagent, "
                                     "has_item, call, size, events FROM sightings WHERE bucket = ?",
                                     bucket);
       ;) {
    Row row;
    merge::Sighting seen;
    int lane = 0;
    if (!found.next(row.id, lane, seen.moment.time, seen.moment.id, seen.ended, seen.output, seen.exit_code,
                    seen.by_subagent, seen.has_item, row.call, row.size, row.events)) {
      break;
    }
    seen.lane = static_cast<Lane>(lane);
    rows.push_back(std::move(row));
    sightings.push_back(seen);
  }

  for (const auto& group : merge::pair_up(sightings)) {
    const auto id = sightings[std::ranges::min(group, {}, [&](std::size_t member) {
                      return sightings[member].moment.id;
                    })].moment.id;
    if (std::ranges::all_of(group, [&](std::size_t member) {
          return rows[member].call == id && rows[member].size == group.size();
        })) {
      continue;
    }
    std::vector<merge::Recorded> events;
    for (const auto member : group) {
      if (const auto loaded = m_loaded.find(rows[member].id); loaded != m_loaded.end()) {
        events.insert(events.end(), loaded->second.events.begin(), loaded->second.events.end());
      } else {
        append_events(rows[member].events, events);
      }
      m_database.run("UPDATE sightings SET call = ?, size = ? WHERE id = ?", id, group.size(),
                     rows[member].id);
      if (sightings[member].moment.id != id) {
        remove_call(sightings[member].moment.id);
      }
    }
    if (!events.empty()) {
      write_call(merge::merge_call(events));
    }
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

void CallDeriver::remove_call(Seq id) {
  if (m_search != nullptr) {
    m_search->before_change(id, {});
  }
  m_database.run("DELETE FROM calls WHERE id = ?", id);
}

} // namespace cmdwake::store
