#include "cmdwake/packages/lock_finder.hpp"

#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::packages {
namespace {

Strings revisions_near(const LockSite& site) {
  Strings revisions;
  for (const auto& revision : {site.commit, site.parent, site.checked_out, std::string{"HEAD"}}) {
    add_unique(revisions, revision);
  }
  return revisions;
}

// The first candidate that existed near the call; failing that, the first that exists today.
std::string existing_path(const LockSite& site) {
  const auto& ecosystem = site.run->ecosystem;
  const auto existed = [&](const std::string& path) {
    const bool is_untracked = site.on_this_disk && site.history->on_disk(path, ecosystem) &&
                              !site.history->in_commit("HEAD", path, ecosystem);
    return is_untracked || site.history->in_commit(site.commit, path, ecosystem) ||
           site.history->in_commit(site.checked_out, path, ecosystem);
  };
  const auto exists = [&](const std::string& path) {
    return site.history->in_commit("HEAD", path, ecosystem).has_value();
  };
  auto found = std::ranges::find_if(site.candidates, existed);
  if (found == site.candidates.end()) {
    found = std::ranges::find_if(site.candidates, exists);
  }
  return found == site.candidates.end() ? std::string{} : *found;
}

// git counts whole seconds, so a commit from the second of the call counts as after it.
auto first_revision_after(const std::vector<git::Objects::Revision>& revisions, Time time) {
  return std::ranges::upper_bound(revisions, time - 1s, {}, &git::Objects::Revision::authored);
}

// In three rounds, each of which asks git once for all the sites: commits, paths, contents.
void locate_in(LockHistory& history, const std::vector<LockSite*>& sites) {
  Strings names;
  for (const auto* site : sites) {
    if (const auto& commit = site->install->occurrence.commit; is_hex(commit)) {
      names.push_back(commit + "^{commit}");
      names.push_back(commit + "^");
    }
  }
  history.look_up(names);

  names.clear();
  for (auto* site : sites) {
    site->commit = history.find_commit(site->install->occurrence.commit);
    site->parent = history.find_parent(site->install->occurrence.commit);
    if (site->on_this_disk) {
      site->checked_out = history.checked_out_at(site->install->occurrence.time, site->commit);
    }
    for (const auto& revision : revisions_near(*site)) {
      for (const auto& path : site->candidates) {
        names.push_back(format("{}:{}", revision, path));
      }
    }
  }
  history.look_up(names);

  std::set<std::string> wanted;
  std::vector<LockVersion> versions;
  const auto want = [&](const std::optional<LockVersion>& version) {
    if (version && version->object != nullptr && wanted.insert(version->object->hash).second) {
      versions.push_back(*version);
    }
  };
  for (auto* site : sites) {
    site->path = existing_path(*site);
    if (site->path.empty()) {
      continue;
    }
    want(site->before());
    const auto own = site->own();
    for (const auto& step : own ? std::vector{*own} : site->later()) {
      want(step.replaced);
      want(step.version);
    }
  }
  history.load(versions);
}

} // namespace

Strings paths_up_to(const std::string& root, std::string folder, std::string_view names) {
  Strings paths;
  while (!names.empty() && is_within(folder, root)) {
    for (const auto name : split(names, ' ')) {
      paths.push_back(path_from_root(root, resolve_path(folder, name)));
    }
    if (folder.size() <= root.size()) {
      break;
    }
    folder = std::string{parent_of(folder)};
  }
  return paths;
}

std::optional<LockVersion> LockSite::before() const {
  // The reflog may name a commit that has since been pruned.
  if (auto version = history->in_commit(checked_out, path, run->ecosystem)) {
    return version;
  }
  if (!commit.empty()) {
    return history->in_commit(parent, path, run->ecosystem);
  }
  const auto& revisions = history->revisions_of(path);
  const auto next = first_revision_after(revisions, install->occurrence.time);
  if (next == revisions.begin()) {
    return std::nullopt;
  }
  return history->in_commit(std::prev(next)->commit, path, run->ecosystem);
}

std::optional<LockStep> LockSite::own() const {
  auto version = history->in_commit(commit, path, run->ecosystem);
  if (!version) {
    return std::nullopt;
  }
  return LockStep{std::move(*version), history->in_commit(parent, path, run->ecosystem)};
}

std::optional<LockVersion> LockSite::on_disk() const {
  return on_this_disk ? history->on_disk(path, run->ecosystem) : std::nullopt;
}

std::vector<LockStep> LockSite::later() const {
  constexpr std::size_t k_max_steps = 3;
  const auto time = install->occurrence.time;
  const auto& revisions = history->revisions_of(path);
  auto next = first_revision_after(revisions, time);
  // If the file was not in git yet, its first version is the only evidence, however late it came.
  const bool is_only_evidence = next == revisions.begin();
  std::vector<LockStep> steps;
  const auto is_near = [&](Time changed) {
    return changed <= time + k_lock_patience || (is_only_evidence && steps.empty());
  };
  for (; next != revisions.end() && is_near(next->authored) && steps.size() < k_max_steps; ++next) {
    auto version = history->in_commit(next->commit, path, run->ecosystem);
    if (version && next->commit != checked_out) {
      steps.push_back({std::move(*version), history->in_commit(next->commit + "^", path, run->ecosystem)});
    }
  }
  if (auto version = on_disk(); version && is_near(version->modified)) {
    steps.push_back({std::move(*version), history->in_commit("HEAD", path, run->ecosystem)});
  }
  return steps;
}

// The history of a work tree that was removed is still in the repository around it, if it lay in one.
const LockFinder::Root& LockFinder::root_of(const Install& install, const std::string& folder) {
  const auto [entry, is_new] = m_roots.try_emplace(format("{}\n{}", install.repo, folder));
  if (!is_new) {
    return entry->second;
  }
  const auto tree = git::WorkTree::find(folder);
  const auto& root = tree ? tree->root() : folder;
  auto& history = m_histories.try_emplace(root, root, tree.has_value(), m_pool).first->second;
  const bool tree_is_gone = tree && is_within(folder, install.repo) && install.repo.size() > root.size();
  entry->second = {&history, tree_is_gone ? install.repo : root};
  return entry->second;
}

void LockFinder::add_sites(const Install& install, const InstallerRun& run, std::vector<LockSite>& sites) {
  const auto add = [&](const std::string& folder, std::string_view names, LockUse use, bool looks_above) {
    const auto real_folder = install.ran_here ? real_path(folder) : folder;
    const auto& root = root_of(install, real_folder);
    if (!is_within(real_folder, root.folder)) {
      return;
    }
    sites.push_back(
        {.install = &install,
         .run = &run,
         .use = use,
         .history = root.history,
         .candidates = looks_above ? paths_up_to(root.folder, real_folder, names)
                                   : Strings{path_from_root(root.folder, resolve_path(real_folder, names))},
         .on_this_disk = install.ran_here && root.folder == root.history->root()});
  };
  if (run.lock_use != LockUse::none && !run.lock_files.empty()) {
    add(run.folder, run.lock_files, run.lock_use, true);
  }
  for (const auto& file : run.requirement_files) {
    const auto path = resolve_path(run.folder, file);
    add(std::string{parent_of(path)}, base_name(path), LockUse::obeys, false);
  }
}

std::vector<LockSite> LockFinder::sites_of(std::span<const Install> installs) {
  std::vector<LockSite> sites;
  for (const auto& install : installs) {
    for (const auto& run : install.runs) {
      if (run.folder.starts_with('/') && install.occurrence.outcome != Outcome::denied) {
        add_sites(install, run, sites);
      }
    }
  }
  std::map<LockHistory*, std::vector<LockSite*>> by_history;
  for (auto& site : sites) {
    by_history[site.history].push_back(&site);
  }
  for (const auto& [history, its_sites] : by_history) {
    locate_in(*history, its_sites);
  }
  return sites;
}

Strings LockFinder::git_failures() const {
  Strings failures;
  for (const auto& [root, history] : m_histories) {
    if (!history.git_failure().empty()) {
      failures.push_back(format("{}: git failed: {}", abbreviate_home(root), history.git_failure()));
    }
  }
  return failures;
}

} // namespace cmdwake::packages
