#include "cmdwake/timeline/commit_report.hpp"

#include "cmdwake/timeline/walk.hpp"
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

// Returns the commit's changes.
std::vector<git::Change> add_what_git_knows(CommitReport& report, commits::Catalog& catalog) {
  const auto& hash = report.commit.hash;
  for (const auto& details : catalog.details({hash})) {
    report.authored = details.authored;
    report.is_merge = details.parents.size() > 1;
  }
  report.is_cut = catalog.repository().is_cut_at(hash);
  catalog.load_changes({hash});
  return catalog.changes(hash);
}

void add_files(std::vector<git::Change> changes, const std::vector<Entry>& entries, CommitReport& report) {
  Authorship authorship;
  for (const auto& entry : entries) {
    authorship.add(entry);
  }
  report.files = authorship.writers_of(std::move(changes), report.commit.repo);
  report.last_tests = authorship.last_tests(report.files);
  report.unwatched_commands = authorship.unwatched_commands();
}

void add_contributions(std::vector<Entry> entries, const commits::Origins& origins, CommitReport& report) {
  std::map<std::string, std::size_t> index_of_session;
  std::map<Seq, Strings> files_by_call;
  for (const auto& [change, written_by] : report.files) {
    for (const auto call : written_by) {
      files_by_call[call].push_back(change.path);
    }
  }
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

    const auto& written = files_by_call[entry.call.id];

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
  std::vector<git::Change> changes;
  timeline.analysis().with_history([&](commits::History& history) {
    if (auto* catalog = history.repositories().catalog_of(repo)) {
      changes = add_what_git_knows(report, *catalog);
    }
  });
  add_files(std::move(changes), found.entries, report);
  report.surely_no_call =
      found.entries.empty() && origins.was_watched && !commits::names_pull_request(report.commit.subject);
  add_contributions(std::move(found.entries), origins, report);
  return report;
}

} // namespace cmdwake::timeline
