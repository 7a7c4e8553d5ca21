#include "cmdwake/commits/claims.hpp"

#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cmdwake::commits {
namespace {

// The case for one work tree.
struct Claim {
  std::set<const git::Change*> files;
  std::vector<const Write*> writes;
  Moment last_write{k_earliest};

  auto strength() const { return std::pair{files.size(), last_write}; }
};

bool is_on_another_branch(const Write& write, const Boundary& commit) {
  if (!commit.made_by() || commit.made_here() || write.branch.empty() || commit.maker->branch.empty()) {
    return false;
  }
  // Work often begins on the main branch, or detached, and gets a branch just before the commit.
  return write.branch != commit.maker->branch && !listed(write.branch, "main master HEAD");
}

// A commit that anyone may have made needs more than a much-used file in common with a session.
bool is_convincing(const Claim& claim, const Boundary& commit, std::size_t files) {
  const bool wrote_a_fifth = 5 * claim.files.size() >= files;
  const bool wrote_a_new_file = std::ranges::count(claim.files, ChangeKind::added, &git::Change::kind) != 0;
  return commit.made_here() || commit.made_by() || wrote_a_fifth || wrote_a_new_file;
}

} // namespace

std::optional<std::string_view> work_tree_of(const Write& write, std::string_view file) {
  const std::string_view path = write.path;
  if (path == file) { // from a call whose folder is not known
    return "";
  }
  if (!path.ends_with(file) || path[path.size() - file.size() - 1] != '/') {
    return std::nullopt;
  }
  const auto root = path.substr(0, path.size() - file.size() - 1);
  // "README.md" ends many paths. A longer one is unlikely to match by chance, so it may lie in another tree.
  const bool is_own_tree = write.cwd.empty() || is_within(write.cwd, root);
  if (is_own_tree || (contains(file, '/') && !is_within(root, write.cwd))) {
    return root;
  }
  return std::nullopt;
}

void drop_onlookers(std::vector<const Write*>& writes) {
  std::ranges::sort(writes, {}, &Write::moment);
  const auto end_of = [](const Write* write) { return write->moment.time + Duration{write->span}; };
  auto earliest_later_end = k_latest;
  for (auto write = writes.rbegin(); write != writes.rend(); ++write) {
    const auto end = end_of(*write);
    if (earliest_later_end < end) {
      *write = nullptr;
    }
    earliest_later_end = std::min(earliest_later_end, end);
  }
  std::erase(writes, nullptr);
}

std::vector<const Write*> writes_held_by(const Boundary& commit, std::span<const FileWrites> files) {
  std::map<std::string_view, Claim> claims; // by the root of the work tree
  for (const auto& [change, writes] : files) {
    for (const auto* write : writes) {
      const auto root = work_tree_of(*write, change->path);
      if (root && !is_on_another_branch(*write, commit)) {
        auto& claim = claims[*root];
        claim.files.insert(change);
        claim.writes.push_back(write);
        claim.last_write = std::max(claim.last_write, write->moment);
      }
    }
  }
  const auto best =
      std::ranges::max_element(claims, {}, [](const auto& entry) { return entry.second.strength(); });
  if (best == claims.end() || !is_convincing(best->second, commit, files.size())) {
    return {};
  }
  return best->second.writes;
}

} // namespace cmdwake::commits
