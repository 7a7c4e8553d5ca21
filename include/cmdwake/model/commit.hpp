#pragma once

#include "cmdwake/model/event.hpp"
#include "cmdwake/util/packing.hpp"

namespace cmdwake {

// Whether a reflog message means that a commit was made here, rather than fetched or replayed by a rebase.
inline bool tells_of_commit(std::string_view message) {
  if (starts_with_any(message, {"commit", "cherry-pick", "revert", "am:"})) {
    return !message.ends_with(": fast-forward");
  }
  const bool merges = starts_with_any(message, {"merge", "pull"}) && contains(message, ": Merge made by");
  const bool resolves_conflict = before(message, ": ").ends_with("(continue)");
  return merges || resolves_conflict;
}

// Whether a reflog message is not one of git's own, so that only the commit can tell if it was made here.
// jj, for one, writes "export from jj" for every move.
inline bool is_from_other_tool(std::string_view message) {
  return !starts_with_any(message,
                          {"commit", "cherry-pick", "revert", "am", "merge", "pull", "rebase", "reset",
                           "checkout", "clone", "Branch", "branch", "initial pull", "fetch"});
}

// What ties a call to a commit, from best to worst. docs/commits.md explains each.
enum class CommitEvidence { head, output, message, files, time };

constexpr auto names_of(CommitEvidence /*unused*/) {
  return names("head", "output", "message", "files", "time");
}

constexpr bool is_estimate(CommitEvidence evidence) {
  return evidence >= CommitEvidence::message;
}

// One move of a work tree's HEAD, from a line of its reflog.
struct HeadMove {
  std::string from; // empty before the first commit
  std::string to;
  Time time; // whole seconds, by a clock that the committer controls
  std::string author;
  std::string message; // "commit: Fix the mailer"; empty if the work tree keeps no reflog

  // When a hook saw the move, it happened between these two instants by our own clock.
  std::optional<Time> not_before;
  std::optional<Time> noticed;

  bool makes_commit() const { return tells_of_commit(message); }

  std::string_view subject() const { return after(message, ": "); }

  // Our best estimate of when HEAD moved: the reflog's time, clamped to the span in which the hooks saw it.
  Time position() const {
    Time estimate = time;
    if (noticed) {
      estimate = std::min(estimate, *noticed - 1ms);
    }
    return std::max(estimate, not_before.value_or(k_earliest));
  }
};

void with_fields(Is<HeadMove> auto& move, auto& use) {
  use(move.from, move.to, move.time, move.author, move.message, move.not_before, move.noticed);
}

// A work tree's HEAD and the size of its reflog, as they were read at one time.
struct HeadObservation {
  Time time;
  std::string head;
  std::uint64_t reflog_size = 0;

  // Whether this was observed after the other. Order of arrival does not say, since events may wait in the
  // spool. Nor does the clock alone: one time far in the future would make every later one seem old.
  bool follows(const HeadObservation& other) const {
    const bool clock_went_back = other.time - time > 1min && head == other.head;
    return time >= other.time || reflog_size > other.reflog_size || clock_went_back;
  }
};

// Where calls ran, as far as commits are concerned.
struct Workplace {
  std::string repo;
  std::string host;       // empty if not known
  bool elsewhere = false; // in another clone of `repo`
  bool removed = false;   // in a work tree inside `repo` that was gone when its log was read

  auto operator<=>(const Workplace&) const = default; // NOLINT(readability-implicit-bool-conversion)
};

void with_fields(Is<Workplace> auto& place, auto& use) {
  use(place.repo, place.host, place.elsewhere, place.removed);
}

struct Commit {
  std::string hash;
  Time time;
  std::string repo;
  std::string subject;
  std::string author;
  std::optional<Seq> made_by;
  std::optional<bool> reachable; // unknown when the repository is gone
  std::optional<std::size_t> files_changed;
  bool missing = false;     // only a call's output tells of it: the repository does not have it
  std::string rewritten_as; // the commit that has its changes now, if it is not reachable itself
};

// Something that should have been recorded and was not.
struct Gap {
  Time time;
  std::string reason;
  std::string session;
};

} // namespace cmdwake
