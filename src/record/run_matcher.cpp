#include "cmdwake/record/run_matcher.hpp"

namespace cmdwake::record {

void RunMatcher::start(const Event& first, store::Writer& writer) {
  writer.flush();
  m_candidates = writer.tables().runs(first.session);
  m_delay = {};
  for (const auto& run : m_candidates) {
    m_delay += Duration{4 * run.length}; // not every line of a stream is an event
  }
  // The same on every machine, so that pooled logs agree. An unsettled run of this file is not stored yet.
  for (auto number = m_candidates.size(); m_new_id.empty() || m_claimed.contains(m_new_id) ||
                                          std::ranges::count(m_candidates, m_new_id, &Run::id) != 0;
       ++number) {
    m_new_id = fingerprint({first.session, std::to_string(number)}).substr(0, 16);
  }
  std::erase_if(m_candidates, [&](const Run& run) { return m_claimed.contains(run.id); });
}

void RunMatcher::settle(const Run* stored) {
  m_id = stored != nullptr ? stored->id : m_new_id;
  m_delay = stored != nullptr ? 0ms : m_delay;
  m_claimed.insert(m_id);
}

std::vector<Event> RunMatcher::add(Event event, store::Writer& writer) {
  std::vector<Event> ready;
  if (event.run.empty() || event.copied) {
    ready.push_back(std::move(event));
    return ready;
  }
  const auto position = event.position.value_or(0);
  if (position == 1) {
    ready = finish();
    start(event, writer);
  }
  if (m_id.empty()) {
    std::erase_if(m_candidates, [&](const Run& run) {
      if (run.length < position) {
        m_start = run;
        return true;
      }
      return writer.journal().event_with_key(key_in_run(run.id, position)).value_or(Event{}).trail !=
             event.trail;
    });
    if (m_candidates.empty()) {
      settle(m_start ? &*m_start : nullptr);
    }
  }
  m_held.push_back(std::move(event));
  release(ready);
  return ready;
}

void RunMatcher::release(std::vector<Event>& ready) {
  for (auto& event : m_id.empty() ? std::vector<Event>{} : std::exchange(m_held, {})) {
    set_run(event, m_id);
    event.time += event.estimated ? m_delay : 0ms;
    ready.push_back(std::move(event));
  }
}

std::vector<Event> RunMatcher::finish() {
  if (m_id.empty() && !m_candidates.empty()) {
    settle(&*std::ranges::min_element(m_candidates, {}, &Run::length));
  }
  std::vector<Event> ready;
  release(ready);
  m_candidates.clear();
  m_start.reset();
  m_new_id.clear();
  m_id.clear();
  return ready;
}

} // namespace cmdwake::record
