#include "cmdwake/commits/kinship.hpp"

#include "cmdwake/commits/boundaries.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cmdwake::commits {

namespace {

using FullCommits = std::vector<const FullCommit*>;

// git lists a commit's files in order, but not in that of plain text, so this does not rely on it.
template <typename Test>
bool any_common_file(const FullCommit& one, const FullCommit& other, Test test) {
  std::map<std::string_view, const git::Change*> by_path;
  for (const auto& change : one.changes) {
    by_path.emplace(change.path, &change);
  }
  return std::ranges::any_of(other.changes, [&](const git::Change& change) {
    const auto found = by_path.find(change.path);
    return found != by_path.end() && test(*found->second, change);
  });
}

// Whether `whole` starts from a file as `commit` left it, so that its own changes came later.
bool builds_on(const FullCommit& whole, const FullCommit& commit) {
  return any_common_file(whole, commit, [](const git::Change& ours, const git::Change& theirs) {
    return !theirs.content.empty() && ours.earlier_content == theirs.content;
  });
}

// `tip`, its parent and so on, as far as they are among the candidates.
FullCommits run_from(const FullCommit& tip, std::span<const FullCommit> candidates) {
  FullCommits run{&tip};
  while (!run.back()->parents.empty() && run.size() < candidates.size()) {
    const auto parent = std::ranges::find(candidates, run.back()->parents.front(), &FullCommit::hash);
    if (parent == candidates.end()) {
      break;
    }
    run.push_back(&*parent);
  }
  return run;
}

std::set<std::string_view> files_of(const FullCommits& versions) {
  std::set<std::string_view> files;
  for (const auto* version : versions) {
    for (const auto& change : version->changes) {
      files.insert(change.path);
    }
  }
  return files;
}

// Two people may make the same small change, such as to a version number. So a commit of another author's
// counts as their squash only if it leaves all their files as they did, or says that it is one.
bool adds_up_to(const FullCommit& whole, const FullCommits& parts) {
  std::set<std::pair<std::string_view, std::string_view>> results;
  for (const auto* part : parts) {
    for (const auto& change : part->changes) {
      results.emplace(change.path, change.content);
    }
  }
  const auto files = files_of(parts);
  std::size_t shared = 0;
  std::size_t identical = 0;
  for (const auto& change : whole.changes) {
    shared += files.count(change.path);
    identical += results.count({change.path, change.content});
  }
  const bool is_own_work = std::ranges::count(parts, whole.author, &FullCommit::author) != 0;
  const bool may_differ = is_own_work || names_pull_request(whole.subject);
  return 2 * shared >= whole.changes.size() && (may_differ || identical == files.size());
}

// The commits that left a file as `whole` does, and those before them on their branch that it also holds.
FullCommits parts_by_content(const FullCommit& whole, std::span<const FullCommit> candidates) {
  FullCommits parts;
  for (const auto& tip : candidates) {
    if (!shares_content(whole, tip)) {
      continue;
    }
    for (const auto* version : run_from(tip, candidates)) {
      if (version != &tip && builds_on(whole, *version)) {
        break;
      }
      if (shares_a_file(whole, *version) && std::ranges::count(parts, version) == 0) {
        parts.push_back(version);
      }
    }
  }
  if (!adds_up_to(whole, parts)) {
    parts.clear();
  }
  return parts;
}

} // namespace

bool shares_a_file(const FullCommit& one, const FullCommit& other) {
  return any_common_file(one, other,
                         [](const git::Change& /*ours*/, const git::Change& /*theirs*/) { return true; });
}

bool shares_content(const FullCommit& whole, const FullCommit& part) {
  return any_common_file(whole, part, [](const git::Change& ours, const git::Change& theirs) {
    return !ours.content.empty() && ours.content == theirs.content;
  });
}

bool is_same_commit(const FullCommit& one, const FullCommit& other) {
  if (one.missing || other.missing) { // then we have the time of its call or its reflog line
    return one.subject == other.subject && std::chrono::abs(one.authored - other.authored) <= 1min;
  }
  if (one.authored != other.authored || one.author != other.author) {
    return false;
  }
  const bool same_parents = !one.parents.empty() && one.parents == other.parents;
  return one.subject == other.subject || (same_parents && shares_a_file(one, other));
}

bool lists(const FullCommit& whole, const FullCommit& part) {
  std::string_view subject = part.subject;
  const bool is_fixup = starts_with_any(subject, {"fixup! ", "squash! ", "amend! "});
  if (is_fixup) {
    subject = after(subject, " ");
  }
  std::string_view title = whole.subject;
  const bool is_pull_request = names_pull_request(title);
  if (is_pull_request) { // one with a single commit takes that commit's subject
    title = title.substr(0, title.rfind(" ("));
  }
  if (subject.empty()) {
    return false;
  }
  return ((is_fixup || is_pull_request) && title == subject) ||
         std::ranges::count(whole.listed_subjects, subject) != 0;
}

std::vector<const FullCommit*> parts_of(const FullCommit& whole, std::span<const FullCommit> candidates) {
  if (whole.parents.size() != 1) {
    return {};
  }
  auto parts = parts_by_content(whole, candidates);
  for (const auto& candidate : candidates) {
    // Anyone may call a commit "Fix the tests".
    if (lists(whole, candidate) && shares_a_file(whole, candidate) &&
        std::ranges::count(parts, &candidate) == 0) {
      parts.push_back(&candidate);
    }
  }
  return parts;
}

std::vector<std::vector<const FullCommit*>> runs_with_files_of(const FullCommit& whole,
                                                               std::span<const FullCommit> candidates) {
  std::vector<FullCommits> runs;
  const auto wanted = files_of({&whole});
  for (const auto& tip : candidates) {
    if (shares_a_file(whole, tip)) {
      if (auto run = run_from(tip, candidates); files_of(run) == wanted) {
        runs.push_back(std::move(run));
      }
    }
  }
  return runs;
}

} // namespace cmdwake::commits
