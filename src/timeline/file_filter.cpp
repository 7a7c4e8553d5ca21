#include "cmdwake/timeline/file_filter.hpp"

#include "cmdwake/timeline/writes.hpp"
#include "cmdwake/util/path.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace cmdwake::timeline {

namespace {

// Whether the glob matches the path, or a folder that the path lies in.
bool glob_covers(const std::string& glob, std::string_view path) {
  if (glob.find_first_of("*?[") == npos) {
    return false;
  }
  for (; path.size() > 1; path = parent_of(path)) {
    if (fnmatch(glob.c_str(), std::string{path}.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0) {
      return true;
    }
  }
  return false;
}

} // namespace

FileFilter::FileFilter(const std::string& file, const std::string& repo) {
  const auto path = expand_home(file);
  add_unique(m_spellings, resolve_path(current_folder(), path));
  add_unique(m_spellings, real_path(path));
  // Without a repository this stays relative, as do the paths of a call whose folder is not known.
  add_unique(m_spellings, resolve_path(repo, path));
}

Strings FileFilter::spellings_of(const std::string& target, const Entry& entry) const {
  Strings spellings{target};
  if (entry.call.elsewhere) { // as if it had run in our clone
    if (is_within(target, entry.project)) {
      spellings.push_back(entry.call.repo + replace_all(target.substr(entry.project.size()), "\\", "/"));
    }
  } else if (target.starts_with('/')) {
    const auto [folder, is_new] = m_real_folders.try_emplace(std::string{parent_of(target)});
    if (is_new) {
      folder->second = real_path(folder->first);
    }
    add_unique(spellings, resolve_path(folder->second, base_name(target)));
  }
  return spellings;
}

bool FileFilter::is_deleted_with_folder(const Entry& entry) const {
  if (entry.assessment.written.empty()) {
    return false;
  }
  for (const auto& use : paths_used_by(entry.call)) {
    if (use.access != review::Access::remove) {
      continue;
    }
    for (const auto& folder : spellings_of(use.path, entry)) {
      if (std::ranges::any_of(m_spellings,
                              [&](const std::string& path) { return is_within(path, folder); })) {
        return true;
      }
    }
  }
  return false;
}

bool FileFilter::is_named_by(const Entry& entry) const {
  for (const auto& target : entry.assessment.targets) {
    for (const auto& named : spellings_of(target, entry)) {
      const auto is_meant = [&](const std::string& path) {
        return is_within(named, path) || glob_covers(path, named) || glob_covers(named, path);
      };
      if (std::ranges::any_of(m_spellings, is_meant)) {
        return true;
      }
    }
  }
  return is_deleted_with_folder(entry);
}

} // namespace cmdwake::timeline
