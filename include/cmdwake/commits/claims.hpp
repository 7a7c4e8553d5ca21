#pragma once

#include "cmdwake/commits/boundaries.hpp"

#include <span>

namespace cmdwake::commits {

// A file that a call wrote or deleted. Paths have forward slashes. With one at its end, the path is that of a
// folder in which the call changed files that are not known.
struct Write {
  Moment moment;
  std::string session;
  std::string path; // absolute if the folder is known
  std::string cwd;
  std::string branch;
  bool observed = false; // by a hook
  std::int64_t span =
      0; // for a file that was only seen to change while the call ran, that time in milliseconds
};

// Of the writes to one file, drops those of a long call during which a shorter one wrote it too. The long one
// most likely only saw that happen.
void drop_onlookers(std::vector<const Write*>& writes);

// If the write is to this file of a repository, the root of the work tree that it was in. Calls may come from
// any clone on any machine, so this goes by the path's text.
std::optional<std::string_view> work_tree_of(const Write& write, std::string_view file);

// The writes to one of a commit's files that no earlier commit took.
struct FileWrites {
  const git::Change* change;
  std::vector<const Write*> writes;
};

// Those of the writes that a commit holds. `files` has an entry for each file of the commit.
//
// In a team several people may write the same file in one day, each in a clone of their own. A commit comes
// from one work tree, so only the likeliest counts: the one in which most of its files were written, and of
// two such the one that wrote last.
std::vector<const Write*> writes_held_by(const Boundary& commit, std::span<const FileWrites> files);

} // namespace cmdwake::commits
