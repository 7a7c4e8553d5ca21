#include "cmdwake/store/deriver.hpp"

#include "cmdwake/store/erasure.hpp"
#include "cmdwake/util/embedded.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::store {

Session& Deriver::session_of(const Event& event) {
  auto found = m_sessions.find(event.session);
  if (found == m_sessions.end()) {
    found = m_sessions
                .emplace(event.session,
                         Tables{m_database}.session(event.session).value_or(Session{.id = event.session}))
                .first;
  }
  return found->second;
}

void Deriver::add(Seq seq, Event event) {
  if (!event.session.empty()) {
    note_in_session(seq, event);
  }
  if (!event.repo.empty()) {
    note_place(seq, event);
  }
  if (event.is_about_a_call()) {
    const auto sighting = merge::sighting_id(event);
    m_calls.add(sighting, seq, std::move(event));
  } else if (event.kind == EventKind::gap) {
    m_database.run("INSERT INTO gaps VALUES (?, ?, ?, ?, ?)", event.time, seq, event.agent, event.session,
                   event.text);
  } else if (event.kind == EventKind::erasure) {
    const auto erasure = Erasure::from_event(event);
    for (const auto session : erasure.sessions) {
      m_database.run("INSERT INTO pruned VALUES (?1, ?2, ?3) ON CONFLICT (session) DO UPDATE SET "
                     "events_before = max(events_before, ?2), output_before = max(output_before, ?3)",
                     session, erasure.output_only ? k_earliest : erasure.before, erasure.before);
    }
  }
}

void Deriver::note_in_session(Seq seq, const Event& event) {
  auto& session = session_of(event);
  const auto turn = merge::turn_number(event.turn);
  session.agent = session.agent.empty() ? event.agent : session.agent;
  if (event.kind == EventKind::gap) {
    session.has_gaps = true;
  } else {
    add_unique(session.sources, name_of(event.route));
    std::ranges::sort(session.sources);
  }
  // A stream's folder is only a guess, which the session's own header puts right.
  if (!event.cwd.empty() &&
      (session.cwd.empty() || (event.kind == EventKind::session_started && event.route == Route::rollout &&
                               event.subagent.empty()))) {
    session.cwd = event.cwd;
  }
  session.repo = session.repo.empty() || event.elsewhere ? event.repo : session.repo;
  session.first = std::min(session.first, event.time);
  session.last = std::max(session.last, event.time);

  const bool hooked = event.route == Route::hook;
  if (event.is_about_a_call() && !event.tool.empty() && !event.presumed && event.subagent.empty() &&
      (event.kind == EventKind::call_started || !session.hooked_before_calls)) {
    session.last_call = std::max(session.last_call, std::optional{event.time});
  }
  switch (event.kind) {
  case EventKind::call_started:
    if (hooked) {
      session.hooked_before_calls = true;
      session.running = merge::sighting_id(event);
      session.running_turn = turn;
    }
    break;
  case EventKind::call_ended:
    if (hooked && (session.running == merge::sighting_id(event) || event.lane != Lane::named)) {
      session.running.reset();
    }
    break;
  case EventKind::interrupt:
    if (const auto running = std::exchange(session.running, {}); running && session.running_turn == turn) {
      m_calls.add(*running, seq, event);
    }
    [[fallthrough]];
  case EventKind::turn_ended:
    session.last_turn_end = std::max(session.last_turn_end, std::optional{event.time});
    break;
  case EventKind::prompt:
    m_database.run("INSERT INTO prompts VALUES (?, ?, ?, ?, ?)", seq, event.session, event.time, turn,
                   event.text);
    break;
  case EventKind::context:
    m_database.run("INSERT INTO permissions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", event.session, event.time, seq,
                   turn, event.subagent, event.permission_mode, event.sandbox, event.network);
    break;
  default: break;
  }
}

void Deriver::note_place(Seq seq, const Event& event) {
  if (event.reflog_size) {
    m_database.run(
        "INSERT INTO workplaces VALUES (?1, coalesce(?2, ''), ?3, ?4, ?5, ?6) ON CONFLICT (repo, host, "
        "elsewhere) DO UPDATE SET seen = ?4, head = ?5, reflog_size = ?6 WHERE coalesce(seen, 0) <= ?4",
        event.repo, event.host, event.elsewhere, event.time, event.head, event.reflog_size);
  } else if (m_places.insert({event.repo, event.host, event.elsewhere}).second) {
    m_database.run("INSERT OR IGNORE INTO workplaces (repo, host, elsewhere) VALUES (?, coalesce(?, ''), ?)",
                   event.repo, event.host, event.elsewhere);
  }
  if (event.kind == EventKind::head_moved) {
    const HeadMove move{.time = checked_time(event.moved_at).value_or(event.time),
                        .not_before = checked_time(event.not_before),
                        .noticed = event.time};
    m_database.run("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", seq, event.repo,
                   event.host, event.elsewhere, move.position(), event.previous_head, event.head, move.time,
                   event.author, event.text, move.not_before, move.noticed);
  }
}

bool Deriver::would_add_something(const Event& event) {
  if (event.is_about_a_call()) {
    return m_calls.would_add_something(event);
  }
  const auto turn = merge::turn_number(event.turn);
  switch (event.kind) {
  case EventKind::prompt:
    return !m_database.value<bool>("SELECT 1 FROM prompts WHERE session = ?1 AND text = ?2 AND coalesce(turn "
                                   "= ?3, abs(time - ?4) < 5000)",
                                   event.session, event.text, turn, event.time);
  case EventKind::context: return !event.sandbox.empty() || !session_of(event).hooked_before_calls;
  case EventKind::session_started: return event.route == Route::rollout || session_of(event).sources.empty();
  case EventKind::turn_ended: return session_of(event).last_turn_end < session_of(event).last_call;
  default: return true;
  }
}

void Deriver::flush() {
  m_calls.flush();
  for (const auto& [id, session] : std::exchange(m_sessions, {})) {
    if (session.first <= session.last) { // not merely looked up
      Tables{m_database}.put(session);
    }
  }
}

void Deriver::add_all(const Progress& progress) {
  constexpr std::int64_t k_batch = 2000;
  Journal journal{m_database};
  const auto last = journal.head().seq;
  for (Seq seq = 0; seq < last;) {
    seq = journal.scan(seq, k_batch, [&](const JournalRow& row) {
      if (!row.body.empty()) {
        add(row.seq, row.event());
      }
    });
    flush();
    progress(static_cast<std::uint64_t>(seq), static_cast<std::uint64_t>(last));
  }
}

Strings derived_tables() {
  Strings names;
  for (auto rest = after(embedded::derived_schema(), "CREATE TABLE "); !rest.empty();
       rest = after(rest, "CREATE TABLE ")) {
    names.emplace_back(before(rest, " "));
  }
  return names;
}

void rebuild(Database& database, const Progress& progress) {
  // By what is there rather than by our list, since a view may have taken a table's place.
  std::string drops;
  auto objects =
      database.query("SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view', 'trigger') AND "
                     "name NOT IN ('epoch', 'journal', 'cursors') AND name NOT LIKE 'sqlite%' ORDER BY name");
  const auto ours = derived_tables();
  for (std::string type, name; objects.next(type, name);) {
    if (type == "trigger" || name.starts_with("search") || std::ranges::count(ours, name) != 0) {
      drops += format("DROP {} IF EXISTS \"{}\";", type, replace_all(name, "\"", "\"\""));
    }
  }
  database.execute(format("{}{}{}", drops, embedded::derived_schema(), embedded::search_schema()));
  Deriver{database, nullptr}.add_all(progress);
  for (SearchIndex search{database}; search.extend(0, 20000);) {
  }
}

} // namespace cmdwake::store
