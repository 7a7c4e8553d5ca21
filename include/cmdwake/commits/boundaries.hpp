#pragma once

#include "cmdwake/git/repository.hpp"
#include "cmdwake/model/call.hpp"
#include "cmdwake/model/commit.hpp"

#include <functional>

namespace cmdwake::commits {

// The call that made a commit.
struct Maker {
  Seq call = 0;
  std::string session;
  std::string branch;
  CommitEvidence evidence = CommitEvidence::time;
};

// A commit's place among the calls of a repository: only those up to `position` can have led to it.
struct Boundary {
  // How we know of it.
  enum class Source {
    work_tree, // the reflog or a hook says that it was made in this work tree
    log,       // the repository has it, but anyone may have made it
    output,    // a call printed it, but the repository does not have it; `move.to` is abbreviated
  };

  Moment position;
  HeadMove move;
  Source source = Source::work_tree;
  std::optional<Maker> maker;
  bool ours = false; // other people's commits are ruled out

  bool made_here() const { return source == Source::work_tree; }
  // Nothing where only a clock points to a call, and the commit may be anyone's.
  std::optional<Seq> made_by() const;
};

// What is known about a work tree's commits over some span of time, from best to worst.
struct Accounts {
  std::vector<HeadMove> moves; // from the reflog alone, then those that hooks saw; each in order
  std::vector<Call> committing_calls;
  git::Commits log; // where no reflog tells; oldest first
  bool repository_exists = true;

  // Looks up hashes that nothing else explains.
  std::function<git::Commits(const Strings&)> details_of = [](const Strings& /*hashes*/) {
    return git::Commits{};
  };
  std::function<std::string(const Call&)> output_of = [](const Call& /*call*/) { return std::string{}; };
  // Whether a reflog lists every commit that was made here at that time.
  std::function<bool(Time)> reflog_covers = [](Time /*time*/) { return true; };
};

// Sorted by position.
std::vector<Boundary> place_boundaries(const Accounts& accounts);

// Whether a subject is of the kind that a server gives to a pull request when it squashes it.
bool names_pull_request(std::string_view subject);

} // namespace cmdwake::commits

namespace cmdwake {

void with_fields(Is<commits::Maker> auto& maker, auto& use) {
  use(maker.call, maker.session, maker.branch, maker.evidence);
}
void with_fields(Is<commits::Boundary> auto& boundary, auto& use) {
  use(boundary.position, boundary.move, boundary.source, boundary.maker, boundary.ours);
}

} // namespace cmdwake
