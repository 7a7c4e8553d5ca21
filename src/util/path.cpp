#include "cmdwake/util/path.hpp"

#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/text.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace cmdwake {
namespace {

// C:\Users, c:/users and Git Bash's /c/Users are one folder. The length stays the same.
std::string windows_form(std::string_view path) {
  auto form = with_slashes(lower(path));
  if (has_drive(form)) {
    form[1] = form[0];
    form[0] = '/';
  }
  return form;
}

// Follows the parts of `path` from `folder`, which is empty for the root.
void follow_path(std::string& folder, std::string_view path) {
  for (const auto part : split(path, '/')) {
    if (part.empty() || part == ".") {
      continue;
    }
    if (part != "..") {
      folder.append("/").append(part);
    } else if (!folder.empty()) {
      folder.resize(folder.rfind('/'));
    }
  }
}

} // namespace

bool has_drive(std::string_view path) {
  return path.size() > 2 && is_alpha(path[0]) && path[1] == ':' && contains("/\\", path[2]);
}

bool is_absolute(std::string_view path) {
  return path.starts_with('/') || has_drive(path);
}

std::string with_slashes(std::string_view path) {
  std::string text{path};
  std::ranges::replace(text, '\\', '/');
  return text;
}

std::string_view base_name(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

std::string_view parent_of(std::string_view path) {
  const auto slash = path.rfind('/');
  if (slash == npos || path == "/") {
    return {};
  }
  if (slash == 0) {
    return path.substr(0, 1);
  }
  return path.substr(0, slash);
}

std::string resolve_path(std::string_view base, std::string_view path) {
  if (has_drive(path)) {
    return std::string{path};
  }
  std::string result;
  const bool is_relative = !path.starts_with('/');
  if (is_relative) {
    if (!is_absolute(base)) {
      return std::string{path};
    }
    if (has_drive(base)) {
      const char separator = base[2];
      return format("{}{}{}", base, separator, path);
    }
    follow_path(result, base);
  }
  follow_path(result, path);
  return result.empty() ? "/" : result;
}

bool is_within(std::string_view path, std::string_view folder) {
  if (has_drive(folder) || has_drive(path)) {
    return is_within(windows_form(path), windows_form(folder));
  }
  if (folder.empty() || !path.starts_with(folder)) {
    return false;
  }
  // /home/ada2 is not within /home/ada.
  return path.size() == folder.size() || folder.ends_with('/') || contains("/\\", path[folder.size()]);
}

std::string path_from_root(std::string_view root, std::string_view path) {
  path.remove_prefix(root.size());
  return std::string{path.starts_with('/') ? path.substr(1) : path};
}

std::string path_of_url(std::string_view location) {
  if (!location.starts_with("file://")) {
    return std::string{location};
  }
  const auto path = without_percent_escapes(after(location, "file://"));
  return path.size() > 2 && path[2] == ':' ? path.substr(1) : path; // file:///C:/...
}

std::string real_path(const std::string& path) {
  const auto absolute = is_absolute(path) ? path : current_folder() + "/" + path;
  std::error_code error;
  const auto real = std::filesystem::weakly_canonical(absolute, error);
  return resolve_path("/", error ? absolute : real.string());
}

std::string expand_home(std::string_view path) {
  if (path == "~" || path.starts_with("~/")) {
    return home_folder().append(path.substr(1));
  }
  return std::string{path};
}

std::string current_folder() {
  std::error_code ignored;
  return std::filesystem::current_path(ignored).string();
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string home_folder() {
  const auto home = environment("HOME");
  if (home.empty()) {
    return {};
  }
  return resolve_path("/", home);
}

// A log from another machine has another home folder, which its paths usually give away.
std::string home_around(std::string_view cwd) {
  static const auto own_home = home_folder();
  if (is_within(cwd, own_home)) {
    return own_home;
  }
  for (const std::string_view homes : {"/home/", "/Users/", "C:\\Users\\", "c:\\Users\\"}) {
    if (cwd.starts_with(homes)) {
      return std::string{cwd.substr(0, cwd.find(homes.back(), homes.size()))};
    }
  }
  return own_home;
}

std::string folder_from(const char* variable, std::string_view fallback) {
  if (auto folder = environment(variable); !folder.empty()) {
    return folder;
  }
  if (home_folder().empty()) {
    throw Error{format("cannot find ~/{}", fallback), "HOME is not set", format("set HOME or {}", variable)};
  }
  return resolve_path(home_folder(), fallback);
}

std::string abbreviate_home(std::string_view path) {
  const auto home = home_folder();
  if (home == "/" || !is_within(path, home)) {
    return std::string{path};
  }
  return format("~{}", path.substr(home.size()));
}

} // namespace cmdwake
