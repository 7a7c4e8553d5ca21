#include "cmdwake/store/deriver.hpp"

#include "cmdwake/merge/identity.hpp"
#include "cmdwake/model/prompt.hpp"
#include "cmdwake/store/erasure.hpp"
#include "cmdwake/store/repeats.hpp"

namespace cmdwake::store {
namespace {

void add_to_run(Database& database, Seq seq, const Event& event) {
  database.run("INSERT INTO runs (session, id, first, length) VALUES (?1, ?2, ?3, ?4) "
               "ON CONFLICT (session, id) DO UPDATE SET length = max(length, ?4)",
               event.session, event.run, seq, event.position.value_or(0));
}

void add_gap(Database& database, Seq seq, const Event& event) {
  database.run("INSERT INTO gaps (time, id, agent, session, reason) VALUES (?, ?, ?, ?, ?)", event.time, seq,
               event.agent, event.session, event.text);
}

void add_prompt(Database& database, Seq seq, const Event& event) {
  const auto request = request_in(event.text);
  if (!request.empty()) {
    database.run("INSERT INTO prompts (id, session, time, turn, text) VALUES (?, ?, ?, ?, ?)", seq,
                 event.session, event.time, merge::turn_number(event.turn), request);
  }
}

void add_title(Database& database, Seq seq, const Event& event) {
  const std::int64_t chosen = event.name == k_chosen_title ? 1 : 0;
  database.run("INSERT INTO titles (session, chosen, time, id, text) VALUES (?, ?, ?, ?, ?)", event.session,
               chosen, event.time, seq, event.text);
}

// The same test as Prompt::repeats.
bool has_prompt(Database& database, const Event& event) {
  return database.value<bool>("SELECT 1 FROM prompts WHERE session = ?1 AND text = ?2 "
                              "AND coalesce(turn = ?3, abs(time - ?4) < ?5)",
                              event.session, request_in(event.text), merge::turn_number(event.turn),
                              event.time, k_same_prompt_window.count());
}

void add_permissions(Database& database, Seq seq, const Event& event) {
  database.run(
      "INSERT INTO permissions (session, time, id, turn, subagent, permission_mode, sandbox, network) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      event.session, event.time, seq, merge::turn_number(event.turn), event.subagent, event.permission_mode,
      event.sandbox, event.network);
}

void add_head_move(Database& database, Seq seq, const Event& event) {
  const HeadMove move{.time = checked_time(event.moved_at).value_or(event.time),
                      .not_before = checked_time(event.not_before),
                      .noticed = event.time};
  database.run("INSERT INTO moves (id, repo, host, elsewhere, position, old_head, new_head, time, author, "
               "message, not_before, noticed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               seq, event.repo, event.host, event.elsewhere, move.position(), event.previous_head, event.head,
               move.time, event.author, event.text, move.not_before, move.noticed);
}

void add_erasure(Database& database, Seq seq, const Event& event) {
  const auto erasure = Erasure::from_event(event);
  const auto note = erasure.note(seq, event.time);
  database.run("INSERT INTO erasures (id, time, reason, events, first_event, last_event) "
               "VALUES (?, ?, ?, ?, ?, ?)",
               seq, note.time, note.reason, note.events, note.first_changed, note.last_changed);
  const auto events_before = erasure.output_only ? k_earliest : erasure.before;
  for (const auto session : erasure.sessions) {
    database.run("INSERT INTO pruned (session, events_before, output_before) VALUES (?1, ?2, ?3) "
                 "ON CONFLICT (session) DO UPDATE SET "
                 "events_before = max(events_before, ?2), output_before = max(output_before, ?3)",
                 session, events_before, erasure.before);
  }
  for (const auto mark : erasure.marks) {
    database.run("INSERT INTO pruned_marks (mark, output_only) VALUES (?1, ?2) "
                 "ON CONFLICT (mark) DO UPDATE SET output_only = min(output_only, ?2)",
                 mark, erasure.output_only);
  }
}

void update_place(Session& session, const Event& event) {
  // The first event may be a stream's, whose working directory is only a guess.
  const bool corrects_cwd =
      event.kind == EventKind::session_started && traits_of(event.route).exact_cwd && event.subagent.empty();
  if (!event.cwd.empty() && (session.cwd.empty() || corrects_cwd)) {
    session.cwd = event.cwd;
  }
  if (session.repo.empty() || event.elsewhere) {
    session.repo = event.repo;
  }
}

// A turn counts as open while its last call is later than its end.
void update_times(Session& session, const Event& event) {
  session.first = std::min(session.first, event.time);
  session.last = std::max(session.last, event.time);

  const bool is_main_agents_call = event.is_about_a_call() && !event.tool.empty() && event.subagent.empty();
  // Where no hook reports the starts of calls, their other events have to do.
  const bool dates_the_call = event.kind == EventKind::call_started || !session.hooked_before_calls;
  if (is_main_agents_call && dates_the_call && !event.presumed) {
    session.last_call = std::max(session.last_call, std::optional{event.time});
  }
  if (event.kind == EventKind::turn_ended || event.kind == EventKind::interrupt) {
    session.last_turn_end = std::max(session.last_turn_end, std::optional{event.time});
  }
}

// A stream's times are those of its reader, who may be behind the hook that reports the end.
void update_lifetime(Session& session, const Event& event) {
  const bool shows_activity = event.kind == EventKind::session_started || event.kind == EventKind::prompt ||
                              event.kind == EventKind::call_started;
  const auto route = traits_of(event.route);
  const bool has_own_time = route.from_hook || (route.from_agent_file && !event.estimated);
  if (shows_activity && has_own_time) {
    session.last_activity = std::max(session.last_activity, std::optional{event.time});
  }
  if (event.ends_session()) {
    session.last_end = std::max(session.last_end, std::optional{event.time});
  }
}

void update_session(Session& session, const Event& event) {
  if (session.agent.empty()) {
    session.agent = event.agent;
  }
  if (session.host.empty()) {
    session.host = event.host;
  }
  if (event.kind == EventKind::gap) {
    session.has_gaps = true;
  } else {
    add_unique(session.sources, name_of(event.route));
    std::ranges::sort(session.sources);
  }
  update_place(session, event);
  update_times(session, event);
  update_lifetime(session, event);
  if (event.kind == EventKind::call_started && traits_of(event.route).from_hook) {
    session.hooked_before_calls = true;
  }
}

void remember_start(Session& session, std::int64_t sighting) {
  constexpr std::size_t k_calls_at_once = 10; // the most that agents run in parallel by default
  auto& starts = session.recent_starts;
  starts.push_back(sighting);
  if (starts.size() > k_calls_at_once) {
    starts.erase(starts.begin());
  }
}

void update_running_call(Session& session, std::int64_t sighting, const Event& event) {
  if (!traits_of(event.route).from_hook) {
    return;
  }
  // Without the agent's id, an end is in another sighting than its start.
  const bool may_be_running_call = session.running == sighting || event.lane != Lane::named;
  if (event.kind == EventKind::call_started) {
    session.running = sighting;
    session.running_turn = merge::turn_number(event.turn);
    remember_start(session, sighting);
  } else if (event.kind == EventKind::call_ended) {
    std::erase(session.recent_starts, sighting);
    if (may_be_running_call) {
      session.running.reset();
    }
  }
}

} // namespace

Session& Deriver::session_of(const Event& event) {
  if (const auto found = m_sessions.find(event.session); found != m_sessions.end()) {
    return found->second;
  }
  auto session = Tables{m_database}.session(event.session).value_or(Session{.id = event.session});
  return m_sessions.emplace(event.session, std::move(session)).first->second;
}

void Deriver::add(Seq seq, Event event) {
  if (!event.session.empty()) {
    add_to_session(seq, event);
  }
  if (!event.repo.empty()) {
    add_workplace(event);
  }
  if (!event.repeats.empty()) {
    Repeats{m_database}.add(seq, event);
  }
  if (!event.run.empty() && !event.session.empty()) {
    add_to_run(m_database, seq, event);
  }
  if (event.is_about_a_call()) {
    add_to_call(seq, std::move(event));
  } else if (event.kind == EventKind::head_moved && !event.repo.empty()) {
    add_head_move(m_database, seq, event);
  } else if (event.kind == EventKind::gap) {
    add_gap(m_database, seq, event);
  } else if (event.kind == EventKind::erasure) {
    add_erasure(m_database, seq, event);
  } else if (event.name == k_session_named && is_made_up_session(event.text) && event.text != event.session) {
    forget_session(event.text);
  }
}

// Calls with unique ids have moved to the named session by now, and the others have a copy there.
void Deriver::forget_session(const std::string& id) {
  flush();
  m_calls.remove_calls_of(id);
  m_database.run("DELETE FROM prompts WHERE session = ?", id);
  m_database.run("DELETE FROM titles WHERE session = ?", id);
  m_database.run("DELETE FROM sessions WHERE id = ?", id);
}

// Hooks without call ids are paired by their commands, which fails if another hook has rewritten one. An end
// that fits none of the recent starts is therefore taken for the end of the call that is running.
std::optional<std::int64_t> Deriver::rewritten_call_ended_by(const Event& end) {
  const bool is_unnamed_end = end.kind == EventKind::call_ended && end.lane == Lane::after;
  if (!is_unnamed_end || end.command.empty() || end.estimated || end.session.empty()) {
    return std::nullopt;
  }
  const auto& session = session_of(end);
  if (!session.running) {
    return std::nullopt;
  }
  for (const auto sighting : session.recent_starts) {
    const auto& events = m_calls.events_of(sighting);
    if (!events.empty() && merge::same_action(events.front().event, end)) {
      return std::nullopt;
    }
  }
  const auto& running = m_calls.events_of(*session.running);
  if (running.empty()) {
    return std::nullopt;
  }
  const auto& start = running.front().event;
  const bool could_be_its_start = start.lane != Lane::named && start.tool == end.tool &&
                                  start.subagent == end.subagent && !start.estimated &&
                                  start.time <= end.time;
  return could_be_its_start ? session.running : std::nullopt;
}

void Deriver::add_to_call(Seq seq, Event event) {
  const auto rewritten = rewritten_call_ended_by(event);
  if (rewritten) {
    m_calls.assign_to(*rewritten, seq, event);
  }
  const auto sighting = rewritten ? *rewritten : m_calls.assign(seq, event);
  if (!event.session.empty()) {
    auto& session = session_of(event);
    session.needs_pairing |= merge::needs_pairing(event);
    update_running_call(session, sighting, event);
  }
  add_to_sighting(sighting, seq, std::move(event));
}

// CallDeriver says why it needs the flushes.
void Deriver::add_to_sighting(std::int64_t sighting, Seq seq, Event event) {
  const bool needs_pairing = event.session.empty() || session_of(event).needs_pairing;
  if (needs_pairing) {
    m_calls.flush();
  }
  m_calls.add(sighting, seq, std::move(event));
  if (needs_pairing) {
    m_calls.flush();
  }
}

void Deriver::add_to_session(Seq seq, const Event& event) {
  if (event.kind == EventKind::title) { // it does not show that the session was at work then
    add_title(m_database, seq, event);
    return;
  }
  update_session(session_of(event), event);
  switch (event.kind) {
  case EventKind::interrupt: interrupt_running_call(seq, event); break;
  case EventKind::permission_asked: add_request_to_its_call(seq, event); break;
  case EventKind::prompt: add_prompt(m_database, seq, event); break;
  case EventKind::context: add_permissions(m_database, seq, event); break;
  default: break;
  }
}

void Deriver::interrupt_running_call(Seq seq, const Event& event) {
  auto& session = session_of(event);
  const auto running = session.running;
  session.running.reset();
  if (running && session.running_turn == merge::turn_number(event.turn)) {
    add_to_sighting(*running, seq, event);
  }
}

// The call then counts as the running one, since an interrupt is how the person refuses it.
void Deriver::add_request_to_its_call(Seq seq, const Event& request) {
  if (request.is_about_a_call()) {
    return;
  }
  auto& session = session_of(request);
  auto& starts = session.recent_starts;
  const auto found = std::find_if(starts.rbegin(), starts.rend(), [&](std::int64_t sighting) {
    return merge::asks_about(request, m_calls.events_of(sighting));
  });
  if (found == starts.rend()) {
    return;
  }
  const auto sighting = *found;
  session.running = sighting;
  session.running_turn = merge::turn_number(request.turn);
  add_to_sighting(sighting, seq, request);
}

// The host is part of the table's primary key, so an unknown one is stored as '' rather than NULL.
void Deriver::add_workplace(const Event& event) {
  const Workplace place{event.repo, event.host, event.elsewhere};
  const bool head_was_read = event.reflog_size.has_value();
  if (!head_was_read) {
    const bool is_new = m_places.insert(place).second;
    if (is_new) {
      m_database.run(
          "INSERT OR IGNORE INTO workplaces (repo, host, elsewhere) VALUES (?, coalesce(?, ''), ?)",
          place.repo, place.host, place.elsewhere);
    }
    return;
  }
  const HeadObservation observed{event.time, event.head, static_cast<std::uint64_t>(*event.reflog_size)};
  const auto last = Tables{m_database}.last_observation(place);
  if (!last || observed.follows(*last)) {
    m_database.run("REPLACE INTO workplaces (repo, host, elsewhere, seen, head, reflog_size) "
                   "VALUES (?, coalesce(?, ''), ?, ?, ?, ?)",
                   place.repo, place.host, place.elsewhere, observed.time, observed.head,
                   observed.reflog_size);
  }
}

bool Deriver::would_add_something(const Event& event) {
  if (event.is_about_a_call()) {
    return m_calls.would_add_something(event);
  }
  switch (event.kind) {
  case EventKind::prompt: return !has_prompt(m_database, event);
  case EventKind::context: // a hook before each call reports the permission mode, but not the sandbox
    return !event.sandbox.empty() || !session_of(event).hooked_before_calls;
  case EventKind::session_started:
    return traits_of(event.route).exact_cwd || session_of(event).sources.empty();
  case EventKind::turn_ended:
    if (event.ends_session()) {
      return !session_of(event).ended();
    }
    return session_of(event).last_turn_end < session_of(event).last_call;
  default: return true;
  }
}

void Deriver::flush() {
  m_calls.flush();
  for (const auto& [id, session] : std::exchange(m_sessions, {})) {
    const bool has_events = session.first <= session.last; // or it was only looked up
    if (has_events) {
      Tables{m_database}.put(session);
    }
  }
}

Seq Deriver::add_stored(Seq seq, std::int64_t count) {
  constexpr std::int64_t k_events_held = 2000;
  for (; count > 0; count -= k_events_held) {
    seq = Journal{m_database}.scan(seq, std::min(count, k_events_held), [&](const JournalRow& row) {
      const bool pruned = row.body.empty();
      if (!pruned) {
        add(row.seq, row.event());
      }
    });
    flush();
  }
  return seq;
}

void Deriver::add_all(const Progress& progress) {
  constexpr std::int64_t k_step = 2000;
  const auto last = Journal{m_database}.head().seq;
  for (Seq seq = 0; seq < last;) {
    seq = add_stored(seq, k_step);
    progress(static_cast<std::uint64_t>(seq), static_cast<std::uint64_t>(last));
  }
}

} // namespace cmdwake::store
