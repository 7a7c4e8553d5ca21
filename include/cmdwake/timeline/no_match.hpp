#pragma once

#include "cmdwake/store/store.hpp"

namespace cmdwake::timeline {

// Tells a question that matched nothing from a record that holds nothing.

struct Question;
class Timeline;

struct NoMatch {
  enum class Cause {
    all_pruned,       // every call is from before `time`, and was pruned
    nothing_recorded, // the store holds no call
    unknown_session,
    unknown_branch, // `names` has those that there are
    unknown_host,   // likewise
    since_too_late, // the newest call is from `time`
    other,
  };
  Cause cause = Cause::other;
  Time time;
  Strings names;
};

// The likeliest reason why the question selected no call.
NoMatch explain_no_match(const Question& question, store::Store& store);

// What a question that matched nothing did search, and where else its text is.
struct Elsewhere {
  std::uint64_t searched = 0;    // the calls that pass its other filters
  std::uint64_t other_tools = 0; // the calls that match, but are no shell commands
  std::uint64_t unwatched = 0;   // for a file: the commands that may have changed it without our knowing

  // The calls that hold the text in a part that was not searched.
  std::uint64_t commands = 0;
  std::uint64_t outputs = 0;
  std::uint64_t prompts = 0;
  bool only_newest = false; // to answer quickly, those three count only among the newest calls
};

Elsewhere look_elsewhere(const Question& question, Timeline& timeline);

// Whether an agent was at work in the filter's time, session and repository, even if it made no call.
bool was_recorded(const store::CallFilter& filter, store::Store& store);

} // namespace cmdwake::timeline
