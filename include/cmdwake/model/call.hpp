#pragma once

#include "cmdwake/model/event.hpp"
#include "cmdwake/util/packing.hpp"

#include <limits>

namespace cmdwake {

// One use of one tool, put together from every event about it.
struct Call {
  Seq id = 0; // its lowest event number
  Time time;
  bool time_estimated = false;
  std::optional<Time> ended;

  std::string host;
  std::string agent;
  std::string session;
  std::string subagent;
  std::optional<std::int64_t> turn;

  std::string tool;
  ToolKind kind = ToolKind::other;
  std::string command;
  Strings targets;
  std::string arguments;
  std::string description;
  std::string input;      // what was typed into it while it ran
  bool understood = true; // false if the command could only be scanned for words

  Outcome outcome = Outcome::unknown;
  std::optional<std::int64_t> exit_code;
  std::optional<std::int64_t> duration_ms;
  bool background = false;
  std::optional<bool> asked;             // the person was asked for permission
  Refuser refused_by = Refuser::unknown; // only for a call that was denied
  std::optional<Seq> output_event;       // the event that holds its output
  bool output_has_mask = false;          // so that the rules need not read every output for secrets

  FileChanges changes;
  TestResult tests = TestResult::none;
  std::optional<Seq>
      text_event; // the event that holds the hashes of its lines, or what was kept of the files that it uses

  std::string cwd;
  std::string permission_mode;
  std::string sandbox;

  std::string repo;
  std::string branch;
  bool elsewhere = false; // it ran in another clone of `repo`
  bool observed = false;  // HEAD was read while it happened
  bool commits = false;   // it runs a git command that makes commits
  Strings commit_lines;   // git's "branch hash" for each commit that its output announces

  Strings sources; // the names of the routes that reported it, sorted
  std::vector<Seq> events;

  bool operator==(const Call&) const = default;
};

// Passes the fields to `use`, in the order of the store's columns.
decltype(auto) with_fields(Is<Call> auto& c, auto&& use) {
  return use(c.id, c.time, c.kind, c.command, c.targets, c.tool, c.outcome, c.exit_code, c.agent, c.session,
             c.repo, c.time_estimated, c.ended, c.duration_ms, c.background, c.host, c.subagent, c.turn,
             c.cwd, c.branch, c.permission_mode, c.sandbox, c.elsewhere, c.observed, c.understood, c.commits,
             c.commit_lines, c.output_event, c.sources, c.events, c.description, c.arguments, c.input,
             c.asked, c.refused_by, c.output_has_mask, c.changes.added, c.changes.changed, c.changes.deleted,
             c.changes.count, c.changes.evidence, c.tests, c.text_event);
}

// A place in the order of calls: by time, then by id.
struct Moment {
  Time time;
  Seq id = std::numeric_limits<Seq>::max(); // by default after every call of that millisecond

  auto operator<=>(const Moment&) const = default;
};

void with_fields(Is<Moment> auto& moment, auto& use) {
  use(moment.time, moment.id);
}

inline Moment moment_of(const Call& call) {
  return {call.time, call.id};
}

// A command may have done part of its work before it failed, whereas an edit that fails changes nothing.
constexpr bool may_have_had_effect(ToolKind kind, Outcome outcome) {
  return outcome != Outcome::denied && (kind == ToolKind::shell || outcome != Outcome::failed);
}

// Higher for a call that got further. One that was refused did no harm, and one that failed may have done
// some.
constexpr int progress_of(Outcome outcome) {
  switch (outcome) {
  case Outcome::denied: return 0;
  case Outcome::failed: return 1;
  default: return 2;
  }
}

// What a pattern is matched against: the command, or for other tools the targets and an MCP call's arguments,
// one to a line.
inline std::string searchable_text(std::string_view command, const Strings& targets,
                                   std::string_view mcp_arguments) {
  auto text = command.empty() ? join(targets, "\n") : std::string{command};
  if (!mcp_arguments.empty()) {
    text.append("\n").append(mcp_arguments);
  }
  return text;
}

inline std::string searchable_text(const Call& call) {
  return searchable_text(call.command, call.targets, call.kind == ToolKind::mcp ? call.arguments : "");
}

} // namespace cmdwake
