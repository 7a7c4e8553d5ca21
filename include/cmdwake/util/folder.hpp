#pragma once

#include "cmdwake/util/text.hpp"

#include <functional>

namespace cmdwake {

// The paths of what a folder holds, sorted. Empty if it cannot be read.
Strings entries_of(const std::string& folder);

// The paths that a shell's pattern names, as seen from the folder.
Strings paths_matching(const std::string& folder, std::string_view pattern);

struct FolderContents {
  Strings files; // sorted
  Strings unreadable_folders;
};

// All below a folder, also through symbolic links, but for the files and folders that `skip` accepts.
FolderContents walk_folder(const std::string& folder, const std::function<bool(std::string_view)>& skip = {});

} // namespace cmdwake
