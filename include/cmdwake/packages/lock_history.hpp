#pragma once

#include "cmdwake/git/objects.hpp"
#include "cmdwake/git/reflog.hpp"
#include "cmdwake/packages/installs.hpp"
#include "cmdwake/packages/lock_file.hpp"

#include <deque>
#include <map>

namespace cmdwake::packages {

// Holds each locked package once. Versions of a lock file have nearly all their packages in common, so
// hundreds of them then fit in memory, and are quickly compared.
class PackagePool {
public:
  using Id = std::uint32_t;
  using Ids = std::vector<Id>; // sorted

  struct Item {
    Package package;
    Strings needs;
  };

  Id add(std::string_view ecosystem, const LockedPackage& locked);
  const Item& operator[](Id id) const { return m_items[id]; }

private:
  std::deque<Item> m_items;
  std::unordered_map<std::string, Id> m_ids;
};

// One version of a lock file.
struct LockVersion {
  std::string path;   // from the root
  std::string commit; // empty for the file on disk
  const git::Objects::Object* object = nullptr;
  std::string_view ecosystem;
  Time modified; // of the file on disk
};

struct LockContents {
  PackagePool::Ids packages;
  Strings includes;
  Strings odd_lines;   // each with the file's path
  std::string problem; // why it could not be read; empty if it was
};

// The versions of the lock files under one root, which is a work tree's, or a folder outside git.
class LockHistory {
public:
  LockHistory(std::string root, bool in_git, PackagePool& pool);

  const std::string& root() const { return m_root; }
  const std::string& git_failure() const { return m_objects.failure(); }

  // Whether this is a shallow clone whose commits begin after that time.
  bool is_cut_after(Time time) const { return m_cut_at && time < *m_cut_at + 1s; }

  // These give a full hash, which is empty if the repository lacks the commit.
  std::string find_commit(const std::string& hash);
  std::string find_parent(const std::string& hash);
  // What the reflog says that HEAD was, before `next_commit` was made. Empty if it does not say.
  std::string checked_out_at(Time time, std::string_view next_commit);
  // Oldest first.
  const std::vector<git::Objects::Revision>& revisions_of(const std::string& path);

  // These give nothing if there is no such file. `revision` may be empty, which names no commit.
  std::optional<LockVersion> in_commit(const std::string& revision, const std::string& path,
                                       std::string_view ecosystem);
  std::optional<LockVersion> on_disk(const std::string& path, std::string_view ecosystem);

  const LockContents& contents_of(const LockVersion& version);

  // These two only save time, by asking git for many things at once.
  void look_up(const Strings& names);
  void load(const std::vector<LockVersion>& versions);

private:
  std::string m_root;
  bool m_in_git;
  std::optional<Time> m_cut_at;
  PackagePool& m_pool;
  git::Objects m_objects;
  std::optional<git::Reflog> m_reflog;
  std::map<std::string, std::vector<git::Objects::Revision>> m_revisions;
  std::map<std::string, std::optional<Time>> m_modified;
  std::unordered_map<std::string, LockContents> m_contents; // by the object's hash, or on disk by path
};

} // namespace cmdwake::packages
