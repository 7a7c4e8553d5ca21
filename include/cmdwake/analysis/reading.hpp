#pragma once

#include "cmdwake/commits/attribution.hpp"
#include "cmdwake/rules/assess.hpp"

namespace cmdwake::analysis {

// What a run of one session's calls have in common.
struct Context {
  std::string session;
  std::string agent;
  std::string repo;
  std::string project; // the folder that it was working in
  Workplace place;     // whose commits they lead to; it has no `repo` if there is none
  std::string permission_mode;
  std::string sandbox;
  std::string network;
  // The numbers of the events that hold these; 0 if there is no prompt.
  Seq prompt = 0;
  Seq first_report = 0; // of that prompt
  Seq task = 0;
  std::int64_t task_hash = 0; // of its text

  // The root of the work tree as its calls spell it, or else the project's folder.
  std::string root() const;
  // Where a path of the call's clone is in ours; empty if it is outside that clone.
  std::string in_our_clone(const std::string& path) const;
};

// What is known of a call without its row in the store. It is all that a review needs of most calls.
struct Reading {
  Moment moment;
  const Context* context = nullptr;
  ToolKind kind = ToolKind::other;
  Outcome outcome = Outcome::unknown;
  bool time_estimated = false;
  bool understood = true;
  bool commits = false;
  rules::Assessment assessment;
  std::vector<commits::Link> links; // the commits that it made, or else the one that it led to
};

// For one of the paths that the assessment says the call wrote.
commits::Write write_by(const Call& call, const std::string& path, const rules::Assessment& assessment);

// As the cache holds them: with a hash of the context, and no links.
std::string packed(const Reading& reading, std::int64_t context);
// Returns that hash, or nothing if a finding's rule is not known.
std::optional<std::int64_t> unpack_reading(std::string_view bytes, const rules::Assessor& assessor,
                                           Reading& reading);

} // namespace cmdwake::analysis

namespace cmdwake {

void with_fields(Is<analysis::Context> auto& c, auto& use) {
  use(c.session, c.agent, c.repo, c.project, c.place, c.permission_mode, c.sandbox, c.network, c.prompt,
      c.first_report, c.task, c.task_hash);
}

} // namespace cmdwake
