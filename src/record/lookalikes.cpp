#include "cmdwake/record/lookalikes.hpp"

#include "cmdwake/git/repository.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/packages/installs.hpp"
#include "cmdwake/packages/lock_finder.hpp"
#include "cmdwake/packages/lookalike.hpp"
#include "cmdwake/record/script_keeper.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::record {
namespace {

constexpr std::size_t k_largest_manifest = std::size_t{4} << 20U;

// The installer will refuse a file that does not parse.
packages::LockFile read_manifest(const std::string& path, std::string text) {
  if (starts_with_any(text, {"\xFF\xFE", "\xFE\xFF"})) { // pip takes PowerShell's UTF-16, and names are ASCII
    std::erase(text.erase(0, 2), '\0');
  }
  try {
    return packages::read_lock_file(path, text);
  } catch (const Error&) {
    return {};
  }
}

std::set<std::string> names_in_last_commit(const std::string& file, std::string_view ecosystem) {
  const auto path = real_path(file);
  const auto tree = git::WorkTree::find(std::string{parent_of(path)});
  if (!tree) {
    return {};
  }
  const auto text = git::Repository{tree->root()}.file_at("HEAD", path_from_root(tree->root(), path), 500ms);
  std::set<std::string> names;
  for (const auto& package : read_manifest(file, text.value_or("")).packages) {
    names.insert(packages::stored_name(ecosystem, package.name));
  }
  return names;
}

// Collects the names that a line's installers would find in files.
class Manifests {
public:
  Manifests(const shell::CommandLine& line, const Event& call) : m_line(line), m_call(call) {}

  void add_those_of(const packages::InstallerRun& run) {
    for (const auto& file : run.requirement_files) {
      add(shell::path_of({.text = file, .literal = false}, run.folder, home_folder()), run.ecosystem);
    }
    for (const auto& folder : run.local_projects) {
      const auto* name = run.ecosystem == "npm" ? "package.json" : "pyproject.toml";
      add(resolve_path(resolve_path(run.folder, before(folder, "[")), name), run.ecosystem);
    }
    // An installer looks for its project upwards, and in a workspace installs for all members.
    const auto tree = git::WorkTree::find(run.folder);
    const auto folder = real_path(run.folder);
    auto top = is_within(folder, home_folder()) ? home_folder() : folder;
    if (tree) {
      top = tree->root();
    }
    for (const auto& path : packages::paths_up_to(top, folder, run.manifests)) {
      add(resolve_path(top, path), run.ecosystem);
    }
  }

  // Most files have only popular names, for which git need not be started. A comparison takes a millisecond.
  Strings new_lookalikes() const {
    constexpr std::size_t k_max_comparisons = 500;
    Strings found;
    std::size_t comparisons = 0;
    for (const auto& file : m_files) {
      const auto* popular = packages::popular_names(file.ecosystem);
      auto unknown = file.names;
      std::erase_if(unknown,
                    [&](const std::string& name) { return m_own.contains(name) || popular->has(name); });
      if (unknown.empty()) {
        continue;
      }
      const auto committed = names_in_last_commit(file.path, file.ecosystem);
      for (const auto& name : unknown) {
        if (committed.contains(name) || ++comparisons > k_max_comparisons) {
          continue;
        }
        if (!popular->looks_like(name).empty()) {
          found.push_back(
              packages::kept_form_of({.ecosystem = file.ecosystem, .name = name, .listed_in = file.path}));
        }
      }
    }
    return found;
  }

private:
  struct Listing {
    std::string path;
    std::string ecosystem;
    Strings names;
  };

  // As the installer will find it.
  std::string text_of(const std::string& path) const {
    auto text = read_for_hook(m_call, path, k_largest_manifest);
    for (auto writing : m_line.writings) {
      if (real_path(writing.path) != real_path(path)) {
        continue;
      }
      if (writing.copy_of == "") { // git brings back a version that was committed
        writing.text.clear();
      } else if (writing.copy_of) {
        writing.text = read_for_hook(m_call, *writing.copy_of, k_largest_manifest);
      }
      write_into(text, writing);
    }
    return text;
  }

  // What `sed -i` makes of a file is not known beforehand. If it names a package there, that is to take it
  // out.
  bool is_mended(const std::string& path, const std::string& name) const {
    const auto is_unknown_edit = [&](const Writing& writing) {
      return writing.path == path && writing.text.empty() && !writing.is_whole_file;
    };
    return std::ranges::any_of(m_line.writings, is_unknown_edit) && contains(m_call.command, name);
  }

  void add(const std::string& path, const std::string& ecosystem) {
    constexpr std::size_t k_max_files = 1000;
    if (m_seen.size() == k_max_files || !m_seen.insert(path).second) {
      return;
    }
    const auto manifest = read_manifest(path, text_of(path));
    Listing listing{path, ecosystem};
    for (const auto& package : std::span{manifest.packages}.first(
             std::min(manifest.packages.size(), packages::k_max_packages_of_call))) {
      auto name = packages::stored_name(ecosystem, package.name);
      if (package.local) {
        m_own.insert(std::move(name));
      } else if (!is_mended(path, package.name)) {
        listing.names.push_back(std::move(name));
      }
    }
    m_files.push_back(std::move(listing));
    for (const auto& include : manifest.includes) {
      add(resolve_path(parent_of(path), include), ecosystem);
    }
    for (const auto& pattern : manifest.members) {
      const bool could_walk_far =
          std::ranges::count(pattern, '/') > 4 || is_absolute(pattern) || contains(pattern, "..");
      if (could_walk_far || m_seen.size() == k_max_files) {
        continue;
      }
      for (const auto& member : paths_matching(std::string{parent_of(path)}, pattern)) {
        add(member, ecosystem);
      }
    }
  }

  const shell::CommandLine& m_line;
  const Event& m_call;
  std::set<std::string> m_seen;
  std::vector<Listing> m_files;
  std::set<std::string> m_own; // the project's own packages, which no registry is asked for
};

} // namespace

Strings new_lookalikes_used_by(const shell::CommandLine& line, const Event& call) {
  Manifests manifests{line, call};
  auto installs = packages::installs_in(line);
  for (auto& run : installs.runs) {
    // `cd "$ROOT"` and a container's folder most often lead to the project.
    if (!run.folder.starts_with('/')) {
      run.folder = call.repo.empty() ? call.cwd : call.repo;
    }
    if (packages::popular_names(run.ecosystem) != nullptr) {
      manifests.add_those_of(run);
    }
  }
  return manifests.new_lookalikes();
}

} // namespace cmdwake::record
