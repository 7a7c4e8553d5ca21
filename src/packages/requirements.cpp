// The files that pip and uv take after -r.

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "lock_formats.hpp"

#include <algorithm>
#include <unordered_set>

namespace cmdwake::packages {
namespace {

bool is_python_name(std::string_view name) {
  return !name.empty() && is_alnum(name[0]) &&
         std::ranges::all_of(name, [](char c) { return is_alnum(c) || contains("-_.", c); });
}

// A comment starts a line or follows a blank. Elsewhere "#" is part of an address.
std::string_view without_comment(std::string_view line) {
  return line.starts_with('#') ? "" : before(before(line, " #"), "\t#");
}

// Takes a line off the text, with those that a backslash joins to it, and counts them.
std::string take_logical_line(std::string_view& text, std::size_t& lines) {
  std::string joined;
  for (bool goes_on = true; goes_on && !text.empty(); ++lines) {
    const auto line = trim(before(text, "\n"));
    text = after(text, "\n");
    const auto code = trim(without_comment(line));
    goes_on = code.ends_with('\\');
    joined.append(goes_on ? code.substr(0, code.size() - 1) : code);
  }
  return std::string{trim(joined)};
}

// The name of a wheel or a source archive starts with the package and its version. No name for other files.
LockedPackage package_in_archive(std::string_view location) {
  const auto file = without_percent_escapes(base_name(location.substr(0, location.find_first_of("#? ;"))));
  std::string_view name;
  std::string_view version;
  if (file.ends_with(".whl")) {
    name = before(file, "-");
    version = before(after(file, "-"), "-");
  } else if (file.ends_with(".tar.gz") || file.ends_with(".zip")) {
    const auto stem = before(before(file, ".tar.gz"), ".zip");
    name = stem.substr(0, stem.rfind('-'));
    version = stem.substr(std::min(name.size() + 1, stem.size()));
  }
  if (!is_python_name(name) || version.empty() || !is_digit(version[0])) {
    return {};
  }
  return {.name = std::string{name}, .version = std::string{version}};
}

// `wanted` is what follows the name: extras, versions or an address, markers and options.
LockedPackage package_named(std::string name, std::string_view wanted) {
  wanted = trim(before(before(wanted, ";"), "--"));
  if (wanted.starts_with('[')) {
    wanted = trim(after(wanted, "]"));
  }
  if (wanted.starts_with('(')) {
    wanted = trim(between(wanted, "(", ")"));
  }
  LockedPackage package{.name = std::move(name)};
  if (wanted.starts_with('@')) {
    package.version = package_in_archive(trim(wanted.substr(1))).version;
    package.local = package.version.empty() && contains(wanted, "file:");
  } else if (wanted.starts_with("==") && !contains_any(wanted, {"*", ",", "$"})) {
    package.version = trim(wanted.substr(wanted.starts_with("===") ? 3 : 2));
  }
  return package;
}

// Without a name if the line names no package. Nothing if it is no requirement and no option.
std::optional<LockedPackage> read_requirement(std::string_view line) {
  auto name = leading_name(line);
  if (const auto egg = after(line, "#egg="); !egg.empty()) {
    return LockedPackage{.name = leading_name(before(egg, "&")), .version = package_in_archive(line).version};
  }
  if (line.starts_with('-')) {
    return LockedPackage{};
  }
  if (auto archive = package_in_archive(name); !archive.name.empty()) {
    return archive;
  }
  if (line.starts_with('.') || contains_any(name, {"/", ":", "\\"})) {
    return LockedPackage{};
  }
  const auto wanted = trim(line.substr(name.size()));
  const bool has_second_word = !wanted.empty() && is_alnum(wanted[0]);
  if (!is_python_name(name) || has_second_word) {
    return std::nullopt;
  }
  return package_named(std::move(name), wanted);
}

std::string_view included_file(std::string_view line) {
  for (const std::string_view option : {"--requirement", "-r"}) {
    if (line.starts_with(option)) {
      const auto file = trim(line.substr(option.size()));
      return file.starts_with('=') ? file.substr(1) : file;
    }
  }
  return {};
}

} // namespace

LockFile read_requirements(std::string_view text) {
  constexpr std::size_t k_most_includes = 1000;
  LockFile lock;
  std::unordered_set<std::string> seen;
  for (std::size_t lines = 0; !text.empty();) {
    const auto number = lines + 1;
    const auto line = take_logical_line(text, lines);
    if (line.empty() || line.starts_with(';')) {
      continue;
    }
    const auto file = included_file(line);
    auto package = read_requirement(line);
    if (!package || (!file.empty() && lock.includes.size() == k_most_includes)) {
      add_odd_line(lock, format("line {} is no requirement", number));
    } else if (!file.empty()) {
      lock.includes.emplace_back(file);
    } else if (!package->name.empty() && seen.insert(package->name + ' ' + package->version).second) {
      add_locked(lock.packages, std::move(*package));
    }
  }
  return lock;
}

} // namespace cmdwake::packages
