#pragma once

// Finds the lock file of an installer's run, and its versions around the time of the call.

#include "cmdwake/packages/install.hpp"
#include "cmdwake/packages/lock_history.hpp"

namespace cmdwake::packages {

// A version that may hold the result of an install, and the version that it replaced.
struct LockStep {
  LockVersion version;
  std::optional<LockVersion> replaced;
};

// One lock file, as one run of an installer met it.
struct LockSite {
  const Install* install = nullptr;
  const InstallerRun* run = nullptr;
  LockUse use = LockUse::none;
  LockHistory* history = nullptr;
  Strings candidates; // the paths that the file may have, the likeliest first
  std::string path;   // empty if there is no such file
  bool on_this_disk = false;
  std::string commit;      // the call's own; empty if it has none, or the repository lacks it
  std::string parent;      // of that commit
  std::string checked_out; // when the call began; empty if not known

  // The version that was checked out when the call began.
  std::optional<LockVersion> before() const;
  // The version in the call's own commit.
  std::optional<LockStep> own() const;
  // The next few versions, in git and then on disk, that are close enough in time to be the call's doing.
  std::vector<LockStep> later() const;
  std::optional<LockVersion> on_disk() const;
};

// A member of a monorepo may have its files in any folder above it. Gives the paths from the root that files
// with these space-separated names would have, the nearest first.
Strings paths_up_to(const std::string& root, std::string folder, std::string_view names);

// How long after an install a change to the lock file may still be its result.
inline constexpr Duration k_lock_patience = 7 * 24h;

class LockFinder {
public:
  explicit LockFinder(PackagePool& pool) : m_pool(pool) {}

  // In the order of the installs, which must outlive them. A run that uses no lock file has none.
  std::vector<LockSite> sites_of(std::span<const Install> installs);

  // What git said in each repository that it could not read.
  Strings git_failures() const;

private:
  struct Root {
    LockHistory* history = nullptr;
    std::string folder; // that paths in the history start from; it differs for a work tree that is gone
  };

  const Root& root_of(const Install& install, const std::string& folder);
  void add_sites(const Install& install, const InstallerRun& run, std::vector<LockSite>& sites);

  PackagePool& m_pool;
  std::map<std::string, LockHistory> m_histories;
  std::map<std::string, Root> m_roots;
};

} // namespace cmdwake::packages
