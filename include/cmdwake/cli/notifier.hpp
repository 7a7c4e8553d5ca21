#pragma once

#include "cmdwake/config/config.hpp"
#include "cmdwake/model/event.hpp"
#include "cmdwake/store/hook_notes.hpp"

#include <map>

namespace cmdwake::cli {

// Tells the person of a turn's high findings: by the reply to the hook that ends the turn, or on stderr when
// a piped stream ends.
//
// Not each turn ends with a hook whose reply is shown, so a note says from when on a session's findings are
// still untold. Without the note, that is from its last prompt on.
class Notifier {
public:
  // Unless it is asked for, it only ends a stream on a terminal.
  Notifier(const Config& config, const std::string& store, bool is_asked_for)
      : m_config(config), m_store(store), m_notes(store), m_is_asked_for(is_asked_for) {}

  bool is_asked_for() const { return m_is_asked_for; }
  void hear(const Event& event);
  // To be called once the events are stored. Its own failure leaves the findings to the next turn.
  void finish(const Deadline& deadline) noexcept;
  bool gave_reply() const { return m_gave_reply; }

private:
  void reply_to(const Event& end, const Deadline& deadline);
  // The lines; none for a quiet turn, or if another hook of the same turn tells of it by that channel.
  Strings notice_for(const std::string& session, Time since, std::string_view channel,
                     const Deadline& deadline);

  const Config& m_config;
  std::string m_store;
  store::HookNotes m_notes;
  bool m_is_asked_for;
  std::optional<Event> m_turn_end;
  std::map<std::string, Time> m_streams; // by session, the time of its first event
  bool m_gave_reply = false;
};

} // namespace cmdwake::cli
