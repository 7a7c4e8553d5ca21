#pragma once

#include <string>
#include <string_view>

namespace cmdwake {

// Recorded paths may come from another machine or from Windows, so the first nine work on the text
// alone and never ask the file system.
bool has_drive(std::string_view path);
bool is_absolute(std::string_view path);
std::string with_slashes(std::string_view path); // for backslashes
std::string_view base_name(std::string_view path);
std::string_view parent_of(std::string_view path);
// `path` as seen from the folder `base`, without `.` and `..`.
std::string resolve_path(std::string_view base, std::string_view path);
bool is_within(std::string_view path, std::string_view folder);
// `path` lies within `root`.
std::string path_from_root(std::string_view root, std::string_view path);
// The path of a file:// URL. Anything else is returned as it is.
std::string path_of_url(std::string_view location);

// Absolute and without symbolic links, as far as the path exists.
std::string real_path(const std::string& path);
std::string current_folder();

// An environment variable; empty when unset.
std::string environment(const char* name);
std::string home_folder();
// The home folder of whoever worked in `cwd`.
std::string home_around(std::string_view cwd);
// $variable if set, else `fallback` under the home folder.
std::string folder_from(const char* variable, std::string_view fallback);
// The path with `~` for the home folder.
std::string abbreviate_home(std::string_view path);
// The reverse: with the home folder for a leading `~`.
std::string expand_home(std::string_view path);

} // namespace cmdwake
