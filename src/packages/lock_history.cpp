#include "cmdwake/packages/lock_history.hpp"

#include "cmdwake/git/repository.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/packages/lookalike.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <cstring>
#include <future>

namespace cmdwake::packages {
namespace {

LockContents unreadable_lock(const LockVersion& version, std::string_view cause) {
  return {.problem = format("{}: {}", version.path, cause)};
}

LockContents oversized_lock(const LockVersion& version) {
  return unreadable_lock(version, format("it is larger than {} MB", k_max_lock_file_bytes >> 20U));
}

struct ParsedLock {
  const LockVersion* version = nullptr;
  LockFile file;
  std::string problem;
};

ParsedLock parse_lock(const LockVersion* version, std::string_view text) {
  try {
    return {.version = version, .file = read_lock_file(version->path, text)};
  } catch (const Error& error) {
    return {.version = version, .problem = error.what()};
  }
}

LockContents pooled(ParsedLock lock, PackagePool& pool) {
  LockContents contents{.includes = std::move(lock.file.includes), .problem = std::move(lock.problem)};
  for (const auto& line : lock.file.odd_lines) {
    contents.odd_lines.push_back(format("{}: {}", lock.version->path, line));
  }
  for (const auto& locked : lock.file.packages) {
    contents.packages.push_back(pool.add(lock.version->ecosystem, locked));
  }
  std::ranges::sort(contents.packages);
  const auto repeats = std::unique(contents.packages.begin(), contents.packages.end());
  contents.packages.erase(repeats, contents.packages.end());
  return contents;
}

} // namespace

PackagePool::Id PackagePool::add(std::string_view ecosystem, const LockedPackage& locked) {
  auto name = stored_name(ecosystem, locked.name);
  const auto key = format("{} {} {} {}", ecosystem, locked.local, name, locked.version);
  const auto [entry, is_new] = m_ids.try_emplace(key, static_cast<Id>(m_items.size()));
  if (is_new) {
    m_items.push_back({{.ecosystem = std::string{ecosystem},
                        .name = std::move(name),
                        .version = locked.version,
                        .requested = false,
                        .local = locked.local}});
  }
  if (auto& known = m_items[entry->second].package.install_script; locked.install_script && known != true) {
    known = locked.install_script;
  }
  // Formats differ in which dependencies they list, and the fullest account is kept.
  if (auto& needs = m_items[entry->second].needs; locked.needs.size() > needs.size()) {
    needs.clear();
    for (const auto& need : locked.needs) {
      needs.push_back(stored_name(ecosystem, need));
    }
  }
  return entry->second;
}

LockHistory::LockHistory(std::string root, bool in_git, PackagePool& pool)
    : m_root(std::move(root)), m_in_git(in_git), m_pool(pool), m_objects(m_root) {
  const auto tree = git::WorkTree::at(m_root);
  const git::Repository repository{m_root};
  for (const auto& commit :
       repository.details(tree ? tree->shallow_commits() : Strings{}).value_or(git::Commits{})) {
    if (commit.time > m_cut_at && repository.is_cut_at(commit.hash)) {
      m_cut_at = commit.time;
    }
  }
}

void LockHistory::look_up(const Strings& names) {
  if (m_in_git) {
    m_objects.look_up(names);
  }
}

std::string LockHistory::find_commit(const std::string& hash) {
  const auto* commit = m_in_git && is_hex(hash) ? m_objects.find(hash + "^{commit}") : nullptr;
  return commit == nullptr ? std::string{} : commit->hash;
}

std::string LockHistory::find_parent(const std::string& hash) {
  const auto* parent = m_in_git && is_hex(hash) ? m_objects.find(hash + "^") : nullptr;
  return parent == nullptr ? std::string{} : parent->hash;
}

std::string LockHistory::checked_out_at(Time time, std::string_view next_commit) {
  if (!m_reflog) {
    m_reflog = git::Repository{m_root}.reflog();
  }
  const auto lines = m_reflog->lines();
  auto end = std::ranges::upper_bound(lines, time, {}, &git::Reflog::Line::time);
  // The reflog counts whole seconds, so the commit that followed the call may seem to come before it.
  for (auto line = end; line != lines.begin() && std::prev(line)->time > time - 1s; --line) {
    if (std::prev(line)->to() == next_commit) {
      end = std::prev(line);
    }
  }
  return end == lines.begin() ? std::string{} : git::unless_zeros(std::prev(end)->to());
}

const std::vector<git::Objects::Revision>& LockHistory::revisions_of(const std::string& path) {
  const auto [entry, is_new] = m_revisions.try_emplace(path);
  if (is_new && m_in_git) {
    // If it is a symbolic link, what changes is the file that it leads to.
    Strings paths{path};
    const auto real_root = real_path(m_root);
    if (const auto target = real_path(resolve_path(m_root, path)); is_within(parent_of(target), real_root)) {
      add_unique(paths, target.substr(real_root.size() + 1));
    }
    entry->second = m_objects.revisions_of(paths);
    Strings names;
    for (const auto& revision : entry->second) {
      names.push_back(format("{}:{}", revision.commit, path));
      names.push_back(format("{}^:{}", revision.commit, path));
    }
    m_objects.look_up(names);
  }
  return entry->second;
}

std::optional<LockVersion> LockHistory::in_commit(const std::string& revision, const std::string& path,
                                                  std::string_view ecosystem) {
  const auto* object =
      m_in_git && !revision.empty() ? m_objects.find(format("{}:{}", revision, path)) : nullptr;
  if (object == nullptr || !object->is_file) {
    return std::nullopt;
  }
  return LockVersion{.path = path, .commit = revision, .object = object, .ecosystem = ecosystem};
}

std::optional<LockVersion> LockHistory::on_disk(const std::string& path, std::string_view ecosystem) {
  const auto [entry, is_new] = m_modified.try_emplace(path);
  auto& modified = entry->second;
  if (is_new) {
    const auto full_path = resolve_path(m_root, path);
    if (const auto file = File::open_regular(full_path)) {
      modified = file.modified();
    } else if (path_exists(full_path)) { // reading it will say what is wrong
      modified = k_earliest;
    }
  }
  if (!modified) {
    return std::nullopt;
  }
  return LockVersion{.path = path, .ecosystem = ecosystem, .modified = *modified};
}

void LockHistory::load(const std::vector<LockVersion>& versions) {
  std::vector<const git::Objects::Object*> objects;
  std::map<std::string, const LockVersion*> by_hash;
  for (const auto& version : versions) {
    if (version.object == nullptr || m_contents.contains(version.object->hash)) {
      continue;
    }
    if (version.object->size > k_max_lock_file_bytes) {
      m_contents[version.object->hash] = oversized_lock(version);
      continue;
    }
    m_contents[version.object->hash] =
        unreadable_lock(version, "git cannot give it, as when a partial clone has not fetched it");
    objects.push_back(version.object);
    by_hash[version.object->hash] = &version;
  }
  // Parsing takes most of the time, so a few versions are parsed at once. They join the pool in order.
  constexpr std::size_t k_parsed_at_once = 3;
  std::deque<std::future<ParsedLock>> under_way;
  const auto finish_oldest = [&] {
    auto lock = under_way.front().get();
    under_way.pop_front();
    auto& contents = m_contents[lock.version->object->hash];
    contents = pooled(std::move(lock), m_pool);
  };
  m_objects.read(objects, [&](const std::string& hash, std::string_view text) {
    if (under_way.size() == k_parsed_at_once) {
      finish_oldest();
    }
    under_way.push_back(std::async(std::launch::async, parse_lock, by_hash.at(hash), std::string{text}));
  });
  while (!under_way.empty()) {
    finish_oldest();
  }
}

const LockContents& LockHistory::contents_of(const LockVersion& version) {
  if (version.object != nullptr) {
    if (!m_contents.contains(version.object->hash)) {
      load({version});
    }
    return m_contents.at(version.object->hash);
  }
  const auto path = resolve_path(m_root, version.path);
  const auto [entry, is_new] = m_contents.try_emplace(path);
  if (!is_new) {
    return entry->second;
  }
  const auto text = read_file(path, k_max_lock_file_bytes + 1);
  if (!text) {
    entry->second =
        unreadable_lock(version, is_special_file(path) ? "it is no regular file" : std::strerror(errno));
  } else if (text->size() > k_max_lock_file_bytes) {
    entry->second = oversized_lock(version);
  } else {
    entry->second = pooled(parse_lock(&version, *text), m_pool);
  }
  return entry->second;
}

} // namespace cmdwake::packages
