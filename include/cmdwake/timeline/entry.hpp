#pragma once

#include "cmdwake/commits/attribution.hpp"
#include "cmdwake/model/call.hpp"
#include "cmdwake/model/commit.hpp"
#include "cmdwake/model/occurrence.hpp"
#include "cmdwake/rules/assess.hpp"

namespace cmdwake::timeline {

// A call with all that is worked out about it.
struct Entry {
  Call call;
  std::string prompt;
  Seq prompt_id = 0;
  std::string task; // the nearest prompt that says what to do: `prompt`, unless that is a reply such as "yes"
  std::optional<bool> running;
  std::string network;              // "on" or "off", where the agent says
  std::string project;              // the folder that it was working in
  std::string root;                 // of its work tree, as the call spells it
  Workplace place;                  // whose commits it leads to
  std::vector<commits::Link> links; // the commits that it made, or else the one that it led to
  std::string commit;               // the first of those
  std::optional<CommitEvidence> commit_evidence;
  bool commit_estimated = false;
  rules::Assessment assessment;
  bool neighbour = false; // shown only for being next to a match

  std::string action() const { return action_of(call, root); }
  std::string title() const; // of its task
};

// With its long texts cut.
Occurrence occurrence_of(const Entry& entry);
std::string shortened(std::string_view text);

// Receives a timeline in order.
class Listener {
public:
  virtual ~Listener() = default;
  virtual void on_call(const Entry& entry) = 0;
  // An `opening` commit is the one before the next call, rather than the one after an earlier call.
  virtual void on_commit(const Commit& /*commit*/, bool /*opening*/) {}
  virtual void on_gap(const Gap& /*gap*/) {}
};

} // namespace cmdwake::timeline
