#include "cmdwake/util/folder.hpp"

#include "cmdwake/util/file.hpp"
#include "cmdwake/util/path.hpp"

#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>

namespace cmdwake {
namespace {

std::optional<Strings> list_folder(const std::string& folder) {
  Strings paths;
  std::error_code error;
  for (std::filesystem::directory_iterator entry{folder, error}; !error && entry != end(entry);
       entry.increment(error)) {
    paths.push_back(entry->path().string());
  }
  if (error) {
    return std::nullopt;
  }
  return paths;
}

} // namespace

Strings entries_of(const std::string& folder) {
  auto paths = list_folder(folder).value_or(Strings{});
  std::ranges::sort(paths);
  return paths;
}

Strings paths_matching(const std::string& folder, std::string_view pattern) {
  std::string literal;
  for (const char c : folder) {
    literal.append(contains("*?[\\", c) ? "\\" : "").push_back(c);
  }
  glob_t found{};
  Strings paths;
  if (glob(resolve_path(literal, pattern).c_str(), 0, nullptr, &found) == 0) {
    append(paths, std::span{found.gl_pathv, found.gl_pathc});
  }
  globfree(&found);
  return paths;
}

FolderContents walk_folder(const std::string& folder, const std::function<bool(std::string_view)>& skip) {
  FolderContents contents;
  std::set<std::string> visited; // links may run in a circle
  for (Strings waiting{folder}; !waiting.empty();) {
    const auto current = std::move(waiting.back());
    waiting.pop_back();
    if (!visited.insert(real_path(current)).second) {
      continue;
    }
    auto entries = list_folder(current);
    if (!entries) {
      contents.unreadable_folders.push_back(current);
      continue;
    }
    for (auto& path : *entries) {
      if (skip && skip(path)) {
        continue;
      }
      auto& list = is_folder(path) ? waiting : contents.files;
      list.push_back(std::move(path));
    }
  }
  std::ranges::sort(contents.files);
  return contents;
}

} // namespace cmdwake
