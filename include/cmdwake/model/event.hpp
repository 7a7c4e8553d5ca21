#pragma once

#include "cmdwake/model/effects.hpp"
#include "cmdwake/model/names.hpp"
#include "cmdwake/model/route.hpp"
#include "cmdwake/util/text.hpp"
#include "cmdwake/util/time.hpp"

namespace cmdwake {

// An event's number in the journal, from 1.
using Seq = std::int64_t;

enum class EventKind {
  other,
  session_started,
  prompt,
  context,
  call_started,
  call_input,
  call_ended,
  interrupt,
  turn_ended,
  head_moved,
  gap,
  erasure,
  permission_asked,
  title
};
constexpr auto names_of(EventKind /*unused*/) {
  return names("other", "session_started", "prompt", "context", "call_started", "call_input", "call_ended",
               "interrupt", "turn_ended", "head_moved", "gap", "erasure", "permission_asked", "title");
}

// The kind of id that an event about a call carries. Only the agent's own ids are the same in all routes.
// Calls in the other lanes have to be paired by what they did (see merge/pairing.hpp).
enum class Lane {
  named,  // the agent's id for the call
  after,  // a result from a hook that gives no ids, or repeats them
  before, // a start from such a hook
  stream, // an item number that counts within one Run
  script, // a command that we found in a script which the agent wrote to call its tools
  listed, // a place in an agent's file that gives no ids
  second, // like `before`, in a second dialect of hooks that may report the same start at another time
};
constexpr auto names_of(Lane /*unused*/) {
  return names("named", "after", "before", "stream", "script", "listed", "second");
}

enum class ToolKind { other, shell, read, write, web, mcp };
constexpr auto names_of(ToolKind /*unused*/) {
  return names("other", "shell", "read", "write", "web", "mcp");
}

enum class Outcome { unknown, ok, failed, denied, interrupted };
constexpr auto names_of(Outcome /*unused*/) {
  return names("unknown", "ok", "failed", "denied", "interrupted");
}

// Who refused a call. `reviewer` is a model that decides in the person's place. `nobody` means that the call
// needed an approval, and no one was there to give it.
enum class Refuser { unknown, person, rule, hook, reviewer, nobody };
constexpr auto names_of(Refuser /*unused*/) {
  return names("unknown", "person", "rule", "hook", "reviewer", "nobody");
}

// The name of a `turn_ended` event with which the whole session ends.
inline constexpr std::string_view k_session_end = "SessionEnd";

// The name of an `other` event which says that all that was recorded under the made-up name in its `text`
// has now been recorded again under the session's own.
inline constexpr std::string_view k_session_named = "SessionNamed";
// The name of a `title` event whose title the person chose, and not a model.
inline constexpr std::string_view k_chosen_title = "chosen";

// The description of a command that the person ran from the agent's prompt. No prompt led to it.
inline constexpr std::string_view k_typed_by_user = "typed by the user";

// The arguments of a command for which the agent asked to leave the sandbox.
inline constexpr std::string_view k_sandbox_override = R"({"dangerouslyDisableSandbox":true})";

// A secret is replaced by a mask: "[redacted:RULE]".
inline constexpr std::string_view k_mask_start = "[redacted:";
// A part that is too long to keep is replaced by a cut: "[cmdwake: 5 bytes left out]".
inline constexpr std::string_view k_cut_start = "[cmdwake: ";
// In an output, an installer's reports from the part that was cut follow the cut, and then one of these.
inline constexpr std::string_view k_end_of_kept_lines =
    "[cmdwake: the lines above are from the part that was left out]";
inline constexpr std::string_view k_end_of_some_kept_lines =
    "[cmdwake: the lines above are from the part that was left out, which had more like them]";

// For a stream that does not name its session.
inline std::string made_up_session(std::string_view hash) {
  return std::string{"run-"}.append(hash.substr(0, 12));
}
inline bool is_made_up_session(std::string_view session) {
  return session.starts_with("run-");
}

// A member of an event's body that a later release wrote, and that this one only passes on.
struct UnknownField {
  std::string name;
  std::string json;
};

// One agent-neutral fact: a row of the journal. Empty means not known. docs/store.md lists the fields
// that each kind uses.
struct Event {
  std::string key; // unique, and the same each time the same fact is read
  Time time;
  EventKind kind = EventKind::other;

  std::string repeats;    // the key that it came with, if a different event had taken that key
  bool estimated = false; // the time is a guess
  std::string host;
  std::string agent;
  Route route = Route::hook;
  std::string session;
  std::string subagent;
  std::string turn;
  std::string name; // the agent's own name for an event that is not about a call
  std::string text; // a prompt, a title, typed input, a gap's reason or a reflog message

  std::string call; // the call's id
  Lane lane = Lane::named;
  std::string run;                      // the id of its Run, for an event of a stream
  std::optional<std::int64_t> position; // in the run, from 1
  std::string trail;                    // a hash of the run's events so far, which only release 1 stored
  // Before masking and cutting. It tells runs of the same commands apart.
  std::optional<std::int64_t> output_size;
  std::string tool;
  ToolKind tool_kind = ToolKind::other;
  std::string command;
  Strings targets;
  std::string arguments;
  std::string description;
  bool opaque = false; // the command is not known for sure, or not in full

  Outcome outcome = Outcome::unknown;
  bool presumed = false; // the outcome holds only if nothing else reports how the call ended
  std::optional<std::int64_t> exit_code;
  std::optional<std::int64_t> duration_ms;
  bool background = false;
  std::optional<bool> asked; // the person was asked for permission
  Refuser refused_by = Refuser::unknown;

  FileChanges changes;
  std::string lines;  // hashes of those that it added to files (see model/line_hashes.hpp)
  Strings scripts;    // that the session wrote and the command runs (see shell/scripts.hpp)
  Strings lookalikes; // that are new in the files from which it installs (see record/lookalikes.hpp)

  std::string cwd;
  std::string permission_mode;
  std::string sandbox;
  std::string network;

  std::string repo;
  bool elsewhere = false; // `repo` is a clone of the work tree in which this happened
  std::string branch;
  std::string head;
  std::optional<std::int64_t> reflog_size; // present when we looked at the repository as it happened

  std::string previous_head;
  std::string author;
  std::optional<std::int64_t> moved_at;   // by the reflog's clock
  std::optional<std::int64_t> not_before; // when HEAD was last seen unmoved

  std::string output; // stored beside the body, so that it can be erased alone

  // What a later release wrote. With an `unknown_kind`, `kind` is `other`.
  std::string unknown_kind;
  std::vector<UnknownField> unknown_fields;

  // Not stored: how to treat the event on its way to the journal.
  std::string former_key; // the key that release 1 gave it, if that was another
  std::string origin;     // for a line of a mirror, the store that sent it
  bool optional = false;  // worth storing only if it tells something new
  bool copied = false;    // from a mirror or an export, so already complete
  bool happening = false; // on this machine and at this moment, so that the files are as it finds them
  std::vector<Writing> writings;

  std::string_view kind_name() const {
    if (!unknown_kind.empty()) {
      return unknown_kind;
    }
    return name_of(kind);
  }

  void set_kind(std::string_view stored_name) {
    const auto known = from_name<EventKind>(stored_name);
    kind = known.value_or(EventKind::other);
    if (!known) {
      unknown_kind = stored_name;
    }
  }

  bool has_written_text() const { return !lines.empty() || !scripts.empty() || !lookalikes.empty(); }

  bool ends_session() const { return kind == EventKind::turn_ended && name == k_session_end; }

  // Whether it has a call's id. Most requests for permission have none, and only say what the call would do.
  bool is_about_a_call() const {
    if (kind == EventKind::permission_asked) {
      return !call.empty();
    }
    return kind == EventKind::call_started || kind == EventKind::call_input || kind == EventKind::call_ended;
  }
};

// Calls `visit(name, field)` for each field of the body: the one list behind writing, reading and masking.
template <typename EventType, typename Visitor>
void for_each_body_field(EventType& event, Visitor&& visit) {
  visit("repeats", event.repeats);
  visit("estimated", event.estimated);
  visit("host", event.host);
  visit("agent", event.agent);
  visit("route", event.route);
  visit("session", event.session);
  visit("subagent", event.subagent);
  visit("turn", event.turn);
  visit("name", event.name);
  visit("text", event.text);
  visit("call", event.call);
  visit("lane", event.lane);
  visit("run", event.run);
  visit("position", event.position);
  visit("trail", event.trail);
  visit("output_size", event.output_size);
  visit("tool", event.tool);
  visit("tool_kind", event.tool_kind);
  visit("command", event.command);
  visit("targets", event.targets);
  visit("arguments", event.arguments);
  visit("description", event.description);
  visit("opaque", event.opaque);
  visit("outcome", event.outcome);
  visit("presumed", event.presumed);
  visit("exit_code", event.exit_code);
  visit("duration_ms", event.duration_ms);
  visit("background", event.background);
  visit("asked", event.asked);
  visit("refused_by", event.refused_by);
  visit("added", event.changes.added);
  visit("changed", event.changes.changed);
  visit("deleted", event.changes.deleted);
  visit("changed_count", event.changes.count);
  visit("changed_evidence", event.changes.evidence);
  visit("lines", event.lines);
  visit("scripts", event.scripts);
  visit("lookalikes", event.lookalikes);
  visit("cwd", event.cwd);
  visit("permission_mode", event.permission_mode);
  visit("sandbox", event.sandbox);
  visit("network", event.network);
  visit("repo", event.repo);
  visit("elsewhere", event.elsewhere);
  visit("branch", event.branch);
  visit("head", event.head);
  visit("reflog_size", event.reflog_size);
  visit("previous_head", event.previous_head);
  visit("author", event.author);
  visit("moved_at", event.moved_at);
  visit("not_before", event.not_before);
}

// Calls `visit(text)` for every string of the body.
template <typename Visitor>
void for_each_body_text(Event& event, Visitor&& visit) {
  for_each_body_field(event, [&]<typename Field>(std::string_view /*name*/, Field& field) {
    if constexpr (std::is_same_v<Field, std::string>) {
      visit(field);
    } else if constexpr (std::is_same_v<Field, Strings>) {
      std::for_each(field.begin(), field.end(), visit);
    }
  });
  for (auto& field : event.unknown_fields) {
    visit(field.json);
  }
}

} // namespace cmdwake
