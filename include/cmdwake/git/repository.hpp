#pragma once

#include "cmdwake/git/reflog.hpp"
#include "cmdwake/model/effects.hpp"

#include <map>
#include <vector>

namespace cmdwake::git {

struct CommitDetails {
  std::string hash;
  Time time;
  Time authored; // survives a rebase and an amend
  std::string author;
  std::string subject;
  Strings parents;
  Strings listed_subjects; // the lines of its message that may name the commits squashed into it
  bool reachable = true;   // unless a Catalog knows that no branch, tag or HEAD leads to it
};

using Commits = std::vector<CommitDetails>;

// What a commit did to one file.
struct Change {
  std::string path; // relative to the root
  ChangeKind kind = ChangeKind::changed;
  std::string earlier_content;
  std::string content; // the hash of what the file now holds; empty if it was deleted
};

using Changes = std::vector<Change>;

// Where a line stood in the commit that brought it in.
struct LineOrigin {
  std::string commit; // empty if it is not committed
  std::string path;
  std::int64_t line = 0;

  bool operator==(const LineOrigin&) const = default;
};

// Asks the `git` program. A question that git cannot answer gives nothing, and why_git_fails tells why.
class Repository {
public:
  explicit Repository(std::string root) : m_root(std::move(root)) {}

  // The full hashes for a revision, or for a range A..B. Throws an Error if git knows no such thing.
  Strings resolve(const std::string& revision) const;
  std::optional<std::string> full_hash(const std::string& revision) const;
  // Those of the (possibly abbreviated) hashes that name a commit here.
  std::optional<Commits> details(const Strings& hashes) const;
  // The commits of all branches, tags and HEADs.
  std::optional<Strings> tips() const;
  // The tips and their ancestors, as far back as they were committed at `since`.
  std::optional<Strings> ancestors(const Strings& tips, Time since) const;
  // Up to `limit` commits that the tips lead to, and the old tips did not.
  Commits details_between(const Strings& old_tips, const Strings& tips, std::size_t limit) const;
  // Those of these commits that none of `tips` leads to, sorted. It may hold their ancestors too.
  std::optional<Strings> not_ancestors(const Strings& hashes, const Strings& tips) const;
  // That of this work tree's HEAD, in whichever format it is kept.
  Reflog reflog() const;
  // The lines that were added and removed between two commits, without their numbers and surroundings.
  std::string changed_lines(const std::string& from, const std::string& to) const;
  bool same_content(const std::string& one, const std::string& other) const;
  // By hash. A merge has none.
  std::optional<std::map<std::string, Changes>> changes(const Strings& hashes) const;
  // Whether a shallow clone lacks its parents, so that to git it seems to have added every file.
  bool is_cut_at(const std::string& hash) const;
  // The folders of the work tree that git does not enter, from the root; sorted.
  std::optional<Strings> ignored_folders(Duration timeout) const;

  // When the first commit with this file or folder was written; k_latest if there is none.
  std::optional<Time> first_tracked(const std::string& path, Duration timeout) const;
  // The same for every file and folder that a commit has had.
  using FirstTimes = std::map<std::string, Time, std::less<>>;
  std::optional<FirstTimes> all_first_tracked(Duration timeout) const;

  // Nothing if the commit has no such file.
  std::optional<std::string> file_at(const std::string& commit, const std::string& path,
                                     Duration timeout = 1min) const;
  // Changes of white space never count. With `moves`, nor does a move within a file or from another, nor a
  // commit that .git-blame-ignore-revs lists.
  enum class Follow { renames, moves };
  // `path` is from the root. Throws if git fails.
  LineOrigin blame(const std::string& path, std::int64_t line, Follow follow) const;

private:
  std::string reflog_text() const;

  std::string m_root;
};

// Why git cannot read the repository around this folder, in git's own words; empty if it can.
std::string why_git_fails(const std::string& folder);

} // namespace cmdwake::git

namespace cmdwake {

void with_fields(Is<git::CommitDetails> auto& commit, auto& use) {
  use(commit.hash, commit.time, commit.authored, commit.author, commit.subject, commit.parents,
      commit.listed_subjects);
}
void with_fields(Is<git::Change> auto& change, auto& use) {
  use(change.path, change.kind, change.earlier_content, change.content);
}

} // namespace cmdwake
