#pragma once

#include "cmdwake/git/repository.hpp"

#include <span>

namespace cmdwake::commits {

// Whether one commit holds the changes of another. git does not record that, so these go by what a rebase, a
// cherry-pick and a squash leave as it was. Neither commit may be an ancestor of the other.

// A commit with its files. One that the repository lacks has only a hash, times and a subject.
struct FullCommit : git::CommitDetails {
  git::Changes changes;
  bool missing = false;
};

// Whether they are one commit before and after an amend, a rebase or a cherry-pick.
bool is_same_commit(const FullCommit& one, const FullCommit& other);
// Whether the message of `whole` names `part`, as a squash's does.
bool lists(const FullCommit& whole, const FullCommit& part);
bool shares_a_file(const FullCommit& one, const FullCommit& other);
// Whether `part` left a file exactly as `whole` does.
bool shares_content(const FullCommit& whole, const FullCommit& part);

// Those of the candidates that were squashed into `whole`, by its message or by its content.
std::vector<const FullCommit*> parts_of(const FullCommit& whole, std::span<const FullCommit> candidates);
// The runs of candidates, each newest first, that together change exactly the files of `whole`.
std::vector<std::vector<const FullCommit*>> runs_with_files_of(const FullCommit& whole,
                                                               std::span<const FullCommit> candidates);

} // namespace cmdwake::commits
