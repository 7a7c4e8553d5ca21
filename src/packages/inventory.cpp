#include "cmdwake/packages/inventory.hpp"

#include "cmdwake/packages/lock_inference.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

// Only npm's lock file tells. The other installers leave the package's manifest, unless it was replaced
// since.
std::optional<bool> install_script_on_disk(const Package& package, const Install& install) {
  constexpr std::size_t k_largest_manifest = std::size_t{1} << 20U;
  if (package.ecosystem != "npm" || !install.ran_here || contains(package.name, "..")) {
    return std::nullopt;
  }
  for (const auto& run : install.runs) {
    const auto folder = format("{}/node_modules/{}", run.folder, package.name);
    const JsonDocument manifest{read_file(folder + "/package.json", k_largest_manifest).value_or("")};
    if (!package.version.empty() && manifest.root()["version"].text() == package.version) {
      return manifest.root()["scripts"].any({"preinstall", "install", "postinstall"}) ||
             path_exists(folder + "/binding.gyp");
    }
  }
  return std::nullopt;
}

class Inventory {
public:
  Inventory(const InstallList& list, InventoryListener& listener)
      : m_list(list), m_listener(listener), m_sites(m_finder.sites_of(list.installs)),
        m_inference(m_sites, m_pool) {}

  InventoryCoverage take() {
    auto site = m_sites.begin();
    for (const auto& install : m_list.installs) {
      std::vector<Share> shares;
      for (; site != m_sites.end() && site->install == &install; ++site) {
        add_shares(*site, shares);
        note_if_missing(*site);
      }
      report(install, shares);
      note_coverage(install, shares);
    }
    for (const auto& [id, path] : m_passed_over) {
      if (const auto& package = m_pool[id].package; !m_states[id].reported) {
        m_coverage.locked_before.push_back(format("{} {} in {}", package.name, package.version, path));
      }
    }
    m_coverage.unreadable = m_finder.git_failures();
    append(m_coverage.unreadable, m_inference.problems());
    m_coverage.ecosystems_in_doubt.insert(m_inference.ecosystems_in_doubt().begin(),
                                          m_inference.ecosystems_in_doubt().end());
    m_coverage.lock_versions = m_versions_used.size();
    m_coverage.gaps = m_list.gaps;
    return std::move(m_coverage);
  }

private:
  struct Share : LockShare {
    const LockSite* site;
  };

  // Of a package in the pool.
  struct State {
    bool wanted = false;
    bool reported = false;
    const Install* last_install = nullptr; // the last that brought it in
  };

  void add_shares(const LockSite& site, std::vector<Share>& shares) {
    for (auto& share : m_inference.shares_of(site)) {
      if (site.use == LockUse::looks_up) {
        share.part.emplace();
      }
      // Every `cargo test` makes sure of the whole lock file, and only the first has anything to fetch.
      const bool is_first = share.part || m_installed_whole.insert(share.all).second;
      if (is_first || site.use != LockUse::syncs_first) {
        m_versions_used.insert(share.all);
        shares.push_back({std::move(share), &site});
      }
    }
  }

  // One of several requirements files may be gone, though the others tell something.
  void note_if_missing(const LockSite& site) {
    const bool is_lost =
        site.path.empty() && site.use == LockUse::obeys && !output_tells_all(*site.install, *site.run);
    if (is_lost || !site.history->git_failure().empty()) {
      m_coverage.ecosystems_in_doubt.emplace(site.run->ecosystem);
    }
  }

  // The installers of other ecosystems print only some of what they install.
  static bool output_tells_all(const Install& install, const InstallerRun& run) {
    return listed(run.ecosystem, "pypi gem") &&
           std::ranges::any_of(install.packages, [&](const Package& package) {
             return package.ecosystem == run.ecosystem && package.confirmed;
           });
  }

  static bool expects_lock_file(const InstallerRun& run) {
    const bool has_own =
        !run.lock_files.empty() && run.lock_use != LockUse::none && run.lock_use != LockUse::looks_up;
    return has_own || !run.requirement_files.empty();
  }

  State& state_of(PackagePool::Id id) {
    while (m_states.size() <= id) {
      const auto& package = m_pool[static_cast<PackagePool::Id>(m_states.size())].package;
      m_states.push_back({.wanted = m_listener.wants(package, true)});
    }
    return m_states[id];
  }

  static LockSource source_of(const Share& share) { return {share.version.path, share.version.commit}; }

  // The locked packages of that name which the run brought in, or else those that were there already.
  PackagePool::Ids locked_as(const Package& package, const Share& share) const {
    PackagePool::Ids found;
    const auto has_name = [&](PackagePool::Id id) { return m_pool[id].package.is(package); };
    std::ranges::copy_if(share.brought_in(), std::back_inserter(found), has_name);
    if (found.empty() && share.part) {
      std::ranges::copy_if(*share.all, std::back_inserter(found), has_name);
    }
    return found;
  }

  // A row for the package as it was named, or one for each version that a lock file gives it.
  std::vector<InstalledPackage> rows_for(const Install& install, const Package& package,
                                         std::span<const Share> shares) {
    InstalledPackage row{.install = &install, .package = package};
    row.evidence =
        package.confirmed || !package.requested ? PackageEvidence::output : PackageEvidence::command;
    if (!package.listed_in.empty() && !package.confirmed) {
      row.evidence = PackageEvidence::lockfile;
      row.lock.path = is_within(package.listed_in, install.repo)
                          ? path_from_root(install.repo, package.listed_in)
                          : package.listed_in;
    }
    row.in_passing = package.is_likely_own_tool();
    std::vector<InstalledPackage> rows;
    for (const auto& share : shares) {
      for (const auto id : locked_as(package, share)) {
        const auto& locked = m_pool[id].package;
        const bool gives_version = package.version.empty() && !locked.version.empty() && !package.missing;
        const bool says_the_same = locked.version == package.version || locked.version.empty();
        auto& state = state_of(id);
        if (gives_version && state.last_install != &install) {
          rows.push_back(row);
          rows.back().package.version = locked.version;
          rows.back().package.local = locked.local;
          rows.back().package.install_script = locked.install_script;
          rows.back().evidence = PackageEvidence::lockfile;
          rows.back().lock = source_of(share);
        }
        if (says_the_same && locked.install_script) {
          row.package.install_script = locked.install_script;
        }
        if (gives_version || says_the_same) {
          state.last_install = &install;
          state.reported = true;
        }
      }
    }
    return rows.empty() ? std::vector{row} : rows;
  }

  void give(InstalledPackage row) {
    if (!row.package.install_script) {
      row.package.install_script = install_script_on_disk(row.package, *row.install);
    }
    m_listener.on_package(row);
  }

  void report_dependencies(const Install& install, const Share& share) {
    const auto source = source_of(share);
    std::size_t count = 0;
    Strings scripted;
    for (const auto id : share.brought_in()) {
      auto& state = state_of(id);
      if (state.last_install == &install) {
        continue;
      }
      state.last_install = &install;
      state.reported = true;
      ++count;
      if (const auto& package = m_pool[id].package; package.install_script == true) {
        scripted.push_back(package.name);
      }
      if (state.wanted) {
        give({&install, m_pool[id].package, PackageEvidence::lockfile, source, true});
      }
    }
    if (count > 0) {
      m_listener.on_dependencies(install, share.version.ecosystem, source, count, scripted);
    }
  }

  void report(const Install& install, std::span<const Share> shares) {
    for (const auto& package : install.packages) {
      for (const auto& row : rows_for(install, package, shares)) {
        if (m_listener.wants(row.package, row.in_passing)) {
          give(row);
        }
      }
    }
    for (const auto& share : shares) {
      report_dependencies(install, share);
      if (share.part && m_searched_in_part.insert(share.all).second) {
        note_passed_over(share);
      }
    }
  }

  // An installer also puts in place whatever else is locked and missing, which no difference shows.
  void note_passed_over(const Share& share) {
    for (const auto id : *share.all) {
      if (state_of(id).wanted) {
        m_passed_over.try_emplace(id, share.version.path);
      }
    }
  }

  void note_coverage(const Install& install, std::span<const Share> shares) {
    const auto call = install.occurrence.call;
    bool is_install = !install.packages.empty() || !shares.empty();
    bool is_blind = false;
    bool lacks_dependencies = false;
    for (const auto& run : install.runs) {
      const auto is_its_own = [&](const Share& share) {
        const bool only_looked = share.site->use == LockUse::looks_up;
        return share.site->run == &run && (!only_looked || names_locked_package(run, share));
      };
      if (install.too_many) {
        m_coverage.ecosystems_in_doubt.emplace(run.ecosystem);
      }
      if (run.lock_use == LockUse::syncs_first && run.names.empty()) {
        continue;
      }
      is_install = true;
      if (install.occurrence.outcome == Outcome::denied || std::ranges::any_of(shares, is_its_own) ||
          output_tells_all(install, run)) {
        continue;
      }
      is_blind = is_blind || run.names.empty();
      lacks_dependencies = true;
      if (expects_lock_file(run) || run.has_unknown_names) {
        m_coverage.ecosystems_in_doubt.emplace(run.ecosystem);
      }
    }
    if (is_install) {
      ++m_coverage.installs;
    }
    if (is_blind) {
      m_coverage.blind.push_back(call);
    } else if (lacks_dependencies) {
      m_coverage.without_dependencies.push_back(call);
    }
    if (std::ranges::any_of(shares, is_chosen_by_time)) {
      m_coverage.without_commit.push_back(call);
    }
    if (install.too_many) {
      m_coverage.cut.push_back(call);
    }
  }

  bool names_locked_package(const InstallerRun& run, const Share& share) const {
    return std::ranges::any_of(*share.all, [&](PackagePool::Id id) {
      return std::ranges::count(run.names, m_pool[id].package.name) != 0;
    });
  }

  static bool is_chosen_by_time(const Share& share) {
    const auto& site = *share.site;
    const auto file = site.on_disk();
    const bool is_untouched_since = file && file->modified <= site.install->ended;
    return site.commit.empty() && !is_untouched_since;
  }

  const InstallList& m_list;
  InventoryListener& m_listener;
  PackagePool m_pool;
  LockFinder m_finder{m_pool};
  std::vector<LockSite> m_sites;
  LockInference m_inference;
  std::vector<State> m_states;
  std::set<const PackagePool::Ids*> m_versions_used;
  std::set<const PackagePool::Ids*> m_installed_whole;
  std::set<const PackagePool::Ids*> m_searched_in_part;
  std::map<PackagePool::Id, std::string> m_passed_over; // with the lock file's path
  InventoryCoverage m_coverage;
};

} // namespace

InventoryCoverage take_inventory(const InstallList& list, InventoryListener& listener) {
  return Inventory{list, listener}.take();
}

} // namespace cmdwake::packages
