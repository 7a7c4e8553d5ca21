#include "cmdwake/record/look.hpp"

#include "cmdwake/util/path.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

namespace cmdwake::record {

std::vector<FileChange> changes_between(Look earlier, Look later) {
  // Folders list their files in the same order each time, so few are left to be sorted.
  auto& old_files = earlier.files;
  auto& new_files = later.files;
  const auto [old_start, new_start] = std::ranges::mismatch(old_files, new_files);
  old_files.erase(old_files.begin(), old_start);
  new_files.erase(new_files.begin(), new_start);
  while (!old_files.empty() && !new_files.empty() && old_files.back() == new_files.back()) {
    old_files.pop_back();
    new_files.pop_back();
  }

  std::unordered_map<std::string_view, std::int64_t> unmatched;
  for (const auto& [path, stamp] : old_files) {
    unmatched.emplace(path, stamp);
  }
  std::vector<FileChange> changes;
  for (const auto& [path, stamp] : new_files) {
    const auto old = unmatched.extract(path);
    if (!old) {
      changes.push_back({path, ChangeKind::added});
    } else if (old.mapped() != stamp) {
      changes.push_back({path, ChangeKind::changed});
    }
  }
  for (const auto& [path, stamp] : unmatched) {
    changes.push_back({std::string{path}, ChangeKind::deleted});
  }

  std::set<std::string_view> skipped{earlier.skipped.begin(), earlier.skipped.end()};
  skipped.insert(later.skipped.begin(), later.skipped.end());
  std::erase_if(changes, [&](const FileChange& change) {
    auto folder = parent_of(change.path);
    while (folder.size() > 1 && !skipped.contains(folder)) {
      folder = parent_of(folder);
    }
    return skipped.contains(folder);
  });
  std::ranges::sort(changes, {}, &FileChange::path);
  return changes;
}

// The time of the last change to the inode is among these, since no program can set it back.
std::int64_t stamp_from(const struct stat& status) {
#ifdef __APPLE__
  const auto changed = status.st_ctimespec;
#else
  const auto changed = status.st_ctim;
#endif
  const std::array<std::int64_t, 4> parts{static_cast<std::int64_t>(status.st_ino), status.st_size,
                                          changed.tv_sec, changed.tv_nsec};
  const std::string_view bytes{reinterpret_cast<const char*>(parts.data()), sizeof parts};
  return static_cast<std::int64_t>(std::hash<std::string_view>{}(bytes));
}

} // namespace cmdwake::record
