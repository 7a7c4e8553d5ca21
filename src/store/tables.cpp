#include "cmdwake/store/tables.hpp"

#include "cmdwake/store/journal.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::store {
namespace {

constexpr std::string_view k_call_columns =
    "id, time, kind, command, targets, tool, outcome, exit_code, agent, session, "
    "repo, time_estimated, ended, duration_ms, background, host, subagent, turn, "
    "cwd, branch, permission_mode, sandbox, elsewhere, observed, understood, commits, "
    "commit_lines, output_event, sources, events, description, arguments, input, asked, refused_by, "
    "output_has_mask, added, changed, deleted, changed_count, changed_evidence, tests, text_event";

constexpr std::string_view k_session_columns =
    "id, agent, repo, cwd, first, last, sources, hooked_before_calls, has_gaps, "
    "needs_pairing, last_call, last_turn_end, running, running_turn, recent_starts, last_activity, "
    "last_end, host";

// Passes the fields to `use`, in the order of k_session_columns.
auto with_session_fields(auto& s, auto use) {
  return use(s.id, s.agent, s.repo, s.cwd, s.first, s.last, s.sources, s.hooked_before_calls, s.has_gaps,
             s.needs_pairing, s.last_call, s.last_turn_end, s.running, s.running_turn, s.recent_starts,
             s.last_activity, s.last_end, s.host);
}

bool next_row(Statement& rows, Call& call) {
  return with_fields(call, [&](auto&... fields) { return rows.next(fields...); });
}
bool next_row(Statement& rows, Session& session) {
  return with_session_fields(session, [&](auto&... fields) { return rows.next(fields...); });
}
bool next_row(Statement& rows, Prompt& p) {
  return rows.next(p.id, p.time, p.turn, p.text);
}
bool next_row(Statement& rows, Permissions& p) {
  return rows.next(p.time, p.turn, p.subagent, p.permission_mode, p.sandbox, p.network);
}
bool next_row(Statement& rows, Gap& gap) {
  return rows.next(gap.time, gap.reason, gap.session);
}
bool next_row(Statement& rows, ErasureNote& note) {
  return rows.next(note.seq, note.last_seq, note.time, note.reason, note.events, note.first_changed,
                   note.last_changed);
}
bool next_row(Statement& rows, Run& run) {
  return rows.next(run.id, run.length);
}
bool next_row(Statement& rows, Workplace& place) {
  return rows.next(place.repo, place.host, place.elsewhere);
}
bool next_row(Statement& rows, HeadObservation& observed) {
  return rows.next(observed.time, observed.head, observed.reflog_size);
}
bool next_row(Statement& rows, HeadMove& m) {
  return rows.next(m.from, m.to, m.time, m.author, m.message, m.not_before, m.noticed);
}
bool next_row(Statement& rows, Moment& moment) {
  return rows.next(moment.time, moment.id);
}
bool next_row(Statement& rows, Presence& presence) {
  return rows.next(presence.session, presence.observed);
}

template <typename Row>
std::optional<Row> first(Statement rows) {
  std::optional<Row> row{std::in_place};
  if (!next_row(rows, *row)) {
    row.reset();
  }
  return row;
}

template <typename Row>
std::vector<Row> all(Statement rows) {
  std::vector<Row> result;
  for (Row row; next_row(rows, row); row = Row{}) {
    result.push_back(std::move(row));
  }
  return result;
}

template <typename... Fields>
void replace_row(Database& database, std::string_view table, std::string_view columns,
                 const Fields&... fields) {
  const auto placeholders = join(Strings(sizeof...(fields), "?"), ",");
  database.run(format("REPLACE INTO {} ({}) VALUES ({})", table, columns, placeholders), fields...);
}

std::size_t common_prefix_size(std::string_view one, std::string_view other) {
  return static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
}

constexpr std::string_view k_erasures =
    "SELECT id, id, time, reason, events, first_event, last_event FROM erasures";

// Calls whose host is not known may have run on any.
constexpr std::string_view k_in_place =
    "repo = ?1 AND (?2 IS NULL OR host IS NULL OR host = ?2) AND elsewhere = ?3";

} // namespace

std::optional<Call> Tables::call(Seq id) {
  static const auto k_sql = format("SELECT {} FROM calls WHERE id = ?", k_call_columns);
  return first<Call>(m_database.query(k_sql, id));
}

std::uint64_t Tables::count_calls(Seq after, Seq last) {
  return m_database.value<std::uint64_t>("SELECT count(*) FROM calls WHERE id > ? AND id <= ?", after, last);
}

void Tables::put(const Call& call) {
  with_fields(call,
              [&](const auto&... fields) { replace_row(m_database, "calls", k_call_columns, fields...); });
}

std::optional<Session> Tables::session(std::string_view id) {
  return first<Session>(
      m_database.query(format("SELECT {} FROM sessions WHERE id = ?", k_session_columns), id));
}

void Tables::put(const Session& session) {
  with_session_fields(session, [&](const auto&... fields) {
    replace_row(m_database, "sessions", k_session_columns, fields...);
  });
}

std::vector<Session> Tables::sessions(Time since, Time until) {
  return all<Session>(m_database.query(
      format("SELECT {} FROM sessions WHERE last >= ? AND first <= ? ORDER BY first", k_session_columns),
      since, until));
}

bool Tables::has_several_hosts() {
  return m_database.value<bool>("SELECT min(host) != max(host) FROM sessions");
}

std::optional<Time> Tables::first_call_in(std::string_view repo) {
  return m_database.value<std::optional<Time>>(
      "SELECT min(time) FROM calls INDEXED BY calls_by_repo WHERE repo = ?", repo);
}

std::vector<Moment> Tables::calls_of(std::string_view session) {
  return all<Moment>(m_database.query(
      "SELECT time, id FROM calls INDEXED BY calls_by_session WHERE session IS ? ORDER BY time, id",
      session));
}

std::vector<Seq> Tables::calls_overlapping(const Call& call) {
  const auto changes = call.changes.by_path();
  if (changes.empty()) {
    return {};
  }
  const bool in_any_repo = std::ranges::any_of(
      changes, [&](const FileChange& change) { return !is_within(change.path, call.repo); });
  constexpr Duration k_longest_call = 1h;
  return m_database.column<Seq>("SELECT id FROM calls INDEXED BY calls_by_time WHERE time BETWEEN ?1 AND ?2 "
                                "AND time < ?2 AND ended > ?3 AND id != ?4 AND "
                                "kind IN ('shell', 'write', 'mcp') AND outcome != 'denied' AND host IS ?5 "
                                "AND (?6 OR repo IS ?7) ORDER BY time, id",
                                call.time - k_longest_call, call.ended.value_or(call.time), call.time,
                                call.id, call.host, in_any_repo, call.repo);
}

Strings Tables::starting_folders(std::string_view repo) {
  return m_database.column<std::string>("SELECT DISTINCT cwd FROM sessions WHERE repo = ? ORDER BY cwd",
                                        repo);
}

Strings Tables::sessions_starting(std::string_view prefix, int limit) {
  return m_database.column<std::string>(
      "SELECT id FROM sessions WHERE id >= ? AND id < ? ORDER BY id LIMIT ?", prefix,
      format("{}\xFF", prefix), limit);
}

std::string Tables::unique_prefix(std::string_view id) {
  // A short id is probably a name rather than a UUID, and half a word reads badly.
  constexpr std::size_t k_shown_whole = 20;
  if (id.size() <= k_shown_whole) {
    return std::string{id};
  }
  const auto previous = m_database.value<std::string>("SELECT max(id) FROM sessions WHERE id < ?", id);
  const auto next = m_database.value<std::string>("SELECT min(id) FROM sessions WHERE id > ?", id);
  constexpr std::size_t k_shortest = 8;
  const auto shared = std::max(common_prefix_size(id, previous), common_prefix_size(id, next));
  auto size = std::max(k_shortest, shared + 1);
  if (id.substr(0, size).ends_with('-')) {
    ++size;
  }
  return std::string{id.substr(0, size)};
}

bool Tables::has_sandboxed_call(std::string_view session) {
  return m_database.value<bool>("SELECT 1 FROM calls WHERE session = ? AND sandbox = 'on'", session);
}

std::optional<std::pair<Time, Time>> Tables::watched(const Workplace& place) {
  const auto last = last_observation(place);
  const bool keeps_reflog = last && last->reflog_size != 0;
  if (!keeps_reflog) {
    return std::nullopt;
  }
  const auto sql = format("SELECT noticed FROM moves WHERE {} ORDER BY position", k_in_place);
  const auto first_noticed =
      m_database.value<std::optional<Time>>(sql, place.repo, place.host, place.elsewhere);
  if (!first_noticed) {
    return std::nullopt;
  }
  return std::pair{*first_noticed, last->time};
}

std::string Tables::prompt_text(Seq id) {
  return m_database.value<std::string>("SELECT text FROM prompts WHERE id = ?", id);
}

std::string Tables::saved_title(std::string_view session) {
  return m_database.value<std::string>(
      "SELECT text FROM titles WHERE session = ? ORDER BY chosen DESC, time DESC, id DESC", session);
}

std::optional<Time> Tables::first_call_of(std::string_view session) {
  return m_database.value<std::optional<Time>>("SELECT min(time) FROM calls WHERE session = ?", session);
}

std::vector<Prompt> Tables::prompts(std::string_view session) {
  return all<Prompt>(m_database.query(
      "SELECT id, time, turn, text FROM prompts WHERE session = ? ORDER BY time, id", session));
}

std::vector<Permissions> Tables::permissions(std::string_view session) {
  return all<Permissions>(m_database.query("SELECT time, turn, subagent, permission_mode, sandbox, network "
                                           "FROM permissions WHERE session = ? ORDER BY time, id",
                                           session));
}

std::vector<Gap> Tables::gaps(Time since, Time until, std::string_view agent, std::string_view session) {
  return all<Gap>(m_database.query("SELECT time, reason, session FROM gaps WHERE time BETWEEN ? AND ? AND "
                                   "coalesce(agent = ?, 1) AND coalesce(session = ?, 1) ORDER BY time, id",
                                   since, until, agent, session));
}

std::optional<Time> Tables::pruned_before() {
  return m_database.value<std::optional<Time>>("SELECT max(output_before) FROM pruned");
}

Seq Tables::last_erasure() {
  return m_database.value<Seq>("SELECT id FROM erasures ORDER BY id DESC");
}

std::vector<ErasureNote> Tables::erasures() {
  std::vector<ErasureNote> notes;
  for (const auto& note :
       all<ErasureNote>(m_database.query(format("{} WHERE events > 0 ORDER BY id", k_erasures)))) {
    add_note(notes, note);
  }
  return notes;
}

std::optional<ErasureNote> Tables::erasure_of(std::span<const Seq> events) {
  std::optional<ErasureNote> latest;
  for (const auto seq : events) {
    for (const auto& note : all<ErasureNote>(
             m_database.query(format("{} WHERE ? BETWEEN first_event AND last_event", k_erasures), seq))) {
      const auto erasure = Erasure::from_event(Journal{m_database}.event(note.seq).value_or(Event{}));
      if (erasure.changed(seq) && (!latest || latest->seq < note.seq)) {
        latest = note;
      }
    }
  }
  return latest;
}

std::vector<Run> Tables::runs(std::string_view session) {
  return all<Run>(m_database.query("SELECT id, length FROM runs WHERE session = ? ORDER BY first", session));
}

std::vector<Workplace> Tables::workplaces(std::string_view repo) {
  return all<Workplace>(
      m_database.query("SELECT repo, host, elsewhere FROM workplaces WHERE coalesce(repo = ?, 1)", repo));
}

std::optional<HeadObservation> Tables::last_observation(const Workplace& place) {
  return first<HeadObservation>(
      m_database.query("SELECT seen, head, reflog_size FROM workplaces WHERE repo = ?1 AND coalesce(host = "
                       "?2, 1) AND elsewhere = ?3 AND seen ORDER BY seen DESC",
                       place.repo, place.host, place.elsewhere));
}

template <typename... Values>
std::vector<HeadMove> Tables::moves_where(const Workplace& place, std::string_view condition,
                                          const Values&... values) {
  return all<HeadMove>(
      m_database.query(format("SELECT old_head, new_head, time, author, message, not_before, noticed FROM "
                              "moves {} AND {} ORDER BY position, id",
                              condition, k_in_place),
                       place.repo, place.host, place.elsewhere, values...));
}

std::vector<HeadMove> Tables::moves(const Workplace& place, Time from) {
  return moves_where(place, "WHERE position >= ?4", from);
}

std::vector<HeadMove> Tables::moves_to(const Workplace& place, std::string_view hash) {
  // 'g' sorts after every hex digit, so this range holds the hashes with that prefix.
  return moves_where(place, "INDEXED BY moves_by_head WHERE new_head >= ?4 AND new_head < ?4 || 'g'", hash);
}

std::vector<Call> Tables::committing_calls(const Workplace& place, Time from) {
  const auto sql = format("SELECT {} FROM calls INDEXED BY calls_committing "
                          "WHERE commits AND {} AND time >= ?4 ORDER BY time, id",
                          k_call_columns, k_in_place);
  return all<Call>(m_database.query(sql, place.repo, place.host, place.elsewhere, from));
}

std::vector<Presence> Tables::sessions_at_work(const Workplace& place, const Moment& from, const Moment& to) {
  static const auto k_sql =
      format("SELECT session, max(observed) FROM calls INDEXED BY calls_by_repo WHERE {} AND "
             "time BETWEEN ?4 AND ?6 AND (time, id) > (?4, ?5) AND (time, id) <= (?6, ?7) GROUP BY session",
             k_in_place);
  return all<Presence>(
      m_database.query(k_sql, place.repo, place.host, place.elsewhere, from.time, from.id, to.time, to.id));
}

Strings Tables::heads_seen(const Workplace& place) {
  Strings heads;
  add_unique(heads, m_database.value<std::string>(
                        "SELECT new_head FROM moves WHERE repo = ? ORDER BY position", place.repo));
  add_unique(heads, last_observation(place).value_or(HeadObservation{}).head);
  return heads;
}

std::optional<std::pair<std::string, std::string>> Tables::announcement(std::string_view hash) {
  auto rows = m_database.query("SELECT repo, commit_lines FROM calls INDEXED BY calls_committing "
                               "WHERE commits AND repo NOTNULL AND instr(commit_lines, ?)",
                               format(" {}", hash.substr(0, 7)));
  std::string repo;
  for (Strings lines; rows.next(repo, lines);) {
    for (const auto& line : lines) {
      const auto printed = after(line, " ");
      if (hash.starts_with(printed) || printed.starts_with(hash)) {
        return std::pair{repo, std::string{printed}};
      }
    }
  }
  return std::nullopt;
}

} // namespace cmdwake::store
