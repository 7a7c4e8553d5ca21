#pragma once

// Works out from a lock file's versions what each install brought in. No hook reads a lock file, so all of
// this is inferred: an install that changed the file brought in the difference, and `npm ci` all of it.

#include "cmdwake/packages/lock_finder.hpp"

#include <set>

namespace cmdwake::packages {

// Packages that an install got from one version of a lock file.
struct LockShare {
  LockVersion version;
  const PackagePool::Ids* all = nullptr; // of that version
  std::optional<PackagePool::Ids> part;  // what the install brought in, unless that is all

  const PackagePool::Ids& brought_in() const { return part ? *part : *all; }
};

class LockInference {
public:
  // The sites must be in the order of time, and outlive this.
  LockInference(std::span<const LockSite> sites, const PackagePool& pool);

  // Empty if no version of the lock file tells. To be called once for each site, in order.
  std::vector<LockShare> shares_of(const LockSite& site);

  // Each version that was needed and could not be read, with the reason.
  const std::set<std::string>& problems() const { return m_problems; }
  const std::set<std::string>& ecosystems_in_doubt() const { return m_ecosystems_in_doubt; }

private:
  using Ids = PackagePool::Ids;

  // What one install added to a lock file.
  struct Change {
    LockVersion version;
    Ids added;
    bool lacks_base = false; // the version that it replaced is not known, so all counts as added
  };

  const LockContents* read(const LockSite& site, const std::optional<LockVersion>& version);
  std::optional<Ids> added_by(const LockSite& site, const LockStep& step);
  bool holds_request(const LockSite& site, const Ids& packages) const;
  Ids needed_for(const LockSite& site, const Ids& added) const;
  std::optional<Change> change_of(const LockSite& site);
  void divide_changes(std::span<const LockSite> sites);

  LockVersion committed_copy_of(const LockSite& site, const LockVersion& file);
  std::vector<LockVersion> versions_in_place(const LockSite& site);
  void add_whole(const LockSite& site, const LockVersion& version, std::vector<LockShare>& shares);

  // The last change that an install made to a file, on top of some committed version.
  struct Pending {
    const LockContents* base = nullptr;
    LockVersion version;
    Time time;
  };

  const PackagePool& m_pool;
  std::map<const LockSite*, Change> m_changes;
  std::set<const LockContents*> m_made_by_installs;
  std::map<std::pair<const LockHistory*, std::string>, Pending> m_pending;
  std::set<std::string> m_problems;
  std::set<std::string> m_ecosystems_in_doubt; // those of these versions
};

} // namespace cmdwake::packages
