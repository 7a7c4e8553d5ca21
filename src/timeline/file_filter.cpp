#include "cmdwake/timeline/file_filter.hpp"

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

Strings FileFilter::spellings_of(const std::string& target, const analysis::Context& context) const {
  Strings spellings{target};
  if (context.place.elsewhere) {
    add_unique(spellings, context.in_our_clone(target));
  } else if (target.starts_with('/')) {
    const auto [folder, is_new] = m_real_folders.try_emplace(std::string{parent_of(target)});
    if (is_new) {
      folder->second = real_path(folder->first);
    }
    add_unique(spellings, resolve_path(folder->second, base_name(target)));
  }
  return spellings;
}

bool FileFilter::is_named_by(const analysis::Reading& reading) const {
  const auto any_is = [&](const Strings& targets, auto is_meant) {
    return std::ranges::any_of(targets, [&](const std::string& target) {
      return std::ranges::any_of(spellings_of(target, *reading.context), [&](const std::string& named) {
        return std::ranges::any_of(m_spellings,
                                   [&](const std::string& asked) { return is_meant(named, asked); });
      });
    });
  };
  const auto covers = [](const std::string& named, const std::string& asked) {
    return is_within(named, asked) || glob_covers(asked, named) || glob_covers(named, asked);
  };
  const auto is_folder_above = [](const std::string& named, const std::string& asked) {
    return is_within(asked, named);
  };
  const auto& assessment = reading.assessment;
  return any_is(assessment.targets, covers) || any_is(assessment.changed, covers) ||
         any_is(assessment.written, covers) || any_is(assessment.removed, is_folder_above);
}

} // namespace cmdwake::timeline
