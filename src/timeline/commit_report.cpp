#include "cmdwake/timeline/commit_report.hpp"

#include "cmdwake/timeline/walk.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

#include <algorithm>

namespace cmdwake::timeline {

namespace {

struct Collector : Listener {
  void on_call(const Entry& entry) override { entries.push_back(entry); }
  void on_commit(const Commit& commit, bool /*opening*/) override { commits.push_back(commit); }

  std::vector<Entry> entries;
  std::vector<Commit> commits;
};

bool is_write_to(const std::string& file, const commits::Write& write, const std::string& repo) {
  return commits::work_tree_of(write, file) || write.path == resolve_path(repo, file);
}

// Deleting a folder deletes the files in it.
bool explains(const commits::Write& write, const git::Change& change, const std::string& repo) {
  for (std::string_view path = change.path; !path.empty() && path != "/"; path = parent_of(path)) {
    if (is_write_to(std::string{path}, write, repo)) {
      return true;
    }
    if (change.kind != git::Change::Kind::deleted) {
      break;
    }
  }
  return false;
}

// Notes the call on each of the files that it wrote, and gives their paths.
Strings note_writes(const Entry& entry, CommitReport& report) {
  Strings written;
  if (!may_have_had_effect(entry.call.kind, entry.call.outcome)) {
    return written;
  }
  std::vector<commits::Write> writes;
  for (const auto& path : entry.assessment.written) {
    writes.push_back({.path = with_slashes(path), .cwd = with_slashes(entry.call.cwd)});
  }
  for (auto& file : report.files) {
    if (std::ranges::any_of(
            writes, [&](const auto& write) { return explains(write, file.change, report.commit.repo); })) {
      file.written_by.push_back(entry.call.id);
      written.push_back(file.change.path);
    }
  }
  return written;
}

void add_what_git_knows(CommitReport& report, commits::Catalog& catalog) {
  const auto& hash = report.commit.hash;
  for (const auto& details : catalog.details({hash})) {
    report.authored = details.authored;
  }
  report.is_cut = catalog.repository().is_cut_at(hash);
  catalog.load_changes({hash});
  report.files.clear();
  for (auto& change : catalog.changes(hash)) {
    report.files.push_back({std::move(change)});
  }
}

void add_contributions(std::vector<Entry> entries, const commits::Origins& origins, CommitReport& report) {
  std::map<std::string, std::size_t> index_of_session;
  for (auto& entry : entries) {
    const auto [index, is_new] =
        index_of_session.try_emplace(entry.call.session, report.contributions.size());
    if (is_new) {
      report.contributions.emplace_back();
    }
    auto& contribution = report.contributions[index->second];
    // A call that led to an earlier commit is here for a file that it wrote.
    auto evidence = CommitEvidence::files;
    if (origins.asked_by_hash.contains(entry.commit)) {
      evidence = entry.commit_evidence.value_or(evidence);
    }
    contribution.evidence = std::min(contribution.evidence.value_or(evidence), evidence);

    const auto written = note_writes(entry, report);
    for (const auto& path : written) {
      add_unique(contribution.files, path);
    }
    (written.empty() ? contribution.others : contribution.writes).push_back(std::move(entry));
  }
  std::ranges::stable_sort(report.contributions, std::greater{},
                           [](const Contribution& one) { return one.files.size(); });
}

} // namespace

const Call& Contribution::first_call() const {
  const bool begins_with_write =
      others.empty() || (!writes.empty() && writes.front().call.time < others.front().call.time);
  return begins_with_write ? writes.front().call : others.front().call;
}

std::vector<Entry> Contribution::in_order() const {
  const auto moment = [](const Entry& entry) { return moment_of(entry.call); };
  std::vector<Entry> entries;
  std::ranges::merge(writes, others, std::back_inserter(entries), {}, moment, moment);
  return entries;
}

std::vector<Seq> CommitReport::events() const {
  std::vector<Seq> all;
  for (const auto& contribution : contributions) {
    for (const auto* entries : {&contribution.writes, &contribution.others}) {
      for (const auto& entry : *entries) {
        append(all, entry.call.events);
      }
    }
  }
  return all;
}

CommitReport report_on_commit(Timeline& timeline, const std::string& repo, const std::string& hash) {
  CommitReport report;
  Question question{.keep_old_hashes = true};
  timeline.restrict_to_commits(question, repo, {hash});
  const auto& origins = *question.commits;
  Collector found;
  walk(timeline, question, timeline.select(question), commits::Detail::with_successor, found);

  // Only the commit that the walk gave knows which call made it.
  const auto walked = std::ranges::find(found.commits, hash, &Commit::hash);
  report.commit =
      walked != found.commits.end() ? *walked : timeline.commit_named({{repo, host_name()}, hash});
  for (const auto& commit : found.commits) {
    if (commit.hash != hash && origins.asked_by_hash.contains(commit.hash)) {
      add_unique(report.earlier_versions, commit.hash);
    }
  }
  timeline.analysis().with_history([&](commits::History& history) {
    if (auto* catalog = history.repositories().catalog_of(repo)) {
      add_what_git_knows(report, *catalog);
    }
  });
  report.surely_no_call =
      found.entries.empty() && origins.was_watched && !commits::names_pull_request(report.commit.subject);
  add_contributions(std::move(found.entries), origins, report);
  return report;
}

} // namespace cmdwake::timeline
