#pragma once

#include "cmdwake/config/config.hpp"
#include "cmdwake/record/mirror.hpp"
#include "cmdwake/redact/redactor.hpp"
#include "cmdwake/store/spool.hpp"
#include "cmdwake/store/writer.hpp"

namespace cmdwake::record {

// The one way into the journal: mask, mirror, take what waits in the spool, append.
class Recorder {
public:
  Recorder(std::string store, const Config& config, Duration mirror_patience);

  // Masks and cuts the events, adding a gap for each command that was over the limit.
  void prepare(std::vector<Event>& events) const;

  // One transaction. Spooled events join the journal first, for as long as `draining` allows.
  class Transaction {
  public:
    Transaction(Recorder& recorder, Duration patience, const Deadline& draining = Deadline{24h});

    // For an event that has just happened, and has been mirrored unless it is optional.
    void append_live(const Event& event);
    // For one from a file. It is mirrored if it turns out to be new.
    store::Writer::Result append_saved(Event event);
    // With `anchor`, the chain's head follows to the mirror.
    void commit(bool anchor = false);

    store::Writer& writer() { return *m_writer; }

  private:
    Recorder& m_recorder;
    std::optional<store::Writer> m_writer;
    Strings m_drained;
    std::vector<Event> m_unmirrored;
  };

  // Moves the spool into the journal if the lock is free. Returns how many events still wait.
  std::size_t drain(Duration patience);

  const std::string& store() const { return m_store; }
  Mirror& mirror() { return m_mirror; }
  const store::Spool& spool() const { return m_spool; }

private:
  std::string m_store;
  std::vector<redact::Scrubbed> m_scrubbed;
  redact::Redactor m_redactor;
  Mirror m_mirror;
  store::Spool m_spool;
  bool m_mirrors;
};

} // namespace cmdwake::record
