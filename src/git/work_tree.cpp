#include "cmdwake/git/work_tree.hpp"

#include "cmdwake/util/file.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::git {
namespace {

constexpr std::size_t k_small_file = 4096;
constexpr std::uint64_t k_max_reflog = std::uint64_t{64} << 20U;
constexpr std::size_t k_max_noticed_moves = 1000;

std::string first_line(const std::string& path) {
  return std::string{trim(before(read_file(path, k_small_file).value_or(""), "\n"))};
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

std::string WorkTree::resolve(const std::string& reference) const {
  if (auto loose = first_line(m_git_folder + "/" + reference); is_hash(loose)) {
    return loose;
  }
  const auto common = resolve_path(m_git_folder, first_line(m_git_folder + "/commondir"));
  if (auto loose = first_line(common + "/" + reference); is_hash(loose)) {
    return loose;
  }
  const auto packed = read_file(common + "/packed-refs").value_or("");
  const auto end = packed.find(" " + reference + "\n");
  const auto start = packed.rfind('\n', end) + 1;
  const auto hash = end == npos ? std::string{} : packed.substr(start, end - start);
  return is_hash(hash) ? hash : "";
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

Reflog WorkTree::reflog(std::uint64_t from, std::uint64_t to, std::string_view head) const {
  const auto file = File::open_regular(m_git_folder + "/logs/HEAD");
  const auto size = std::min(to - std::min(from, to), k_max_reflog);
  return {file ? file.read_at(to - size, size) : "", head};
}

std::vector<HeadMove> WorkTree::moves_between(const std::optional<HeadSighting>& earlier,
                                              const HeadSighting& later) const {
  const auto moves_from = [&](std::uint64_t offset) {
    return reflog(offset, later.reflog_size).moves_where([](const Reflog::Line& /*line*/) { return true; });
  };
  std::vector<HeadMove> found;
  if (earlier && earlier->reflog_size < later.reflog_size) {
    found = moves_from(earlier->reflog_size);
  } else if (!earlier || earlier->head != later.head) {
    // A first look, or the reflog was trimmed: its last line says how HEAD got here.
    found = moves_from(later.reflog_size - std::min<std::uint64_t>(later.reflog_size, k_small_file));
    found.erase(found.begin(), found.end() - (!found.empty() && found.back().to == later.head ? 1 : 0));
  }
  if (found.size() > k_max_noticed_moves) {
    found.erase(found.begin(), found.end() - k_max_noticed_moves);
  }
  if (found.empty() && earlier && earlier->head != later.head && !later.head.empty() &&
      later.reflog_size == 0) {
    found.push_back({.from = earlier->head, .to = later.head, .time = later.time});
  }
  for (auto& move : found) {
    move.noticed = later.time;
    move.not_before = earlier ? std::optional{earlier->time} : std::nullopt;
  }
  return found;
}

} // namespace cmdwake::git
