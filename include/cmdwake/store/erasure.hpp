#pragma once

#include "cmdwake/model/event.hpp"

#include <limits>

namespace cmdwake::store {

// A summary of an erasure, to show to the user.
struct ErasureNote {
  Seq seq = 0;      // of its first event; a large erasure takes several
  Seq last_seq = 0; // of its last
  Time time;
  std::string reason;
  std::int64_t events = 0; // how many it changed
  Seq first_changed = std::numeric_limits<Seq>::max();
  Seq last_changed = 0;
};

// Adds a note to a list in the journal's order, or to the list's last note if it is part of the same erasure.
void add_note(std::vector<ErasureNote>& notes, const ErasureNote& next);

// The contents of an erasure event. `verify` lets an event differ from the hashes that the chain was made
// with only if one of these lists it.
struct Erasure {
  std::string reason;
  std::vector<std::pair<Seq, Seq>> dropped;          // first and last of each range
  std::vector<std::pair<Seq, std::string>> replaced; // each event with its seal

  // For a prune: an import must not bring back what these sessions (see session_number) did before this time.
  std::vector<std::int64_t> sessions;
  std::vector<std::int64_t> marks; // nor the events with these marks, in whatever session (see marks_of)
  Time before;
  bool output_only = false;

  bool changed(Seq seq) const;
  ErasureNote note(Seq seq, Time time) const;
  Event to_event() const;
  static Erasure from_event(const Event& event);
};

// A seal is a hash of what an erasure left of an event, by which `verify` notices any further change.
// `digests` are those of JournalRow.
std::string seal_of(std::string_view digests);
// A hash of a session's id, which is all that a prune keeps of it.
std::int64_t session_number(std::string_view session);

// A fork copies its parent's history under another id, and a stream that is killed never learns its own. So a
// prune also keeps marks by which it knows a call or a prompt in any session: hashes of ids, or of a time and
// a length. None is made of a text, since that would confirm a guess at it.
//
// Routes differ a little in the time of a prompt. An event is known if one of its marks was kept at a `shift`
// of -1, 0 or 1.
std::vector<std::int64_t> marks_of(const Event& event, int shift = 0);

} // namespace cmdwake::store
