#include "cmdwake/report/sessions.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/model/route.hpp"
#include "cmdwake/model/title.hpp"
#include "cmdwake/timeline/liveness.hpp"

namespace cmdwake::report {
namespace {

using timeline::is_live;

bool asks_about_calls(const timeline::Question& question) {
  const auto& filter = question.filter;
  return question.needs_analysis() || filter.pattern || filter.output || filter.outcome ||
         !filter.tools.empty() || !filter.branch.empty() || !filter.host.empty();
}

bool has_made_up_id(const Session& session) {
  return is_made_up_session(session.id);
}

// A session that is running may still do something, and one with a gap may have done it unseen.
bool did_nothing(const Session& session, store::CallFilter filter, store::Store& store) {
  filter.session = session.id;
  return !session.has_gaps && !is_live(session, now()) && store.select(filter, 1).empty();
}

template <typename Item>
void keep_last(std::vector<Item>& items, std::size_t count) {
  if (items.size() > count) {
    items.erase(items.begin(), items.end() - static_cast<std::ptrdiff_t>(count));
  }
}

// A prompt that was reported twice counts once.
std::uint64_t count_distinct(const std::vector<Prompt>& prompts) {
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < prompts.size(); ++i) {
    if (i == 0 || !prompts[i].repeats(prompts[i - 1])) {
      ++count;
    }
  }
  return count;
}

// Higher for a session that had less to hold it back.
int freedom_of(const SessionSummary& session) {
  const bool may_lack_sandbox = session.unconfined || !session.sandboxed;
  if (session.asks_nobody) {
    return may_lack_sandbox ? 3 : 2;
  }
  return session.unconfined ? 1 : 0;
}

void add_permissions(const analysis::Context& context, SessionSummary& summary) {
  add_unique(summary.permission_modes, context.permission_mode);
  add_unique(summary.sandboxes, context.sandbox);
  if (!context.network.empty()) {
    add_unique(summary.networks, context.network);
  } else if (context.sandbox == "off") { // nothing then blocks the network
    add_unique(summary.networks, "on");
  }
}

} // namespace

std::vector<const SessionSummary*> least_restrained_first(const std::vector<SessionSummary>& sessions) {
  std::vector<const SessionSummary*> sorted;
  for (auto session = sessions.rbegin(); session != sessions.rend(); ++session) {
    sorted.push_back(&*session);
  }
  std::ranges::stable_sort(sorted, std::greater{}, [](const auto* session) { return freedom_of(*session); });
  return sorted;
}

void SessionTally::add(const analysis::Reading& reading) {
  if (m_context != reading.context) {
    m_context = reading.context;
    m_session = &m_sessions[m_context->session];
    m_session->session.agent = m_context->agent;
    add_permissions(*m_context, *m_session);
  }
  auto& summary = *m_session;
  summary.session.first = std::min(summary.session.first, reading.moment.time);
  summary.session.last = std::max(summary.session.last, reading.moment.time);
  ++summary.calls;
  if (reading.kind == ToolKind::shell) {
    ++summary.commands;
    if (reading.outcome == Outcome::failed) {
      ++summary.failed;
    }
  }
  if (reading.assessment.flagged()) {
    ++summary.flagged;
  }
  // Most calls have the commit of the call before, which saves a search of the list.
  if (!reading.links.empty() &&
      (summary.commits.empty() || summary.commits.back() != reading.links.front().hash)) {
    add_unique(summary.commits, reading.links.front().hash);
  }
}

std::vector<SessionSummary> SessionTally::finish(store::Store& store) {
  const store::Snapshot snapshot{store.database()};
  auto tables = store.tables();
  std::vector<SessionSummary> sessions;
  for (auto& [id, summary] : m_sessions) {
    summary.session = tables.session(id).value_or(summary.session);
    summary.label = tables.unique_prefix(id);
    const auto prompts = tables.prompts(id);
    summary.prompts = count_distinct(prompts);
    summary.title = title_of(tables.saved_title(id));
    if (summary.title.empty()) {
      summary.title = title_among(prompts, tables.first_call_of(id));
    }
    if (!prompts.empty()) {
      summary.first_prompt = prompts.front().text;
    }
    summary.asks_nobody = std::ranges::any_of(summary.permission_modes, agents::asks_nobody);
    summary.unconfined = std::ranges::any_of(summary.sandboxes, agents::confines_nothing);
    summary.sandboxed = !std::ranges::all_of(summary.sandboxes, agents::confines_nothing);
    sessions.push_back(std::move(summary));
  }
  std::ranges::stable_sort(sessions, {}, [](const SessionSummary& summary) { return summary.session.first; });
  return sessions;
}

SessionList list_sessions(timeline::Question question, timeline::Timeline& timeline, IdleSessions idle) {
  auto& store = timeline.store();
  const auto limit = question.limit.value_or(npos);
  question.limit.reset();

  const bool only_live = std::exchange(question.running, false); // also those between two calls
  SessionList list;
  SessionTally tally;
  if (!asks_about_calls(question)) {
    // A session counts even if it made no call, unless its id is one that we made up.
    auto sessions = store.sessions(question.filter);
    std::erase_if(sessions, has_made_up_id);
    if (only_live) {
      std::erase_if(sessions, [](const Session& session) { return !is_live(session, now()); });
      question.filter.since =
          std::max(question.filter.since, sessions.empty() ? now() : sessions.front().first);
    }
    if (idle == IdleSessions::left_out) {
      list.idle = std::erase_if(
          sessions, [&](const Session& session) { return did_nothing(session, question.filter, store); });
    }
    list.cut = sessions.size() > limit;
    keep_last(sessions, limit);
    for (const auto& session : sessions) {
      tally.add_session(session.id);
    }
    if (list.cut && !sessions.empty()) { // older calls need not be read
      question.filter.since = std::max(question.filter.since, sessions.front().first);
    }
  }
  timeline.for_each_reading(question, timeline.select(question).moments,
                            [&](const analysis::Reading& reading) { tally.add(reading); });
  list.sessions = tally.finish(store);
  if (only_live) {
    std::erase_if(list.sessions, [](const SessionSummary& one) { return !is_live(one.session, now()); });
  }
  list.any_matched = !list.sessions.empty();
  keep_last(list.sessions, limit);
  return list;
}

std::string_view doubt_about(const Session& session) {
  if (session.has_gaps) {
    return "some input could not be read";
  }
  if (any_route_has(session.sources, &RouteTraits::successes_only)) {
    return "a plain log holds no failed or refused commands";
  }
  const bool from_agent_file = any_route_has(session.sources, &RouteTraits::from_agent_file);
  const bool from_hook = any_route_has(session.sources, &RouteTraits::from_hook);
  const auto stream_lacks = agents::facts_of(session.agent).stream_lacks;
  if (!from_agent_file && !from_hook && !stream_lacks.empty()) {
    return stream_lacks;
  }
  const bool last_turn_is_open = session.last_call > session.last_turn_end;
  const bool hooked_only_after_calls = from_hook && !session.hooked_before_calls;
  const bool agent_file_covers_the_end = from_agent_file && !last_turn_is_open;
  if (hooked_only_after_calls && session.last_call && !agent_file_covers_the_end) {
    return "a PostToolUse hook alone misses a last command that fails";
  }
  if (last_turn_is_open && !is_live(session, now())) {
    return "the last turn has no recorded end, so it was stopped or its recording broke off";
  }
  return "";
}

PartialSessions partial_sessions(std::span<const SessionSummary> sessions) {
  PartialSessions labels_by_reason;
  for (const auto& summary : sessions) {
    if (const auto reason = doubt_about(summary.session); !reason.empty()) {
      labels_by_reason[reason].push_back(summary.label);
    }
  }
  return labels_by_reason;
}

PartialSessions partial_sessions(const std::set<std::string>& ids, store::Store& store) {
  std::vector<SessionSummary> partial;
  for (const auto& id : ids) {
    const auto session = store.tables().session(id);
    if (session && !doubt_about(*session).empty()) {
      partial.push_back({.session = *session, .label = store.tables().unique_prefix(id)});
    }
  }
  return partial_sessions(partial);
}

} // namespace cmdwake::report
