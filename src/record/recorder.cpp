#include "cmdwake/record/recorder.hpp"

#include "cmdwake/record/placer.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"

#include <cstdio>

namespace cmdwake::record {

Recorder::Recorder(std::string store, const Config& config, Duration mirror_patience)
    : m_store(std::move(store)), m_scrubbed(redact::load_scrubbed(store::scrubbed_file(m_store))),
      m_redactor(config, m_scrubbed), m_mirror(config.mirror, m_store, mirror_patience), m_spool(m_store),
      m_mirrors(!config.mirror.empty()) {}

void Recorder::prepare(std::vector<Event>& events) const {
  std::vector<Event> gaps;
  for (auto& event : events) {
    if (!m_redactor.redact(event)) {
      gaps.push_back(
          {.key = fingerprint({"cut", event.session, event.run, event.call}),
           .time = event.time,
           .kind = EventKind::gap,
           .agent = event.agent,
           .session = event.session,
           .text = format("a command was longer than the limit of {} MiB, so its middle was left out",
                          redact::k_max_command >> 20U)});
    }
  }
  events.insert(events.end(), gaps.begin(), gaps.end());
}

Recorder::Transaction::Transaction(Recorder& recorder, Duration patience, const Deadline& draining)
    : m_recorder(recorder), m_writer(std::in_place, recorder.m_store, patience) {
  for (const auto& file : recorder.m_spool.files()) {
    if (draining.passed()) {
      break;
    }
    m_drained.push_back(file);
    for (auto& event : store::Spool::read(file)) {
      redact::scrub(event, recorder.m_scrubbed); // it may have been spooled before a scrub
      append_live(event);
    }
  }
}

void Recorder::Transaction::append_live(const Event& event) {
  auto moves = moves_before(event, *m_writer);
  m_recorder.prepare(moves);
  for (const auto& move : moves) {
    append_saved(move);
  }
  if (event.optional) {
    append_saved(event);
  } else {
    m_writer->append(event, event.route != Route::hook || event.copied);
  }
}

store::Writer::Result Recorder::Transaction::append_saved(Event event) {
  if (!m_recorder.m_mirrors) {
    return m_writer->append(std::move(event));
  }
  const auto result = m_writer->append(event);
  if (result == store::Writer::Result::stored) {
    m_unmirrored.push_back(std::move(event));
  }
  return result;
}

void Recorder::Transaction::commit(bool anchor) {
  const auto head = anchor && m_recorder.m_mirrors ? std::optional{m_writer->journal().head()} : std::nullopt;
  m_writer->commit();
  for (const auto& file : m_drained) {
    std::remove(file.c_str());
  }
  m_writer.reset(); // nobody should wait for the mirror

  auto& mirror = m_recorder.m_mirror;
  for (const auto& event : m_unmirrored) {
    mirror.send(event);
  }
  if (head) {
    mirror.send(*head);
  }
  if (const auto gap = mirror.take_gap()) {
    m_recorder.m_spool.add({&*gap, 1});
  }
}

std::size_t Recorder::drain(Duration patience) {
  try {
    // In short transactions, so that hooks get their turn, and only so many, since they may keep spooling.
    for (auto left = m_spool.files().size(); left > 0;) {
      Transaction{*this, patience, Deadline{patience + 50ms}}.commit();
      left = std::min(left - 1, m_spool.files().size());
    }
    return 0;
  } catch (const Error&) {
    return m_spool.count_events();
  }
}

} // namespace cmdwake::record
