#include "cmdwake/timeline/authorship.hpp"

#include "cmdwake/analysis/reading.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::timeline {

void Authorship::add(const Entry& entry) {
  const auto& call = entry.call;
  if (entry.assessment.may_have_changed_more) {
    ++m_unwatched_commands;
  }
  if (may_have_had_effect(call.kind, call.outcome)) {
    for (const auto& path : entry.assessment.written) {
      auto write = analysis::write_by(call, path, entry.assessment);
      if (is_within(path, entry.root) && path.size() > entry.root.size()) {
        const auto root = with_slashes(entry.root);
        m_written[call.repo.empty() ? root : call.repo][path_from_root(root, write.path)].push_back(call.id);
      }
      auto& namesakes = m_writes[std::string{base_name(write.path)}];
      namesakes.push_back(std::move(write));
      m_writers_since_tests.insert(call.id);
    }
  }
  if (call.tests != TestResult::none) {
    m_last_tests = {call.id, call.command, call.tests};
    m_writers_since_tests.clear();
  }
}

// Deleting a folder deletes the files in it.
std::vector<const commits::Write*> Authorship::writes_to(const git::Change& change,
                                                         const std::string& repo) const {
  std::vector<const commits::Write*> found;
  for (std::string_view path = change.path; !path.empty() && path != "/"; path = parent_of(path)) {
    if (const auto namesakes = m_writes.find(std::string{base_name(path)}); namesakes != m_writes.end()) {
      const auto in_repo = resolve_path(repo, path);
      for (const auto& write : namesakes->second) {
        if (commits::work_tree_of(write, path) || write.path == in_repo) {
          found.push_back(&write);
        }
      }
    }
    if (change.kind != ChangeKind::deleted) {
      break;
    }
  }
  std::ranges::stable_sort(found, {}, &commits::Write::moment);
  commits::drop_onlookers(found);
  return found;
}

std::vector<ChangedFile> Authorship::writers_of(std::vector<git::Change> changes,
                                                const std::string& repo) const {
  std::vector<ChangedFile> files;
  for (auto& change : changes) {
    std::vector<Seq> calls;
    for (const auto* write : writes_to(change, repo)) {
      if (calls.empty() || calls.back() != write->moment.id) {
        calls.push_back(write->moment.id);
      }
    }
    files.push_back({std::move(change), std::move(calls)});
  }
  return files;
}

std::vector<ChangedFile> Authorship::written_files() const {
  std::vector<ChangedFile> files;
  for (const auto& [project, calls_by_path] : m_written) {
    const auto prefix = m_written.size() > 1 ? format("{}/", base_name(project)) : "";
    for (const auto& [path, calls] : calls_by_path) {
      files.push_back({{prefix + path}, calls});
    }
  }
  return files;
}

std::optional<TestRun> Authorship::last_tests(const std::vector<ChangedFile>& files) const {
  if (!m_last_tests) {
    return std::nullopt;
  }
  std::set<Seq> later;
  for (const auto& file : files) {
    std::ranges::copy_if(file.written_by, std::inserter(later, later.end()),
                         [&](Seq call) { return m_writers_since_tests.contains(call); });
  }
  auto run = *m_last_tests;
  run.later_writes = later.size();
  return run;
}

} // namespace cmdwake::timeline
