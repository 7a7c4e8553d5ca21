#pragma once

#include "cmdwake/config/config.hpp"
#include "cmdwake/record/effects.hpp"
#include "cmdwake/record/mirror.hpp"
#include "cmdwake/record/secret_outputs.hpp"
#include "cmdwake/redact/redactor.hpp"
#include "cmdwake/store/spool.hpp"
#include "cmdwake/store/writer.hpp"

#include <span>

namespace cmdwake::record {

// The one way into the journal: mask, mirror, take what waits in the spool, append.
class Recorder {
public:
  Recorder(std::string store, const Config& config, Duration mirror_patience);

  // Adds what the calls did to files. Then masks and cuts the events, adding a gap for each call that this
  // makes hard to read.
  void prepare(std::vector<Event>& events);
  bool holds_a_secret(std::string_view text) const;
  // Learns of secrets that were scrubbed since it was made. Throws if their list cannot be read.
  void reload_scrubbed();

  // One transaction. A short backlog in the spool joins the journal first, for as long as `draining` allows.
  class Transaction {
  public:
    Transaction(Recorder& recorder, Duration patience, const Deadline& draining = Deadline{24h});

    // For an event that has just happened, and has been mirrored unless it is optional.
    void append_live(Event event);
    // For one from a file. It is mirrored if it turns out to be new.
    store::Writer::Result append_saved(Event event);
    // Takes files from the start of the list until the deadline, and returns how many.
    std::size_t append_spooled(std::span<const std::string> files, const Deadline& deadline);
    // With `anchor`, the chain's head follows to the mirror.
    void commit(bool anchor = false);

    store::Writer& writer() { return *m_writer; }

  private:
    void mask_newly_scrubbed(Event& event) const;

    Recorder& m_recorder;
    std::optional<store::Writer> m_writer;
    std::vector<redact::Scrubbed> m_scrubbed; // as of now: a scrub needs the lock that this holds
    Strings m_drained;
    std::vector<Event> m_unmirrored;
  };

  // Moves the spool into the journal, in short transactions so that hooks get their turn. It stops at the
  // deadline, and throws if the store cannot be written.
  void drain(Duration patience, const Deadline& deadline = Deadline{24h},
             const Progress& progress = no_progress);

  const std::string& store() const { return m_store; }
  Mirror& mirror() { return m_mirror; }
  const store::Spool& spool() const { return m_spool; }

private:
  std::string m_store;
  redact::Redactor m_redactor;
  SecretOutputs m_secret_outputs;
  Effects m_effects;
  Mirror m_mirror;
  store::Spool m_spool;
  bool m_mirrors;
  bool m_mirror_is_managed;
};

} // namespace cmdwake::record
