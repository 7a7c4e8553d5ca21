#include "cmdwake/git/work_tree.hpp"

#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <filesystem>

namespace cmdwake::git {
namespace {

constexpr std::size_t k_small_file = 4096;
constexpr std::uint64_t k_max_read = std::uint64_t{64} << 20U;
constexpr std::size_t k_max_noticed_moves = 1000;

std::string first_line(const std::string& path) {
  return std::string{trim(before(read_file(path, k_small_file).value_or(""), "\n"))};
}

// The first whole "HASH NAME" line of packed-refs that starts after `offset`; empty if there is none.
std::string packed_line_after(const File& packed, std::uint64_t offset) {
  const auto block = packed.read_at(offset, k_small_file);
  for (auto rest = after(block, "\n"); contains(rest, '\n'); rest = after(rest, "\n")) {
    const bool is_tags_commit = rest.starts_with('^');
    if (!is_tags_commit) {
      return std::string{before(rest, "\n")};
    }
  }
  return {};
}

// The file may hold millions of tags. git sorts it by name, so this is a binary search.
std::string find_packed_reference(const File& packed, const std::string& reference) {
  std::uint64_t low = 0;
  std::uint64_t high = packed.size();
  const bool sorted = contains(before(packed.read_at(0, k_small_file), "\n"), " sorted");
  while (sorted && high - low > k_small_file) {
    const auto middle = low + (high - low) / 2;
    const auto line = packed_line_after(packed, middle);
    if (!line.empty() && after(line, " ") < reference) {
      low = middle;
    } else {
      high = middle;
    }
  }
  const auto lines = packed.read_at(low, std::min(high - low + k_small_file, k_max_read));
  const auto end = lines.find(" " + reference + "\n");
  if (end == npos) {
    return {};
  }
  const auto start = lines.rfind('\n', end) + 1;
  return lines.substr(start, end - start);
}

} // namespace

std::optional<WorkTree> WorkTree::find(const std::string& folder) {
  if (!folder.starts_with('/') || folder.size() > k_small_file) {
    return std::nullopt;
  }
  const auto start = real_path(folder);
  for (std::string_view root = start; !root.empty(); root = parent_of(root)) {
    WorkTree tree;
    tree.m_git_folder = resolve_path(root, ".git");
    if (!is_folder(tree.m_git_folder)) { // a linked work tree or a submodule
      const auto link = first_line(tree.m_git_folder);
      if (!link.starts_with("gitdir: ")) {
        continue;
      }
      tree.m_git_folder = resolve_path(root, after(link, " "));
    }
    if (path_exists(tree.m_git_folder + "/HEAD")) {
      tree.m_root = root;
      return tree;
    }
  }
  return std::nullopt;
}

std::optional<WorkTree> WorkTree::at(const std::string& root) {
  auto tree = find(root);
  return tree && tree->root() == root ? tree : std::nullopt;
}

std::string WorkTree::resolve(const std::string& reference) const {
  if (auto loose = first_line(m_git_folder + "/" + reference); is_hash(loose)) {
    return loose;
  }
  const auto common = common_folder();
  if (auto loose = first_line(common + "/" + reference); is_hash(loose)) {
    return loose;
  }
  const auto packed = File::open_regular(common + "/packed-refs");
  if (!packed) {
    return {};
  }
  const auto hash = find_packed_reference(packed, reference);
  return is_hash(hash) ? hash : "";
}

std::string WorkTree::common_folder() const {
  return resolve_path(m_git_folder, first_line(m_git_folder + "/commondir"));
}

bool WorkTree::uses_reftable() const {
  return is_folder(common_folder() + "/reftable");
}

Strings WorkTree::all_roots() const {
  const auto common = real_path(common_folder());
  Strings roots;
  if (base_name(common) == ".git") {
    roots.emplace_back(parent_of(common));
  }
  for (const auto& folder : entries_of(common + "/worktrees")) {
    if (const auto link = resolve_path(folder, first_line(folder + "/gitdir"));
        link != folder && path_exists(link)) {
      roots.push_back(real_path(std::string{parent_of(link)}));
    }
  }
  std::ranges::sort(roots);
  return roots;
}

Strings WorkTree::shallow_commits() const {
  Strings hashes;
  const auto text = read_file(common_folder() + "/shallow").value_or("");
  for (const auto line : split(text, '\n')) {
    if (is_hash(line)) {
      hashes.emplace_back(line);
    }
  }
  return hashes;
}

bool WorkTree::is_partial() const {
  return std::ranges::any_of(entries_of(common_folder() + "/objects/pack"),
                             [](const std::string& path) { return path.ends_with(".promisor"); });
}

Strings WorkTree::remote_addresses() const {
  constexpr std::size_t k_max_settings = std::size_t{1} << 20U;
  const auto settings = read_file(common_folder() + "/config", k_max_settings).value_or("");
  Strings addresses;
  for (const auto line : split(settings, '\n')) {
    if (listed(trim(before(line, "=")), "url pushurl")) {
      addresses.emplace_back(trim(after(line, "=")));
    }
  }
  return addresses;
}

std::string WorkTree::stamp_of_head() const {
  return head().hash + stamp_of(m_git_folder + "/logs/HEAD") +
         stamp_of(m_git_folder + "/reftable/tables.list");
}

std::string WorkTree::stamp_of_references() const {
  const auto common = common_folder();
  auto stamp = stamp_of(common + "/packed-refs");
  auto git_folders = entries_of(common + "/worktrees");
  git_folders.push_back(common);
  for (const auto& folder : git_folders) {
    stamp += stamp_of(folder + "/HEAD") + stamp_of(folder + "/reftable/tables.list");
  }
  for (const auto* kind : {"/refs/heads", "/refs/remotes", "/refs/tags"}) {
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry{common + kind, error};
         !error && entry != end(entry); entry.increment(error)) {
      stamp += stamp_of(entry->path().string());
    }
  }
  return stamp;
}

std::string WorkTree::stamp_of_objects() const {
  const auto common = common_folder();
  return stamp_of(common + "/objects/pack") + stamp_of(common + "/FETCH_HEAD") + stamp_of(common + "/config");
}

bool WorkTree::would_block_git() const {
  const auto branch = "refs/heads/" + head().branch;
  for (const auto& folder : {m_git_folder, common_folder()}) {
    for (const auto* name :
         {"HEAD", "commondir", "config", "config.worktree", "index", "packed-refs", "shallow", "info/grafts",
          "objects/info/alternates", "logs/HEAD", branch.c_str()}) {
      if (is_special_file(folder + "/" + name)) {
        return true;
      }
    }
  }
  return false;
}

WorkTree::Head WorkTree::head() const {
  constexpr std::string_view k_prefix = "ref: refs/heads/";
  const auto line = first_line(m_git_folder + "/HEAD");
  if (is_hash(line)) {
    return {.hash = line};
  }
  // A repository in the reftable format names the branch ".invalid" here.
  if (!line.starts_with(k_prefix) || contains(line, "/.")) {
    return {};
  }
  return {line.substr(k_prefix.size()), resolve(std::string{after(line, " ")})};
}

std::uint64_t WorkTree::reflog_size() const {
  const auto file = File::open_regular(m_git_folder + "/logs/HEAD");
  return file ? file.size() : 0;
}

Reflog WorkTree::reflog(std::uint64_t from, std::uint64_t to) const {
  const auto file = File::open_regular(m_git_folder + "/logs/HEAD");
  if (!file || to <= from) {
    return {};
  }
  const auto size = std::min(to - from, k_max_read); // of a longer stretch, the newest part
  return Reflog{file.read_at(to - size, size)};
}

std::vector<HeadMove> WorkTree::logged_moves(std::uint64_t from, std::uint64_t to) const {
  return reflog(from, to).moves_since(k_earliest);
}

std::vector<HeadMove> WorkTree::moves_between(const std::optional<HeadObservation>& earlier,
                                              const HeadObservation& later) const {
  const bool head_changed = earlier && earlier->head != later.head;
  std::vector<HeadMove> found;
  if (earlier && earlier->reflog_size < later.reflog_size) {
    found = logged_moves(earlier->reflog_size, later.reflog_size);
  } else if (!earlier || head_changed) {
    // A first reading, or the reflog was trimmed: its last line says how HEAD got here.
    const auto tail_size = std::min<std::uint64_t>(later.reflog_size, k_small_file);
    const auto tail = logged_moves(later.reflog_size - tail_size, later.reflog_size);
    if (!tail.empty() && tail.back().to == later.head) {
      found.push_back(tail.back());
    }
  }
  if (found.size() > k_max_noticed_moves) {
    found.erase(found.begin(), found.end() - k_max_noticed_moves);
  }
  const bool has_reflog = later.reflog_size > 0;
  if (!has_reflog && head_changed && !later.head.empty()) {
    found.push_back({.from = earlier->head, .to = later.head, .time = later.time});
  }
  for (auto& move : found) {
    move.noticed = later.time;
    if (earlier && earlier->time <= later.time) {
      move.not_before = earlier->time;
    }
  }
  return found;
}

} // namespace cmdwake::git
