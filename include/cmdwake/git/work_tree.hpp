#pragma once

#include "cmdwake/git/reflog.hpp"

#include <cstdint>
#include <vector>

namespace cmdwake::git {

// Reads a work tree's `.git` directly. The hook uses it, and starting git would double the hook's time.
// The agent can write there, so only regular files are read, and only so much of them.
class WorkTree {
public:
  struct Head {
    std::string branch; // empty when detached
    std::string hash;   // empty before the first commit
  };

  // The innermost work tree around `folder`, which need not exist any more.
  static std::optional<WorkTree> find(const std::string& folder);
  // The one with this very root, if it is still there.
  static std::optional<WorkTree> at(const std::string& root);

  const std::string& root() const { return m_root; }
  // The part of `.git` that all work trees of a repository share.
  std::string common_folder() const;
  // Whether it keeps references and reflogs in the binary format that only git reads.
  bool uses_reftable() const;
  // The roots of all the repository's work trees, sorted.
  Strings all_roots() const;
  // In a shallow clone, the commits whose parents were left out.
  Strings shallow_commits() const;
  // Whether it was cloned with a filter, and so may lack old files.
  bool is_partial() const;
  // The addresses of its remotes, as its own settings spell them.
  Strings remote_addresses() const;
  Head head() const;

  // Texts that tell without starting git whether its answers may have changed. The first changes with this
  // tree's HEAD or reflog, and the second with any branch, tag or HEAD. The third changes with a fetch or a
  // clean-up, by which a commit that nothing leads to may come or go.
  std::string stamp_of_head() const;
  std::string stamp_of_references() const;
  std::string stamp_of_objects() const;

  // Whether a file that git always opens is a FIFO or a device, on which it would wait.
  bool would_block_git() const;

  std::uint64_t reflog_size() const;
  // The lines between two byte offsets.
  Reflog reflog(std::uint64_t from, std::uint64_t to) const;
  // How HEAD moved between two readings of it. Without a reflog that is one move with no message.
  std::vector<HeadMove> moves_between(const std::optional<HeadObservation>& earlier,
                                      const HeadObservation& later) const;

private:
  // The hash that a name such as "refs/heads/main" stands for; empty if it is not known.
  std::string resolve(const std::string& reference) const;
  std::vector<HeadMove> logged_moves(std::uint64_t from, std::uint64_t to) const;

  std::string m_root;
  std::string m_git_folder;
};

} // namespace cmdwake::git
