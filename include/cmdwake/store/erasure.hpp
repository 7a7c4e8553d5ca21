#pragma once

#include "cmdwake/model/event.hpp"

#include <map>

namespace cmdwake::store {

// What an erasure event says. It is the only licence for an event to differ from the chain's digests.
struct Erasure {
  std::string reason;
  std::vector<std::pair<Seq, Seq>> dropped;          // first and last of each range
  std::vector<std::pair<Seq, std::string>> replaced; // with a seal of each one's new digests

  // For a prune: of these sessions (see session_number), what happened earlier is not to come back.
  std::vector<std::int64_t> sessions;
  Time before;
  bool output_only = false;

  std::int64_t size() const;
  Event to_event() const;
  static Erasure from_event(const Event& event);
};

std::string seal_of(std::string_view digests);
std::int64_t session_number(std::string_view session);

} // namespace cmdwake::store
