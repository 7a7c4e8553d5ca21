#include "cmdwake/store/sightings.hpp"

#include "cmdwake/util/format.hpp"

namespace cmdwake::store {
namespace {

constexpr std::string_view k_sighting_columns = "first, id, bucket, lane, time, ended, output, exit_code, "
                                                "by_subagent, has_item, given_id, call, lanes, events";

} // namespace

template <typename... Values>
std::vector<SightingRow> Sightings::where(std::string_view condition, const Values&... values) {
  auto found =
      m_database.query(format("SELECT {} FROM sightings WHERE {}", k_sighting_columns, condition), values...);
  std::vector<SightingRow> rows;
  SightingRow row;
  auto& seen = row.seen;
  int lane = 0;
  while (found.next(seen.moment.id, row.id, row.bucket, lane, seen.moment.time, seen.ended, seen.output,
                    seen.exit_code, seen.by_subagent, seen.has_item, seen.given_id, row.call, row.lanes,
                    row.events)) {
    seen.lane = static_cast<Lane>(lane);
    rows.push_back(row);
  }
  return rows;
}

std::optional<SightingRow> Sightings::find(std::int64_t id) {
  auto rows = where("id = ?", id);
  if (rows.empty()) {
    return std::nullopt;
  }
  return std::move(rows.front());
}

void Sightings::put(const SightingRow& row) {
  const auto& seen = row.seen;
  m_database.run(format("REPLACE INTO sightings ({}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        k_sighting_columns),
                 seen.moment.id, row.id, row.bucket, static_cast<int>(seen.lane), seen.moment.time,
                 seen.ended, seen.output, seen.exit_code, seen.by_subagent, seen.has_item, seen.given_id,
                 row.call, row.lanes, row.events);
}

// Two ranges rather than `!=`, for which SQLite would read the whole bucket.
bool Sightings::has_other_lanes(std::int64_t bucket, Lane lane) {
  return m_database.value<bool>("SELECT 1 FROM sightings WHERE bucket = ?1 AND lanes < ?2 UNION ALL "
                                "SELECT 1 FROM sightings WHERE bucket = ?1 AND lanes > ?2",
                                bucket, merge::bit_of(lane));
}

std::optional<std::vector<SightingRow>> Sightings::whole_bucket(std::int64_t bucket, std::size_t limit) {
  if (m_database.value<bool>("SELECT 1 FROM sightings WHERE bucket = ? LIMIT 1 OFFSET ?", bucket, limit)) {
    return std::nullopt;
  }
  return where("bucket = ?", bucket);
}

std::vector<SightingRow> Sightings::group(std::int64_t bucket, Seq call) {
  // The first member is found by the primary key, and the others by the index `sightings_by_call`.
  auto members = where("first = ?1 AND call = ?1", call);
  append(members, where("call = ? AND call != first", call));
  std::erase_if(members, [&](const SightingRow& member) { return member.bucket != bucket; });
  return members;
}

std::vector<Seq> Sightings::groups_open_to(const SightingRow& row) {
  constexpr int k_enough = 4;
  // Jumps through the index from one value of `lanes` to the next. After the last it gives 0.
  const auto next_set_of_lanes = [&](unsigned lanes) {
    return m_database.value<unsigned>("SELECT min(lanes) FROM sightings WHERE bucket = ? AND lanes > ?",
                                      row.bucket, lanes);
  };
  const auto& seen = row.seen;
  std::vector<Seq> calls;
  for (auto lanes = next_set_of_lanes(0); lanes != 0; lanes = next_set_of_lanes(lanes)) {
    if ((lanes & merge::bit_of(seen.lane)) != 0) {
      continue;
    }
    // The last conditions only pass over sightings that merge::pair_up would refuse.
    append(calls,
           m_database.column<Seq>(
               "SELECT call FROM sightings WHERE bucket = ? AND lanes = ? AND coalesce(exit_code = ?, 1) AND "
               "coalesce(has_item = ?, 1) AND coalesce(given_id = ?, 1) AND NOT (by_subagent AND ?) ORDER BY "
               "first "
               "LIMIT ?",
               row.bucket, lanes, seen.exit_code, seen.has_item, seen.given_id, seen.lane == Lane::stream,
               k_enough));
  }
  return calls;
}

} // namespace cmdwake::store
