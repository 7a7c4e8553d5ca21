// The lock files of npm, pnpm, yarn and bun.

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "document.hpp"
#include "lock_formats.hpp"

#include <map>

namespace cmdwake::packages {
namespace {

constexpr std::string_view k_dependency_keys = "dependencies optionalDependencies peerDependencies requires";

// "@scope/name" and "1.0.0" in "@scope/name@1.0.0".
std::pair<std::string_view, std::string_view> split_at_sign(std::string_view spec) {
  const auto sign = spec.find('@', 1);
  if (sign == npos) {
    return {spec, {}};
  }
  return {spec.substr(0, sign), spec.substr(sign + 1)};
}

// The package behind a dependency, which may be an alias: "old": "npm:ms@2.0.0".
std::string real_name(std::string_view key, std::string_view wanted) {
  if (wanted.starts_with("npm:")) {
    if (const auto [name, range] = split_at_sign(after(wanted, ":")); !range.empty()) {
      return std::string{name};
    }
  }
  return std::string{key};
}

// An archive on disk is most often a copy of a published package, so only a folder counts as local.
bool is_folder_reference(std::string_view reference) {
  return starts_with_any(reference, {"file:", "link:", "workspace:", "portal:"}) &&
         !contains_any(reference, {".tgz", ".tar"});
}

// Where a version is expected, these files may also have a path or an address.
void set_resolution(LockedPackage& package, std::string_view resolution) {
  if (!resolution.empty() && is_digit(resolution[0])) {
    package.version = resolution;
  } else if (is_folder_reference(resolution)) {
    package.local = true;
  }
}

void require_mark(bool found, std::string_view mark) {
  if (!found) {
    throw Malformed{format("it has no {}, so it is no lock file", mark)};
  }
}

// Version 2 and later: "packages" has an entry for each folder, such as "node_modules/a/node_modules/b".
void read_npm_folder(Keys keys, std::string_view value, std::vector<LockedPackage>& packages) {
  constexpr std::string_view k_modules = "node_modules/";
  if (keys.size() == 2) {
    const auto modules = keys[1].rfind(k_modules);
    if (modules == npos) {
      add_locked(packages, {.name = std::string{base_name(keys[1])}, .local = true, .install_script = false});
    } else {
      add_locked(packages, {.name = keys[1].substr(modules + k_modules.size()), .install_script = false});
    }
    return;
  }
  auto& package = packages.back();
  if (keys.size() == 4 && listed(keys[2], k_dependency_keys)) {
    package.needs.push_back(real_name(keys[3], value));
  } else if (keys.size() != 3 || keys[1].empty()) { // "" is the project itself, which stays without a name
    return;
  } else if (keys[2] == "version") {
    set_resolution(package, value);
  } else if (keys[2] == "name") {
    package.name = value;
  } else if (keys[2] == "resolved") {
    package.local = package.local || is_folder_reference(value);
  } else if (keys[2] == "hasInstallScript") {
    package.install_script = value == "true";
  } else if (keys[2] == "link" && value == "true") { // the folder that it leads to has an entry of its own
    package.name.clear();
  }
}

// Version 1: "dependencies" within "dependencies", to any depth.
class NpmTree {
public:
  void read(Keys keys, std::string_view value) {
    std::size_t depth = 0;
    while (2 * depth + 1 < keys.size() && keys[2 * depth] == "dependencies") {
      ++depth;
    }
    if (depth == 0) {
      return;
    }
    const auto fields = keys.subspan(2 * depth);
    if (fields.empty()) {
      m_open.resize(depth);
      m_open.back() = packages.size();
      add_locked(packages, {.name = keys.back()});
      return;
    }
    auto& package = packages[m_open[depth - 1]];
    if (fields.size() == 2 && fields[0] == "requires") {
      package.needs.push_back(real_name(fields[1], value));
    } else if (fields.size() == 1 && fields[0] == "version") {
      package.name = real_name(package.name, value);
      set_resolution(package, value.starts_with("npm:") ? split_at_sign(after(value, ":")).second : value);
    }
  }

  std::vector<LockedPackage> packages;

private:
  std::vector<std::size_t> m_open; // the package at each depth, down to the current one
};

// "name@1.0.0(peer@2.0.0)" since version 9, with a slash in front in version 6, and "/name/1.0.0_peer@2.0.0"
// before that.
LockedPackage package_of_pnpm_key(std::string_view key, bool has_slash_before_version) {
  key = before(key, "(");
  if (is_folder_reference(key)) {
    return {.local = true};
  }
  if (key.starts_with('/')) {
    key.remove_prefix(1);
  }
  auto [name, resolution] = split_at_sign(key);
  if (const auto slash = key.rfind('/'); has_slash_before_version && slash != npos) {
    name = key.substr(0, slash);
    resolution = before(key.substr(slash + 1), "_");
  }
  LockedPackage package{.name = std::string{name}};
  set_resolution(package, resolution);
  return package;
}

// pnpm writes an alias as "old: ms@2.0.0", and a plain dependency as "ms: 2.0.0".
std::string pnpm_dependency(std::string_view key, std::string_view value, bool has_slash_before_version) {
  if (value.empty() || is_digit(value[0]) || contains(value, ':') || !contains_any(value, {"@", "/"})) {
    return std::string{key};
  }
  return package_of_pnpm_key(value, has_slash_before_version).name;
}

// The package that an entry's heading names, as in `"a@^1.0.0", a@^1.1.0:`. One of its names may be an alias,
// as in `"old@npm:ms@2.0.0"`. Only yarn 1 also writes `"old@npm:ms"`; later ones mean a tag by that.
LockedPackage package_of_yarn_heading(std::string_view heading, bool is_classic) {
  const auto specs = replace_all(heading, "\"", "");
  const auto [name, wanted] = split_at_sign(before(specs, ","));
  LockedPackage package{.name = std::string{wanted == "workspace:." ? "" : name},
                        .local = is_folder_reference(wanted)};
  const auto target = before(after(specs, "@npm:"), ",");
  const auto [real, range] = split_at_sign(target);
  if (!real.empty() && (is_classic || !range.empty())) {
    package.name = real;
  }
  return package;
}

// Yarn 1 has a format of its own, which only looks like YAML.
LockFile read_classic_yarn_lock(std::string_view text) {
  LockFile lock;
  for (std::size_t number = 1; !text.empty(); text = after(text, "\n"), ++number) {
    const auto line = before(text, "\n");
    const auto content = trim(line);
    if (content.empty() || content.starts_with('#')) {
      continue;
    }
    const bool is_heading = !is_space(line[0]) && content.ends_with(':');
    if (is_heading) {
      add_locked(lock.packages, package_of_yarn_heading(content.substr(0, content.size() - 1), true));
      continue;
    }
    if (!is_space(line[0]) || lock.packages.empty()) {
      add_odd_line(lock, format("line {} does not parse", number));
      continue;
    }
    const auto plain = replace_all(content, "\"", "");
    const auto key = before(plain, " ");
    if (line.starts_with("    ")) {
      lock.packages.back().needs.push_back(real_name(key, after(plain, " ")));
    } else if (key == "version") {
      if (auto other = lock.packages.back(); !other.version.empty()) { // as between the marks of a merge
        add_locked(lock.packages, std::move(other));
      }
      set_resolution(lock.packages.back(), trim(after(plain, " ")));
    }
  }
  return lock;
}

} // namespace

LockFile read_npm_lock(std::string_view text) {
  LockFile lock;
  NpmTree tree;
  bool has_mark = false;
  walk_json(text, [&](Keys keys, std::string_view value) {
    if (keys.size() == 1) {
      has_mark = has_mark || listed(keys[0], "lockfileVersion dependencies");
    } else if (keys.size() > 1 && keys[0] == "packages") {
      read_npm_folder(keys, value, lock.packages);
    } else if (lock.packages.empty()) { // version 2 has both lists
      tree.read(keys, value);
    }
  });
  require_mark(has_mark, "lockfileVersion");
  if (lock.packages.empty()) {
    lock.packages = std::move(tree.packages);
  }
  return lock;
}

LockFile read_pnpm_lock(std::string_view text) {
  // Since version 9 a package has its version under "packages", and its dependencies under "snapshots".
  std::map<std::string, LockedPackage> by_key;
  LockedPackage* package = nullptr;
  std::optional<std::int64_t> version;
  walk_yaml(text, [&](Keys keys, std::string_view value) {
    if (keys.size() == 1 && keys[0] == "lockfileVersion") {
      version = leading_integer(value);
    }
    if (keys.size() < 2 || !listed(keys[0], "packages snapshots")) {
      return;
    }
    const bool is_old = version.value_or(0) < 6;
    if (keys.size() == 2) {
      const std::string key{before(keys[1], "(")};
      package = &by_key.try_emplace(key, package_of_pnpm_key(key, is_old)).first->second;
    } else if (package == nullptr) {
      return;
    } else if (keys.size() == 4 && listed(keys[2], k_dependency_keys)) {
      package->needs.push_back(pnpm_dependency(keys[3], value, is_old));
    } else if (keys.size() == 3 && keys[2] == "name") {
      package->name = value;
    } else if (keys.size() == 3 && keys[2] == "version") {
      set_resolution(*package, value);
    }
  });
  require_mark(version.has_value(), "lockfileVersion");
  LockFile lock;
  for (auto& entry : by_key) {
    add_locked(lock.packages, std::move(entry.second));
  }
  return lock;
}

LockFile read_yarn_lock(std::string_view text) {
  if (!contains(text, "__metadata:")) {
    return read_classic_yarn_lock(text);
  }
  LockFile lock;
  walk_yaml(text, [&](Keys keys, std::string_view value) {
    if (keys.empty() || keys[0] == "__metadata") {
      return;
    }
    if (keys.size() == 1) {
      add_locked(lock.packages, package_of_yarn_heading(keys[0], false));
    } else if (lock.packages.empty()) {
      return;
    } else if (keys.size() == 2 && keys[1] == "version") {
      set_resolution(lock.packages.back(), value);
    } else if (keys.size() == 2 && keys[1] == "resolution" &&
               split_at_sign(value).second.starts_with("npm:")) {
      lock.packages.back().name = split_at_sign(value).first;
    } else if (keys.size() == 3 && listed(keys[1], k_dependency_keys)) {
      lock.packages.back().needs.push_back(real_name(keys[2], value));
    }
  });
  return lock;
}

// Each package is a list: ["name@version", registry, {"dependencies": ...}, hash]. The file is JSON with
// trailing commas, which the JSON parser refuses and the YAML parser takes.
LockFile read_bun_lock(std::string_view text) {
  LockFile lock;
  bool has_mark = false;
  walk_yaml(text, [&](Keys keys, std::string_view value) {
    has_mark = has_mark || (keys.size() == 1 && keys[0] == "lockfileVersion");
    if (keys.size() < 3 || keys[0] != "packages") {
      return;
    }
    if (keys.size() == 3 && keys[2] == "0") {
      const auto [name, resolution] = split_at_sign(value);
      add_locked(lock.packages, {.name = std::string{name}});
      set_resolution(lock.packages.back(), resolution);
    } else if (keys.size() == 5 && listed(keys[3], k_dependency_keys) && !lock.packages.empty()) {
      lock.packages.back().needs.push_back(real_name(keys[4], value));
    }
  });
  require_mark(has_mark, "lockfileVersion");
  return lock;
}

} // namespace cmdwake::packages
