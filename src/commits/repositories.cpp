#include "cmdwake/commits/repositories.hpp"

#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::commits {

Time Repositories::horizon_of(const std::string& repo) {
  const auto first = m_tables.first_call_in(repo);
  return first ? std::max(*first - k_branch_lifetime, k_earliest) : k_latest;
}

Catalog& Repositories::open(const git::WorkTree& tree, Time since) {
  auto& catalog = m_catalogs.try_emplace(Catalog::id_of(tree), m_cache, m_masking, tree, since).first->second;
  catalog.list_from(since);
  return catalog;
}

// A work tree of the same repository as this removed one. Nothing records which that is, so the likely ones
// are asked for the commits that hooks saw there.
std::optional<git::WorkTree> Repositories::survivor_of(const std::string& repo) {
  constexpr std::size_t k_max_asked = 8;
  const auto heads = m_tables.heads_seen({repo});
  if (heads.empty()) {
    return std::nullopt;
  }
  Strings others;
  for (const auto& place : m_tables.workplaces({})) {
    others.push_back(place.repo);
  }
  const auto nearness = [&](const std::string& other) {
    return std::ranges::mismatch(other, repo).in1 - other.begin();
  };
  std::ranges::stable_sort(others, std::greater{}, nearness);
  others.insert(others.begin(), {repo, current_folder()}); // the tree around each
  Strings asked;
  for (auto folder = others.begin(); folder != others.end() && asked.size() < k_max_asked; ++folder) {
    if (auto tree = git::WorkTree::find(*folder)) {
      if (!open(*tree, k_latest).details(heads).empty()) {
        return tree;
      }
      add_unique(asked, tree->root());
    }
  }
  return std::nullopt;
}

Catalog* Repositories::catalog_of(const std::string& repo) {
  if (const auto found = m_by_root.find(repo); found != m_by_root.end()) {
    return found->second;
  }
  auto tree = git::WorkTree::at(repo);
  if (!tree) {
    tree = survivor_of(repo);
  }
  return m_by_root[repo] = tree ? &open(*tree, horizon_of(repo)) : nullptr;
}

// The work trees that share its `.git`, and the recorded ones in which hooks saw a commit that it has.
Strings Repositories::family_of(const std::string& repo) {
  Strings family{repo};
  auto* catalog = catalog_of(repo);
  if (catalog == nullptr) {
    return family;
  }
  for (const auto& root : catalog->tree().all_roots()) {
    add_unique(family, root);
  }
  std::multimap<std::string, std::string> repos_by_head;
  Strings heads;
  for (const auto& place : m_tables.workplaces({})) {
    if (const auto tree = git::WorkTree::at(place.repo); tree && Catalog::id_of(*tree) == catalog->id()) {
      add_unique(family, place.repo);
      continue;
    }
    for (const auto& head : m_tables.heads_seen(place)) {
      repos_by_head.emplace(head, place.repo);
      heads.push_back(head);
    }
  }
  for (const auto& commit : catalog->details(heads)) {
    for (auto [entry, end] = repos_by_head.equal_range(commit.hash); entry != end; ++entry) {
      add_unique(family, entry->second);
    }
  }
  return family;
}

std::map<std::string, std::string> Repositories::git_failures() const {
  std::map<std::string, std::string> failures;
  for (const auto& [root, catalog] : m_by_root) {
    if (catalog != nullptr && !catalog->failure().empty()) {
      failures.emplace(root, catalog->failure());
    }
  }
  return failures;
}

} // namespace cmdwake::commits
