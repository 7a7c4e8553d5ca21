#include "cmdwake/timeline/export_scope.hpp"

#include "cmdwake/util/path.hpp"

namespace cmdwake::timeline {

ExportScope::ExportScope(const store::CallFilter& filter, Timeline& timeline) : m_filter(filter) {
  auto& store = timeline.store();
  const Question question{.filter = filter};
  std::map<std::string, std::set<std::string>> prompts; // by session
  timeline.for_each_page(question, timeline.select(question).moments, [&](const std::vector<Entry>& page) {
    for (const auto& entry : page) {
      add(entry);
      prompts[entry.call.session].insert({entry.prompt, entry.task});
    }
  });
  for (const auto& [session, texts] : prompts) {
    for (const auto& prompt : store.tables().prompts(session)) {
      if (prompt.time <= filter.until && texts.contains(prompt.text)) {
        m_events.insert(prompt.id);
      }
    }
  }
  for (const auto& session : store.sessions(filter)) {
    m_sessions.insert(session.id);
    m_whole_sessions.insert(session.id);
  }
  m_sessions.erase("");
}

void ExportScope::add(const Entry& entry) {
  const auto& call = entry.call;
  ++m_calls;
  m_first_call = std::min(m_first_call, call.time);
  m_last_call = std::max(m_last_call, call.ended.value_or(call.time));
  m_events.insert(call.events.begin(), call.events.end());
  m_sessions.insert(call.session);
  m_repos.insert(call.repo);
  m_commits.insert(entry.commit);
}

bool ExportScope::includes(const store::JournalRow& row) const {
  const auto kind = from_name<EventKind>(row.kind).value_or(EventKind::other);
  if (Event{.kind = kind}.is_about_a_call()) { // most events, so they are read only if need be
    // A command that changes its folder can end in another repository.
    return m_events.contains(row.seq) && (m_filter.repo.empty() || !is_other_repository(row.event().repo));
  }
  const auto event = row.event();
  if (tells_of_another_place(event)) {
    return false;
  }
  if (m_events.contains(row.seq)) {
    return true;
  }
  switch (kind) {
  case EventKind::head_moved: {
    const bool is_among_calls = event.time >= m_first_call && event.time <= m_last_call;
    return m_repos.contains(event.repo) && (is_among_calls || m_commits.contains(event.head));
  }
  case EventKind::session_started:
  case EventKind::context: return m_sessions.contains(event.session) && event.time <= m_filter.until;
  case EventKind::gap:
    return is_in_time(event.time) && (event.session.empty() || m_sessions.contains(event.session));
  case EventKind::turn_ended:
  case EventKind::interrupt: return is_in_time(event.time) && m_sessions.contains(event.session);
  default: {
    const bool may_be_elsewhere = !m_filter.repo.empty() && event.repo.empty();
    return is_in_time(event.time) && m_whole_sessions.contains(event.session) && !may_be_elsewhere;
  }
  }
}

bool ExportScope::is_other_repository(const std::string& repo) const {
  return !repo.empty() && repo != m_filter.repo && !m_repos.contains(repo);
}

// A session may move from one repository to another, and whoever is given one must learn nothing of the
// other.
bool ExportScope::tells_of_another_place(const Event& event) const {
  if (m_filter.repo.empty()) {
    return false;
  }
  if (event.kind == EventKind::gap && event.session.empty()) { // it may name the log of any project
    return contains(before(event.text, ": "), '/');
  }
  if (!event.repo.empty()) {
    return is_other_repository(event.repo);
  }
  return !event.cwd.empty() && !is_within(event.cwd, m_filter.repo) && !is_within(m_filter.repo, event.cwd);
}

} // namespace cmdwake::timeline
