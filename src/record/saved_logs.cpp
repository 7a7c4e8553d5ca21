#include "cmdwake/record/saved_logs.hpp"

#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::record {

namespace {

std::int64_t cursor_for_log_of(std::string_view session) {
  return numeric_fingerprint({"saved log", session});
}

} // namespace

Strings sessions_saved_in(std::span<const Event> events) {
  Strings sessions;
  for (const auto& event : events) {
    const bool is_own_record = traits_of(event.route).from_agent_file && !event.copied &&
                               event.subagent.empty() && event.kind != EventKind::title;
    if (is_own_record && (sessions.empty() || sessions.back() != event.session)) {
      add_unique(sessions, event.session);
    }
  }
  return sessions;
}

void note_saved_log(const std::string& path, const Strings& sessions, const Recorder& recorder,
                    store::Writer& writer) {
  if (sessions.empty() || !path.starts_with('/') || recorder.holds_a_secret(path)) {
    return;
  }
  for (const auto& session : sessions) {
    // A fork's log repeats the session that it came from, but is not named after it.
    const auto known = writer.cursor(cursor_for_log_of(session));
    const bool known_is_better =
        contains(known, session) && !contains(path, session) && File::open_regular(known);
    if (known != path && !known_is_better) {
      writer.set_cursor(cursor_for_log_of(session), path);
    }
  }
}

std::string saved_log_of(std::string_view session, store::Store& store) {
  auto path = store.cursor(cursor_for_log_of(session));
  if (path.empty() || !File::open_regular(path)) {
    return {};
  }
  return path;
}

} // namespace cmdwake::record
