#include "cmdwake/analysis/tracked_paths.hpp"

#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::analysis {

std::optional<Time> TrackedPaths::first_tracked(const std::string& path, const Call& call) {
  constexpr int k_max_questions = 8; // for one call
  constexpr std::size_t k_questions_before_listing = 5;
  auto& [asked, all] = m_answers[call.repo];
  if (all) {
    const auto found = all->find(path);
    return found == all->end() ? k_latest : found->second;
  }
  if (const auto found = asked.find(path); found != asked.end()) {
    return found->second;
  }
  if (++m_questions[call.id] > k_max_questions || m_for_git.passed()) {
    return std::nullopt;
  }
  const git::Repository repository{call.repo};
  asked[path] = repository.first_tracked(path, std::min<Duration>(10s, m_for_git.left()));
  if (asked.size() == k_questions_before_listing) {
    all = repository.all_first_tracked(std::min<Duration>(2min, m_for_git.left()));
  }
  return asked[path];
}

std::optional<bool> TrackedPaths::was_tracked(const std::string& path, const Call& call) {
  if (!is_within(path, call.repo) || path.size() <= call.repo.size()) {
    return std::nullopt;
  }
  const auto first = first_tracked(path_from_root(call.repo, path), call);
  if (!first) {
    return std::nullopt;
  }
  return *first <= call.time;
}

} // namespace cmdwake::analysis
