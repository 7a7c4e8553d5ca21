#include "cmdwake/analysis/work_trees.hpp"

#include "cmdwake/analysis/surroundings.hpp"
#include "cmdwake/commits/write_log.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::analysis {

Strings WorkTrees::add_new_roots() {
  Strings sessions;
  for (const auto& place : m_tables.workplaces({})) {
    if (!place.elsewhere && m_cache.run("INSERT OR IGNORE INTO roots (root) VALUES (?)", place.repo)) {
      std::ranges::move(commits::WriteLog{m_cache}.sessions_writing_in(place.repo),
                        std::back_inserter(sessions));
    }
  }
  return sessions;
}

Strings WorkTrees::outdated_sessions() {
  Strings sessions;
  auto groups = m_cache.query("SELECT DISTINCT project, elsewhere, trees FROM tree_users");
  bool elsewhere = false;
  std::int64_t trees = 0;
  for (std::string project; groups.next(project, elsewhere, trees);) {
    if (trees == digest_of(siblings_of(project, elsewhere))) {
      continue;
    }
    append(sessions, m_cache.column<std::string>(
                         "SELECT name FROM tree_users WHERE project = ? AND elsewhere = ? AND trees = ?",
                         project, elsewhere, trees));
  }
  for (const auto& session : sessions) {
    m_cache.run("DELETE FROM tree_users WHERE session = ?", digest_of(session));
  }
  return sessions;
}

std::string WorkTrees::root_around(std::string_view path) {
  if (!m_roots) {
    const auto roots = m_cache.column<std::string>("SELECT root FROM roots");
    m_roots.emplace(roots.begin(), roots.end());
  }
  for (auto folder = parent_of(path); folder.size() > 1; folder = parent_of(folder)) {
    if (m_roots->contains(folder)) {
      return std::string{folder};
    }
  }
  return {};
}

std::string WorkTrees::root_of_write(std::string_view path, const Call& call) {
  if (call.elsewhere) {
    return call.repo;
  }
  auto root = root_around(path);
  // No call need have run in a linked tree. One inside the main tree is in a folder such as `.worktrees`.
  const bool may_be_linked = root.empty() || contains(path.substr(root.size()), "worktree");
  if (may_be_linked && !call.repo.empty()) {
    if (auto linked = sibling_around(path, call, call.repo); linked.size() > root.size()) {
      return linked;
    }
  }
  return root.empty() ? call.repo : root;
}

const Strings& WorkTrees::siblings_of(const std::string& project, bool elsewhere) {
  const auto [entry, is_new] = m_siblings.try_emplace({project, elsewhere});
  auto& roots = entry->second;
  if (is_new && elsewhere) {
    roots = m_tables.starting_folders(project);
    std::erase_if(roots, [](const std::string& folder) { return folder == home_around(folder); });
  } else if (const auto tree = is_new ? git::WorkTree::find(project) : std::nullopt) {
    roots = tree->all_roots();
    std::erase(roots, tree->root());
  }
  return roots;
}

std::string WorkTrees::sibling_around(std::string_view path, const Call& call, const std::string& project) {
  // Agents keep work trees in a folder such as `.worktrees` inside the main one.
  const auto hidden = project.rfind("/.", project.rfind("worktrees/"));
  if (contains(project, "worktrees/") && hidden != npos) {
    if (auto main = project.substr(0, hidden); is_within(path, main) && main != home_around(call.cwd)) {
      return main;
    }
  }
  const auto& key = call.elsewhere ? call.repo : project;
  if (key.empty()) {
    return {};
  }
  const auto& roots = siblings_of(key, call.elsewhere);
  m_cache.run(
      "INSERT OR IGNORE INTO tree_users (project, elsewhere, trees, session, name) VALUES (?, ?, ?, ?, ?)",
      key, call.elsewhere, digest_of(roots), digest_of(call.session), call.session);
  const auto place = call.elsewhere || roots.empty() ? std::string{path} : real_path(std::string{path});
  // They are sorted, so the innermost comes last.
  const auto found = std::find_if(roots.rbegin(), roots.rend(),
                                  [&](const std::string& root) { return is_within(place, root); });
  return found == roots.rend() ? "" : *found;
}

} // namespace cmdwake::analysis
