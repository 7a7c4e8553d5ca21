#include "cmdwake/packages/lock_inference.hpp"

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

PackagePool::Ids ids_without(const PackagePool::Ids& all, const PackagePool::Ids& others) {
  PackagePool::Ids rest;
  std::ranges::set_difference(all, others, std::back_inserter(rest));
  return rest;
}

void add_ids(PackagePool::Ids& ids, const PackagePool::Ids& more) {
  PackagePool::Ids all;
  std::ranges::set_union(ids, more, std::back_inserter(all));
  ids = std::move(all);
}

// Go asks for a package within a module, and locks the module.
bool is_locked_as(std::string_view asked, const Package& locked) {
  return asked == locked.name || (locked.ecosystem == "go" && is_within(asked, locked.name));
}

// The clone of a CI job is shallow too, but there the reflog tells what was checked out.
bool is_before_cut(const LockSite& site) {
  return site.history->is_cut_after(site.install->occurrence.time) && !site.before();
}

// A file outside the history's root has no versions but that on the disk.
std::optional<LockVersion> included_version(const LockSite& site, const LockVersion& including,
                                            std::string_view include) {
  auto& history = *site.history;
  const auto full_path = resolve_path(parent_of(resolve_path(history.root(), including.path)), include);
  if (!is_within(parent_of(full_path), history.root())) {
    return site.on_this_disk ? history.on_disk(full_path, including.ecosystem) : std::nullopt;
  }
  const auto path = path_from_root(history.root(), full_path);
  if (including.commit.empty()) {
    return history.on_disk(path, including.ecosystem);
  }
  return history.in_commit(including.commit, path, including.ecosystem);
}

} // namespace

LockInference::LockInference(std::span<const LockSite> sites, const PackagePool& pool) : m_pool(pool) {
  divide_changes(sites);
}

// Null if there is no such version, or it cannot be read.
const LockContents* LockInference::read(const LockSite& site, const std::optional<LockVersion>& version) {
  if (!version) {
    return nullptr;
  }
  const auto& contents = site.history->contents_of(*version);
  if (contents.problem.empty() && contents.odd_lines.empty()) {
    return &contents;
  }
  m_ecosystems_in_doubt.emplace(version->ecosystem);
  constexpr std::size_t k_short_hash = 7;
  auto place = abbreviate_home(site.history->root());
  if (!version->commit.empty()) {
    place += format(" at {}", version->commit.substr(0, k_short_hash));
    if (version->commit.ends_with('^')) { // that commit's parent
      place += '^';
    }
  }
  for (const auto& line : contents.odd_lines) {
    m_problems.insert(format("{}, {}", place, line));
  }
  if (contents.problem.empty()) {
    return &contents;
  }
  m_problems.insert(format("{}, {}", place, contents.problem));
  return nullptr;
}

// If the replaced version cannot be read, all counts as new.
std::optional<PackagePool::Ids> LockInference::added_by(const LockSite& site, const LockStep& step) {
  const auto* contents = read(site, step.version);
  if (contents == nullptr) {
    return std::nullopt;
  }
  const auto* replaced = read(site, step.replaced);
  return replaced == nullptr ? contents->packages : ids_without(contents->packages, replaced->packages);
}

// Whether one of the packages is one that the run names. For a run that names none, any will do.
bool LockInference::holds_request(const LockSite& site, const Ids& packages) const {
  const auto& names = site.run->names;
  return std::ranges::any_of(packages, [&](PackagePool::Id id) {
    const auto is_it = [&](const std::string& name) { return is_locked_as(name, m_pool[id].package); };
    return names.empty() || std::ranges::any_of(names, is_it);
  });
}

// Those of the added packages that the run names, or that these depend on.
PackagePool::Ids LockInference::needed_for(const LockSite& site, const Ids& added) const {
  std::multimap<std::string_view, PackagePool::Id> unreached;
  for (const auto id : added) {
    unreached.emplace(m_pool[id].package.name, id);
  }
  Ids needed;
  std::vector<std::string_view> names{site.run->names.begin(), site.run->names.end()};
  while (!names.empty()) {
    const auto [first, end] = unreached.equal_range(names.back());
    names.pop_back();
    for (auto entry = first; entry != end; ++entry) {
      needed.push_back(entry->second);
      const auto& needs = m_pool[entry->second].needs;
      append(names, needs);
    }
    unreached.erase(first, end);
  }
  std::ranges::sort(needed);
  return needed;
}

// The change is most often in the call's own commit, but the lock file may have been committed later, or not
// at all. Failing those, the install may have asked for what was locked already.
std::optional<LockInference::Change> LockInference::change_of(const LockSite& site) {
  const auto change_in = [&](const LockStep& step) -> std::optional<Change> {
    auto added = added_by(site, step);
    if (!added || !holds_request(site, *added)) {
      return std::nullopt;
    }
    const bool lacks_base = step.replaced ? read(site, step.replaced) == nullptr : is_before_cut(site);
    return Change{step.version, std::move(*added), lacks_base};
  };
  const auto own = site.own();
  if (auto change = own ? change_in(*own) : std::nullopt) {
    return change;
  }
  for (const auto& step : site.later()) {
    // With no name to look for, only a missing commit justifies taking another's change for this install's.
    const bool is_plausible = !site.run->names.empty() || !own || step.version.commit.empty();
    if (auto change = is_plausible ? change_in(step) : std::nullopt) {
      return change;
    }
  }
  const auto unchanged = own ? own->version : site.before();
  const auto* contents = read(site, unchanged);
  if (!unchanged || contents == nullptr || site.run->names.empty() ||
      !holds_request(site, contents->packages)) {
    return std::nullopt;
  }
  return Change{*unchanged, {}};
}

// Where several installs made one change, each gets what its own names need. What no name explains goes to
// those that named nothing, or else to the first. If the versions in between are not known, it goes to the
// last, which alone is sure to have found it in the file.
void LockInference::divide_changes(std::span<const LockSite> sites) {
  std::map<const LockContents*, std::vector<const LockSite*>> makers;
  for (const auto& site : sites) {
    auto change = site.use == LockUse::changes && !site.path.empty() ? change_of(site) : std::nullopt;
    if (!change) {
      continue;
    }
    if (!change->added.empty()) {
      makers[&site.history->contents_of(change->version)].push_back(&site);
    }
    m_changes[&site] = std::move(*change);
  }
  for (const auto& [contents, group] : makers) {
    m_made_by_installs.insert(contents);
    Ids unexplained;
    Ids explained;
    for (const auto* site : group) {
      auto& added = m_changes[site].added;
      add_ids(unexplained, added);
      added = needed_for(*site, added);
      add_ids(explained, added);
    }
    unexplained = ids_without(unexplained, explained);
    const auto names_nothing = [](const LockSite* site) { return site->run->names.empty(); };
    const bool all_name_something = std::ranges::none_of(group, names_nothing);
    const bool lacks_base = m_changes[group.back()].lacks_base;
    const auto* heir = lacks_base ? group.back() : group.front();
    for (const auto* site : group) {
      if (names_nothing(site) || (all_name_something && site == heir)) {
        add_ids(m_changes[site].added, unexplained);
      }
    }
  }
}

// A commit near the call that holds the same packages, which is the better thing to point at, or else the
// file.
LockVersion LockInference::committed_copy_of(const LockSite& site, const LockVersion& file) {
  const auto* contents = read(site, file);
  const auto is_copy = [&](const LockVersion& version) {
    return contents != nullptr && site.history->contents_of(version).packages == contents->packages;
  };
  if (const auto own = site.own(); own && is_copy(own->version)) {
    return own->version;
  }
  if (const auto before = site.before(); before && is_copy(*before)) {
    return *before;
  }
  return file;
}

// What the file held when an installer read all of it. Two versions, if it changed and nothing says when.
std::vector<LockVersion> LockInference::versions_in_place(const LockSite& site) {
  const auto before = site.before();
  const auto own = site.own();
  if (const auto file = site.on_disk(); file && file->modified <= site.install->ended) {
    return {committed_copy_of(site, *file)}; // it has not been written since
  }

  const auto* base = read(site, before);
  if (const auto pending = m_pending.find({site.history, site.path}); pending != m_pending.end()) {
    const auto& [its_base, version, time] = pending->second;
    if (its_base == base && site.install->occurrence.time <= time + k_lock_patience) {
      return {version};
    }
  }
  const auto steps = own ? std::vector{*own} : site.later();
  if (!before) {
    return steps.empty() ? std::vector<LockVersion>{} : std::vector{steps[0].version};
  }
  const auto* after = steps.empty() ? nullptr : read(site, steps[0].version);
  if (after == nullptr) {
    return {*before};
  }
  if (own && after == base) {
    return {own->version};
  }
  const auto* replaced = read(site, steps[0].replaced);
  const bool step_changed_it = replaced == nullptr || replaced->packages != after->packages;
  const bool may_write = site.use != LockUse::obeys && site.use != LockUse::looks_up;
  // A requirements file is edited by hand, and most often just before it is installed.
  const bool may_be_edited = !site.run->requirement_files.empty();
  if (!step_changed_it || m_made_by_installs.contains(after) || !(own || may_write || may_be_edited)) {
    return {*before};
  }
  if (own && may_write) {
    return {own->version};
  }
  return {steps[0].version, *before};
}

// Also follows the `-r other.txt` of a requirements file.
void LockInference::add_whole(const LockSite& site, const LockVersion& version,
                              std::vector<LockShare>& shares) {
  constexpr std::size_t k_max_files = 64;
  const auto* contents = read(site, version);
  const auto is_same = [&](const LockShare& share) { return share.all == &contents->packages; };
  if (contents == nullptr || std::ranges::any_of(shares, is_same)) {
    return;
  }
  if (shares.size() == k_max_files) {
    m_ecosystems_in_doubt.emplace(version.ecosystem);
    m_problems.insert(format("{}, {}: more than {} files include each other",
                             abbreviate_home(site.history->root()), version.path, k_max_files));
    return;
  }
  shares.push_back({version, &contents->packages});
  for (const auto& include : contents->includes) {
    if (const auto other = included_version(site, version, include)) {
      add_whole(site, *other, shares);
    } else {
      m_ecosystems_in_doubt.emplace(version.ecosystem);
      m_problems.insert(format("{}, {}: there is no {}, which it includes",
                               abbreviate_home(site.history->root()), version.path, include));
    }
  }
}

std::vector<LockShare> LockInference::shares_of(const LockSite& site) {
  std::vector<LockShare> shares;
  if (site.path.empty()) {
    return shares;
  }
  if (is_before_cut(site)) {
    m_ecosystems_in_doubt.insert(site.run->ecosystem);
    m_problems.insert(format("{}, {}: the clone is shallow, and lacks its earlier versions",
                             abbreviate_home(site.history->root()), site.path));
  }
  if (site.use != LockUse::changes) {
    for (const auto& version : versions_in_place(site)) {
      add_whole(site, version, shares);
    }
    return shares;
  }
  if (const auto found = m_changes.find(&site); found != m_changes.end()) {
    auto& [version, added, lacks_base] = found->second;
    if (!added.empty()) {
      m_pending[{site.history, site.path}] = {read(site, site.before()), version,
                                              site.install->occurrence.time};
    }
    shares.push_back({version, &site.history->contents_of(version).packages, std::move(added)});
  }
  return shares;
}

} // namespace cmdwake::packages
