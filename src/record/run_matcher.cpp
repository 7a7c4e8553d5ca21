#include "cmdwake/record/run_matcher.hpp"

#include "cmdwake/merge/runs.hpp"

namespace cmdwake::record {

namespace {

void move_to_run(Event& event, const std::string& run, Duration delay) {
  set_run(event, run);
  event.trail.clear(); // a digest of unmasked text, by which a guess at a secret could be checked
  if (event.estimated) {
    event.time += delay;
  }
}

} // namespace

std::string RunMatcher::unused_id(const std::string& session, std::size_t stored_runs,
                                  store::Journal& journal) const {
  for (auto number = stored_runs;; ++number) {
    auto id = saved_run_id(session, number);
    if (!m_claimed.contains(id) && !journal.find(key_in_run(id, 1))) {
      return id;
    }
  }
}

void RunMatcher::start(const Event& first, store::Writer& writer) {
  m_candidates = writer.tables().runs(first.session);
  m_delay = {};
  for (const auto& run : m_candidates) {
    m_delay += Duration{4 * run.length}; // not every line of a stream is an event
  }
  m_new_id = unused_id(first.session, m_candidates.size(), writer.journal());
  std::erase_if(m_candidates, [&](const Run& run) { return m_claimed.contains(run.id); });
  m_claimed.insert(m_new_id);
}

std::vector<Event> RunMatcher::add(Event event, store::Writer& writer) {
  std::vector<Event> ready;
  if (event.position == 1) {
    ready = finish(writer);
    start(event, writer);
  }
  if (m_candidates.empty()) {
    move_to_run(event, m_new_id, m_delay);
    ready.push_back(std::move(event));
  } else {
    m_held.push_back(std::move(event));
  }
  return ready;
}

std::vector<Event> RunMatcher::finish(store::Writer& writer) {
  auto events = std::exchange(m_held, {});
  if (events.empty()) {
    return events;
  }
  const merge::StoredEvent stored = [&](const Run& run, std::int64_t position) {
    return writer.journal().event_with_key(key_in_run(run.id, position));
  };
  const auto* match = merge::same_run(events, m_candidates, stored);
  merge::drop_calls_filed_elsewhere(events, m_candidates, match, stored);
  if (match != nullptr) {
    m_claimed.erase(m_new_id);
    m_claimed.insert(match->id);
  }
  for (auto& event : events) {
    if (match != nullptr) {
      move_to_run(event, match->id, 0ms);
    } else {
      move_to_run(event, m_new_id, m_delay);
    }
  }
  return events;
}

} // namespace cmdwake::record
