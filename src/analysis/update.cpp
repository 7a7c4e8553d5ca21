#include "cmdwake/analysis/update.hpp"

#include "cmdwake/commits/write_log.hpp"

namespace cmdwake::analysis {
namespace {

void mark_unread(store::Database& cache, const std::string& session, bool afresh) {
  cache.run("INSERT INTO unread (session, name, afresh) VALUES (?1, ?2, ?3) "
            "ON CONFLICT DO UPDATE SET afresh = max(afresh, ?3)",
            digest_of(session), session, afresh);
}

void note_all_sessions(store::Store& store, store::Database& cache) {
  mark_unread(cache, "", false);
  for (const auto& session : store.sessions({})) {
    mark_unread(cache, session.id, false);
  }
  // A made-up session is dropped from the store when its real name is learnt.
  cache.run("INSERT OR IGNORE INTO unread (session, name, afresh) SELECT session, name, 0 FROM sessions");
  commits::WriteLog{cache}.mark_all_stale();
}

void note_events(store::Store& store, store::Database& cache, Seq last_known, Seq last) {
  std::set<std::string> sessions;
  std::map<std::string, Time> first_changes; // by repository
  auto journal = store.journal();
  for (auto seq = last_known + 1; seq <= last; ++seq) {
    const auto event = journal.event(seq).value_or(Event{});
    sessions.insert(event.session);
    if (event.name == k_session_named) {
      sessions.insert(event.text);
    }
    // A call that another session reported before may have left that one.
    if (const auto id = store.call_id_of(seq, event); id && *id <= last_known) {
      for (const auto earlier : store.tables().call(*id).value_or(Call{}).events) {
        sessions.insert(journal.event(earlier).value_or(Event{}).session);
      }
    }
    auto& first = first_changes.try_emplace(event.repo, k_latest).first->second;
    first = std::min({first, event.time, checked_time(event.moved_at).value_or(k_latest),
                      checked_time(event.not_before).value_or(k_latest)});
  }
  for (const auto& session : sessions) {
    mark_unread(cache, session, false);
  }
  for (const auto& [repo, time] : first_changes) {
    commits::WriteLog{cache}.mark_stale(repo, time);
  }
}

} // namespace

std::optional<UpdateStep> update_cache(store::Store& store, store::Database& cache, rules::Assessor& assessor,
                                       TrackedPaths& tracked) {
  const store::Snapshot snapshot{store.database()};
  store::ChainHead known;
  cache.query("SELECT last_event, last_hash FROM basis WHERE last_event").next(known.seq, known.hash);
  const bool is_same_record = known.seq == 0 || store.journal().hash_at(known.seq) == known.hash;
  if (!is_same_record || (known.seq > 0 && store.tables().last_erasure() > known.seq)) {
    return std::nullopt;
  }

  WorkTrees trees{store.tables(), cache};
  UpdateStep step;
  auto outdated = trees.outdated_sessions();
  if (const auto head = store.journal().head(); head.seq != known.seq) {
    // Tracing an event to its sessions costs more than finding that a call has not changed.
    if (head.seq - known.seq > std::max<Seq>(known.seq / 4, 1000) || known.seq == 0) {
      note_all_sessions(store, cache);
    } else {
      note_events(store, cache, known.seq, head.seq);
    }
    append(outdated, trees.add_new_roots());
    cache.run("UPDATE basis SET last_event = ?, last_hash = ?", head.seq, store::Blob{head.hash});
  }
  for (const auto& session : outdated) {
    mark_unread(cache, session, true);
  }

  const Deadline deadline{1s};
  std::int64_t row = 0;
  std::string session;
  bool afresh = false;
  while (!deadline.passed()) {
    if (!cache.query("SELECT rowid, name, afresh FROM unread ORDER BY rowid").next(row, session, afresh)) {
      break;
    }
    read_session(session, afresh, {store, cache, assessor, trees, tracked});
    cache.run("DELETE FROM unread WHERE rowid = ?", row);
    ++step.sessions_read;
  }
  step.sessions_left = cache.value<std::uint64_t>("SELECT count(*) FROM unread");
  return step;
}

} // namespace cmdwake::analysis
