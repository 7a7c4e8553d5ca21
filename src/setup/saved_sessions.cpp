#include "saved_sessions.hpp"

#include "cmdwake/record/log_database.hpp"
#include "cmdwake/sources/reader.hpp"
#include "cmdwake/store/spool.hpp"
#include "cmdwake/util/compress.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <map>

namespace cmdwake::setup {
namespace {

using agents::Agent;
using agents::Check;

struct SessionStart {
  std::string id;
  Time time;
  std::string cwd;
};

// Notes where and when each session began. It counts only once it has a prompt or a call with a stated time,
// since no hook need have run before that.
class StartFinder {
public:
  explicit StartFinder(std::size_t wanted) : m_wanted(wanted) {}

  void take_from(sources::Reader& reader) {
    for (const auto& event : reader.take_events()) {
      if (wants_more() && !event.estimated && !event.session.empty() && event.kind != EventKind::gap) {
        note(event);
      }
    }
  }

  bool wants_more() const { return m_found.size() < m_wanted; }
  const std::vector<SessionStart>& found() const { return m_found; }

private:
  void note(const Event& event) {
    auto& start = m_seen.try_emplace(event.session, SessionStart{event.session, event.time}).first->second;
    start.time = std::min(start.time, event.time);
    if (start.cwd.empty()) {
      start.cwd = event.cwd;
    }
    const bool is_work = event.kind == EventKind::prompt || event.is_about_a_call();
    if (is_work && std::ranges::count(m_found, start.id, &SessionStart::id) == 0) {
      m_found.push_back(start);
    }
  }

  std::size_t m_wanted;
  std::map<std::string, SessionStart> m_seen;
  std::vector<SessionStart> m_found;
};

sources::Origin origin_of(const SavedLog& log) {
  return {.name = log.path,
          .modified = log.modified,
          .growing = true,
          .chosen = false,
          .cwd = agents::cwd_of_log(log.path)};
}

std::string start_of_log(const std::string& path) {
  constexpr std::size_t k_size = std::size_t{1} << 20U;
  auto bytes = read_file(path, k_size).value_or("");
  if (!is_zstd(bytes)) {
    return bytes;
  }
  std::string text;
  std::ignore = Decompressor{}.feed(
      bytes, [&](std::string_view piece) { text += piece.substr(0, k_size - text.size()); });
  return text;
}

// A file holds one session, so its start is enough.
std::vector<SessionStart> session_in_file(const SavedLog& log) {
  sources::Reader reader{origin_of(log), agents::formats()};
  StartFinder finder{1};
  auto paths = agents::rest_of_log(log.path);
  paths.insert(paths.begin(), log.path);
  for (const auto& path : paths) {
    reader.feed(start_of_log(path));
    finder.take_from(reader);
    if (!finder.wants_more()) {
      break;
    }
  }
  reader.finish();
  finder.take_from(reader);
  return finder.found();
}

// Those with work since that time. Throws an UnreadableLog.
std::vector<SessionStart> sessions_in_database(const SavedLog& log, Time since, std::size_t wanted) {
  sources::Reader reader{origin_of(log), agents::formats()};
  StartFinder finder{wanted};
  record::read_database(log.path, {.changed_since = since}, reader, [&] {
    finder.take_from(reader);
    return finder.wants_more();
  });
  reader.finish();
  finder.take_from(reader);
  return finder.found();
}

// A database changes whenever its agent starts, so there the rows have to tell.
bool has_changed_since(const SavedLog& log, Time since) {
  if (log.modified <= since) {
    return false;
  }
  return !log.is_database || !sessions_in_database(log, since, 1).empty();
}

SavedLog describe_log(const Agent& agent, std::string path) {
  const auto file = File::open_regular(path);
  SavedLog log{.modified = file.modified(), .path = std::move(path)};
  log.is_database = file && !agent.session_queries().empty() && record::is_database(file);
  if (log.is_database) {
    if (const auto write_ahead_log = File::open_regular(real_path(log.path) + "-wal")) {
      log.modified = std::max(log.modified, write_ahead_log.modified());
    }
  }
  return log;
}

bool should_be_recorded(const SessionStart& session, const agents::Examination& found) {
  return found.only_within.empty() || std::ranges::any_of(found.only_within, [&](const std::string& folder) {
           return is_absolute(session.cwd) && is_within(real_path(session.cwd), folder);
         });
}

bool was_reported(const SessionStart& session, store::Store& store) {
  const auto stored = store.tables().session(session.id);
  return stored && any_route_has(stored->sources, &RouteTraits::from_hook);
}

// A session that began after `since`, and of which the hooks have reported nothing.
std::optional<SessionStart> missed_session(const std::vector<SavedLog>& logs, Time since, store::Store& store,
                                           const agents::Examination& found) {
  constexpr std::size_t k_most_logs_read = 50;
  for (const auto& log : std::span{logs}.first(std::min(logs.size(), k_most_logs_read))) {
    if (log.modified <= since) {
      break;
    }
    const auto sessions =
        log.is_database ? sessions_in_database(log, since, k_most_logs_read) : session_in_file(log);
    for (const auto& session : sessions) {
      if (session.time > since && should_be_recorded(session, found) && !was_reported(session, store)) {
        return session;
      }
    }
  }
  return std::nullopt;
}

bool events_may_wait(const std::string& store) {
  try {
    return store::Spool{store}.backlog().events > 0;
  } catch (const Error&) { // the checks of the store report it
    return true;
  }
}

Check describe_missed(const SessionStart& session) {
  auto place = abbreviate_home(session.cwd);
  if (place.empty()) {
    place = "an unknown folder";
  }
  return {Check::Status::broken,
          format("no hook reported the session {}, begun on {} in {}, and none has run since", session.id,
                 format_local(session.time, "%Y-%m-%d %H:%M"), place),
          "run `cmdwake doctor` in that folder, restart the agent, and look for an option or a wrapper that "
          "starts it without hooks; `cmdwake import` recovers the session, and the next recorded one "
          "clears this"};
}

} // namespace

std::vector<SavedLog> saved_logs(const Agent& agent) {
  std::vector<SavedLog> logs;
  for (const auto& folder : agent.log_folders()) {
    const bool is_database = path_exists(folder) && !is_folder(folder);
    for (auto& path : is_database ? Strings{folder} : walk_folder(folder, agents::is_no_log).files) {
      if (ends_with_any(path, {".jsonl", ".jsonl.zst"}) || agent.has_log_name(path)) {
        logs.push_back(describe_log(agent, std::move(path)));
      }
    }
  }
  std::ranges::sort(logs, std::greater{}, &SavedLog::modified);
  return logs;
}

void compare_with_store(const Agent& agent, const std::vector<SavedLog>& logs, store::Store& store,
                        agents::Examination& found) {
  const auto [last_hooked, last_of_all] = store.last_events(agent.facts.id);
  auto& checks = found.recording;
  const bool seems_to_work = found.installed && !found.writes_elsewhere && !any_is_broken(checks);
  if (last_hooked) {
    checks.push_back(
        {Check::Status::ok, "last event from a hook: " + format_local(*last_hooked, "%Y-%m-%d %H:%M")});
  } else {
    checks.push_back({Check::Status::note, "no event from a hook yet"});
  }

  // Events that wait in the spool, or that were pruned, did come from a hook.
  if (seems_to_work && !events_may_wait(store.path())) {
    const auto since = std::max({found.changed, last_hooked.value_or(k_earliest),
                                 store.tables().pruned_before().value_or(k_earliest)});
    if (const auto missed = missed_session(logs, since, store, found)) {
      checks.push_back(describe_missed(*missed));
    }
  }

  constexpr Duration k_lag = 2min; // an agent writes a little after its last hook
  const auto limit = last_of_all.value_or(k_earliest) + k_lag;
  const auto newer =
      std::ranges::count_if(logs, [&](const SavedLog& log) { return has_changed_since(log, limit); });
  if (newer > 0) {
    checks.push_back({Check::Status::warning,
                      format("{} newer than the last recorded event",
                             counted(static_cast<std::uint64_t>(newer), agent.facts.log_noun)),
                      "run `cmdwake import`"});
  }
}

} // namespace cmdwake::setup
