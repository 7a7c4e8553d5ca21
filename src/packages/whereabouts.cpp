#include "cmdwake/packages/whereabouts.hpp"

#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/packages/lock_finder.hpp"
#include "cmdwake/packages/lookalike.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/path.hpp"
#include "package_spec.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::packages {
namespace {

bool is_wanted_version(std::string_view version, const Package& package) {
  return !package.looks_like.empty() || package.version.empty() || version == package.version;
}

class ProjectFiles {
public:
  ProjectFiles(const Package& package, const std::string& root, bool in_git, Whereabouts& found)
      : m_package(package), m_history(root, in_git, m_pool), m_found(found) {}

  void read(const std::string& path) {
    const auto& ecosystem = m_package.ecosystem;
    std::vector<LockVersion> versions;
    const auto& revisions = m_history.revisions_of(path);
    for (const auto& revision : revisions) {
      if (const auto version = m_history.in_commit(revision.commit, path, ecosystem)) {
        versions.push_back(*version);
      }
    }
    m_history.load(versions);
    for (const auto& [commit, authored] : revisions) {
      const auto before = listing_in(m_history.in_commit(commit + "^", path, ecosystem));
      const auto after = listing_in(m_history.in_commit(commit, path, ecosystem));
      // A version that cannot be read neither adds nor removes it, so the next one that has it counts as
      // adding.
      if (after != Listing::unreadable && (before == Listing::it) != (after == Listing::it)) {
        m_found.changes.push_back({authored, commit, path, after == Listing::it});
      }
    }
    if (listing_in(m_history.in_commit("HEAD", path, ecosystem)) == Listing::it) {
      m_found.committed_in.push_back(path);
    }
    if (const auto on_disk = m_history.on_disk(path, ecosystem)) {
      switch (listing_in(on_disk)) {
      case Listing::it: m_found.listed_in.push_back(path); break;
      case Listing::its_name: m_found.named_in.push_back(path); break;
      case Listing::nothing: m_found.absent_from.push_back(path); break;
      case Listing::unreadable: break;
      }
    }
    add_unique(m_found.problems, m_history.git_failure());
  }

  std::vector<const PackagePool::Item*> items_now(const std::string& path) {
    std::vector<const PackagePool::Item*> items;
    auto file = m_history.on_disk(path, m_package.ecosystem);
    if (!file) {
      file = m_history.in_commit("HEAD", path, m_package.ecosystem);
    }
    if (file) {
      for (const auto id : m_history.contents_of(*file).packages) {
        items.push_back(&m_pool[id]);
      }
    }
    return items;
  }

private:
  enum class Listing { unreadable, nothing, its_name, it };

  Listing listing_in(const std::optional<LockVersion>& file) {
    if (!file) {
      return Listing::nothing;
    }
    const auto& contents = m_history.contents_of(*file);
    if (!contents.problem.empty()) {
      const auto* which = file->commit.empty() ? "" : "a committed version of ";
      add_unique(m_found.problems, which + contents.problem);
      return Listing::unreadable;
    }
    auto listing = Listing::nothing;
    for (const auto id : contents.packages) {
      const auto& locked = m_pool[id].package;
      if (!locked.is(m_package) || locked.local) {
        continue;
      }
      if (is_wanted_version(locked.version, m_package)) {
        return Listing::it;
      }
      listing = Listing::its_name;
    }
    return listing;
  }

  const Package& m_package;
  PackagePool m_pool;
  LockHistory m_history;
  Whereabouts& m_found;
};

// Those of the names that are asked for from which the locked packages' needs lead to this one.
Strings askers_of(const std::string& name, const std::vector<const PackagePool::Item*>& locked,
                  const std::set<std::string>& asked_for) {
  std::multimap<std::string_view, const std::string*> needers;
  for (const auto* item : locked) {
    for (const auto& need : item->needs) {
      needers.emplace(need, &item->package.name);
    }
  }
  Strings reached{name};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const auto [first, end] = needers.equal_range(reached[i]);
    std::for_each(first, end, [&](const auto& entry) { reached.push_back(*entry.second); });
    needers.erase(first, end);
  }
  Strings askers;
  for (const auto& one : reached) {
    if (asked_for.contains(one)) {
      add_unique(askers, one);
    }
  }
  return askers;
}

// In a lock file a name may be anything, such as an option or a path.
bool is_plain_name(const std::string& name) {
  return is_package_name(name) && !contains(name, "..");
}

std::string removal_of(Strings names, const InstallerRun& run) {
  if (!std::ranges::all_of(names, is_plain_name)) {
    return {};
  }
  std::ranges::transform(names, names.begin(), shell::quote);
  auto command = run.removal;
  if (const auto place = command.find("{}"); place != npos) { // a later one is in an option's value
    command.replace(place, 2, join(names, " "));
  }
  return command;
}

bool is_of_newer_yarn(const std::string& lock_file) {
  constexpr std::size_t k_heading = 1024;
  return base_name(lock_file) == "yarn.lock" &&
         contains(read_file(lock_file, k_heading).value_or(""), "__metadata:");
}

// Those in which the project asks for packages. `pip install NAME` reads none, but the name may be put there
// next.
Strings manifests_for(const Package& package, const InstallerRun& run, const std::string& root) {
  auto paths = paths_up_to(root, run.folder, run.manifests);
  Strings named = run.requirement_files;
  add_unique(named, package.listed_in);
  if (package.ecosystem == "pypi") {
    append(paths, paths_up_to(root, run.folder, "requirements.txt pyproject.toml"));
    append(named, paths_matching(run.folder, "requirements*.txt"));
    append(named, paths_matching(run.folder, "requirements/*.txt"));
  }
  for (const auto& file : named) {
    if (const auto path = real_path(resolve_path(run.folder, file)); is_within(path, root)) {
      paths.push_back(path_from_root(root, path));
    }
  }
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

void find_npm_copies(const Package& package, const std::string& folder, Whereabouts& found) {
  for (const auto* modules :
       {"node_modules", "node_modules/*/node_modules", "node_modules/.pnpm/*/node_modules"}) {
    for (const auto& path : paths_matching(folder, format("{}/{}/package.json", modules, package.name))) {
      const JsonDocument manifest{read_file(path).value_or("")};
      if (is_wanted_version(manifest.root()["version"].text(), package)) {
        add_unique(found.copies, real_path(std::string{parent_of(path)}));
      }
    }
  }
}

// An installed package has a folder NAME-VERSION.dist-info, whose RECORD lists its files.
void find_python_copies(const Package& package, const std::string& prefix, Whereabouts& found) {
  for (const auto& path : paths_matching(prefix, "lib/python*/*-packages/*.dist-info")) {
    const auto stem = before(base_name(path), ".dist-info");
    if (normalise_for_pypi(before(stem, "-")) != package.name ||
        !is_wanted_version(after(stem, "-"), package)) {
      continue;
    }
    add_unique(found.copies, path);
    const auto record = read_file(path + "/RECORD").value_or("");
    for (const auto line : split(record, '\n')) {
      if (const auto file = before(line, ","); file.ends_with(".pth") && !contains(file, '/')) {
        add_unique(found.start_up_files, resolve_path(parent_of(path), file));
      }
    }
  }
}

// Returns the project's Python environment that has it; empty if none does.
std::string find_copies(const Package& package, const Strings& folders, Whereabouts& found) {
  std::string environment;
  for (const auto& folder : folders) {
    if (package.ecosystem == "npm") {
      find_npm_copies(package, folder, found);
      continue;
    }
    auto marks = paths_matching(folder, ".[!.]*/pyvenv.cfg");
    append(marks, paths_matching(folder, "*/pyvenv.cfg"));
    for (const auto& mark : marks) {
      find_python_copies(package, std::string{parent_of(mark)}, found);
      if (environment.empty() && !found.copies.empty()) {
        environment = parent_of(mark);
      }
    }
  }
  if (package.ecosystem == "pypi") {
    find_python_copies(package, home_folder() + "/.local", found);
    find_python_copies(package, "/usr/local", found);
  }
  return environment;
}

} // namespace

Whereabouts whereabouts_of(const Package& package, const Install& install) {
  auto run = run_for(package, install.runs);
  Whereabouts found{.removal = removal_of({package.name}, run)};
  found.is_global = run.is_global;
  const bool is_known_to_git = is_within(run.folder, install.repo) && is_folder(install.repo);
  if (found.is_global || !run.folder.starts_with('/') || !(is_folder(run.folder) || is_known_to_git)) {
    return found;
  }
  run.folder = real_path(run.folder);
  found.folder = run.folder;
  const auto tree = git::WorkTree::find(run.folder);
  const auto root = tree ? tree->root() : run.folder;

  ProjectFiles files{package, root, tree.has_value(), found};
  std::set<std::string> asked_for{run.names.begin(), run.names.end()};
  for (const auto& path : manifests_for(package, run, root)) {
    files.read(path);
    for (const auto* item : files.items_now(path)) {
      if (!item->package.local) {
        asked_for.insert(item->package.name);
      }
    }
  }
  for (const auto& path : paths_up_to(root, run.folder, run.lock_files)) {
    files.read(path);
    if (is_of_newer_yarn(resolve_path(root, path))) { // which refuses the option of Yarn 1
      run.removal = replace_all(run.removal, "--ignore-scripts", "--mode=skip-build");
    }
    if (!asked_for.contains(package.name) && !run.manifests.empty()) {
      append(found.needed_by, askers_of(package.name, files.items_now(path), asked_for));
    }
  }
  // The installer would not take a dependency out by itself.
  found.removal = removal_of(found.needed_by.empty() ? Strings{package.name} : found.needed_by, run);
  std::ranges::stable_sort(found.changes, {}, &ListingChange::authored);

  found.looked_for_copies =
      is_plain_name(package.name) && install.ran_here && listed(package.ecosystem, "npm pypi");
  if (found.looked_for_copies) {
    const auto environment = find_copies(package, {run.folder, root}, found);
    if (!environment.empty() && found.removal.starts_with("pip ")) { // the person's shell has another pip
      found.removal = shell::quote(environment + "/bin/pip") + found.removal.substr(3);
    }
  }
  return found;
}

} // namespace cmdwake::packages
