#include "cmdwake/render/markdown_review.hpp"

#include "cmdwake/render/coverage.hpp"
#include "cmdwake/render/markdown.hpp"
#include "cmdwake/render/markdown_views.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::render {
namespace {

// With these limits a review of ordinary work fits in a comment on a pull request.
constexpr std::size_t k_max_timeline_items = 150;
constexpr std::size_t k_max_listed = 40;

struct Task {
  std::string title;
  std::uint64_t calls = 0;
  Strings commits;
};

// A task that was taken up again, or given to several sessions, stands once.
std::vector<Task> tasks_of(const report::Summary& summary) {
  std::vector<Task> tasks;
  for (const auto& group : summary.tasks) {
    auto task = std::ranges::find(tasks, group.first.title, &Task::title);
    if (task == tasks.end()) {
      task = tasks.insert(task, {group.first.title});
    }
    task->calls += group.first.times;
    for (const auto& hash : group.commits) {
      add_unique(task->commits, markdown_code(short_hash(hash)));
    }
  }
  return tasks;
}

// Each version once, with the call that got furthest. Look-alikes come first, so that no limit hides them.
std::vector<report::PackageGroup> packages_of(const report::Summary& summary) {
  auto groups = summary.packages;
  std::ranges::stable_sort(groups, std::greater{}, [](const report::PackageGroup& group) {
    const auto outcome = group.first.outcome;
    return std::tuple{!group.package.looks_like.empty(), group.package.requested, progress_of(outcome),
                      outcome == Outcome::ok};
  });
  std::set<std::string> seen;
  std::vector<report::PackageGroup> distinct;
  for (auto& group : groups) {
    if (seen.insert(format("{} {} {}", group.package.ecosystem, group.package.name, group.package.version))
            .second) {
      distinct.push_back(std::move(group));
    }
  }
  return distinct;
}

// The repositories have their bare names, since their folders mean nothing to a reader elsewhere.
std::string name_of_place(std::string_view folder) {
  return one_line(base_name(folder));
}

} // namespace

MarkdownReview::MarkdownReview(Terminal& out, const report::Summary& summary,
                               std::optional<std::vector<git::Change>> changes, std::string repo)
    : m_out(out), m_summary(summary), m_changes(std::move(changes)), m_repo(std::move(repo)) {
  m_paths.add_work_tree(m_repo); // and with it our own home folder
}

void MarkdownReview::on_call(const timeline::Entry& entry) {
  m_paths.add_work_tree(entry.root);
  m_paths.add_work_tree(entry.call.repo);
  m_authorship.add(entry);
  if (is_routine(entry)) {
    return;
  }
  m_newest_items.emplace_back(entry);
  while (m_newest_items.size() > k_max_timeline_items) {
    if (std::holds_alternative<timeline::Entry>(m_newest_items.front())) {
      ++m_calls_left_out;
    }
    m_newest_items.pop_front();
  }
}

void MarkdownReview::on_commit(const Commit& commit, bool opening) {
  if (!opening) {
    m_newest_items.emplace_back(commit);
  }
}

std::string MarkdownReview::line_of(std::string_view text) const {
  return shortened_line(m_paths.shortened(text));
}

void MarkdownReview::print_title(std::string_view title) {
  m_out.line(format("\n### {}\n", title));
}

void MarkdownReview::print_left_out(std::size_t total, std::string_view command) {
  if (total > k_max_listed) {
    m_out.line(format("\nThere are {} more, which `{}` lists.", total - k_max_listed, command));
  }
}

void MarkdownReview::print_opening(std::string_view scope) {
  m_out.line("## What the agents did\n");
  if (m_summary.calls == 0) {
    m_out.line(format("No call was recorded among {}, so nothing could be checked.",
                      markdown_prose(line_of(scope))));
  } else {
    m_out.line(markdown_prose(coverage_of(m_summary, m_paths.shortened(scope), name_of_place)));
  }
  // Whoever reviews commits expects the rest of the record to be left out.
  if (const auto left_out = left_out_of(m_summary); m_summary.calls > 0 && !m_changes && !left_out.empty()) {
    m_out.line("\n" + left_out);
  }
  for (const auto& doubt : doubts_about(m_summary)) {
    m_out.line("\n**Note:** " + markdown_prose(doubt));
  }
}

void MarkdownReview::print_tasks() {
  print_title("Tasks");
  const auto tasks = tasks_of(m_summary);
  for (const auto& task : std::span{tasks}.first(std::min(tasks.size(), k_max_listed))) {
    auto outcome = counted(task.calls, "call");
    if (!task.commits.empty()) {
      outcome += "; led to " + some_of(task.commits, 3, task.commits.size());
    }
    m_out.line(format("- {} ({})", markdown_task(m_paths.shortened(task.title)), outcome));
  }
  print_left_out(tasks.size() + m_summary.task_count - m_summary.tasks.size(), "cmdwake review --full");
}

// Those that no call accounts for come first.
void MarkdownReview::print_files(std::vector<timeline::ChangedFile> files) {
  print_title("Files");
  const auto unwatched = m_authorship.unwatched_commands();
  std::stable_partition(files.begin(), files.end(), [](const auto& file) { return file.written_by.empty(); });
  for (const auto& file : std::span{files}.first(std::min(files.size(), k_max_listed))) {
    m_out.line(
        format("- {}: {}", markdown_code(shortened_line(file.change.path)), writers_text(file, unwatched)));
  }
  print_left_out(files.size(), m_changes ? "git log --stat" : "cmdwake review --full");
  if (const auto doubt = doubt_about_writers(files, unwatched); !doubt.empty()) {
    m_out.line("\n" + doubt);
  }
  if (files.empty()) {
    m_out.line("None of these calls is known to have written a file of the project.");
  }
  if (!m_changes && unwatched > 0) {
    m_out.line(format("\n{} may have changed files unseen.", counted(unwatched, "command")));
  }
}

void MarkdownReview::print_tests(const std::optional<timeline::TestRun>& run) {
  print_title("Tests");
  if (!run) {
    m_out.line("No test run with a known result is among these calls.");
    return;
  }
  m_out.line(format("The last run with a known result **{}**: {} (call {}).", name_of(run->result),
                    markdown_code(line_of(run->command)), run->call));
  if (run->later_writes > 0) {
    m_out.line(format("After it, {} wrote to the files above.", counted(run->later_writes, "call")));
  }
}

void MarkdownReview::print_packages() {
  print_title("New packages");
  const auto groups = packages_of(m_summary);
  if (groups.empty()) {
    m_out.line(packages_in_short(m_summary));
    return;
  }
  std::vector<Strings> rows{{"Package", "Version", "From", "Note", "Call", "Outcome"}};
  for (const auto& [package, first] : std::span{groups}.first(std::min(groups.size(), k_max_listed))) {
    rows.push_back({line_of(package.name), package.version.empty() ? "?" : line_of(package.version),
                    package.ecosystem, join(notes_on_package(package), ", "), std::to_string(first.call),
                    std::string{name_of(first.outcome)}});
  }
  print_markdown_table(m_out, rows);
  print_left_out(groups.size(), "cmdwake packages");
}

void MarkdownReview::print_findings() {
  print_title("Findings");
  std::size_t count = 0;
  for (const auto& group : m_summary.findings) {
    const auto& finding = group.finding;
    const auto& worst = group.worst;
    if (finding.severity < rules::Severity::medium || ++count > k_max_listed) {
      continue;
    }
    m_out.line(format("- **{}**, {}: {}{}", name_of(finding.severity),
                      markdown_code(one_line(finding.rule->id)), markdown_prose(line_of(finding.message)),
                      times_text(worst.times)));
    m_out.line(format("  - Call {} at {}, {}: {}", worst.call, date_and_time(worst.time),
                      name_of(worst.outcome), markdown_code(line_of(worst.action))));
    m_out.line("  - Task: " + markdown_task(m_paths.shortened(worst.title)));
    if (!worst.commit.empty()) {
      m_out.line("  - Commit: " + markdown_code(short_hash(worst.commit, worst.commit_estimated)));
    }
  }
  print_left_out(count, "cmdwake query --flagged");
  if (count == 0) {
    m_out.line(verdict_on(m_summary));
  }
  print_secrets();
}

void MarkdownReview::print_secrets() {
  const auto& secrets = m_summary.secrets;
  if (secrets.empty()) {
    return;
  }
  print_title("Secrets to replace");
  std::vector<Strings> rows{{"First seen in call", "Project", "From", "What"}};
  for (const auto& group : std::span{secrets}.first(std::min(secrets.size(), k_max_listed))) {
    rows.push_back({std::to_string(group.first.call), name_of_place(group.place),
                    m_paths.shortened(origin_of(group)), names_of(group)});
  }
  print_markdown_table(m_out, rows);
  print_left_out(secrets.size(), "cmdwake review --full");
}

void MarkdownReview::print_calls() {
  m_out.line("\n<details>\n<summary>The calls, and what was checked</summary>\n");
  for (const auto& limit : limits_of(m_summary)) {
    m_out.line(limit + "\n");
  }
  m_out.line(
      "A path that starts with `.` is in the work tree. Calls that only read, search or plan are left out.");
  if (m_calls_left_out > 0) {
    m_out.line(format("So are the oldest {}.", counted(m_calls_left_out, "other call")));
  }
  m_out.line();
  MarkdownTimeline list{m_out, m_paths};
  for (const auto& item : m_newest_items) {
    if (const auto* entry = std::get_if<timeline::Entry>(&item)) {
      list.on_call(*entry);
    } else {
      list.on_commit(std::get<Commit>(item), false);
    }
  }
  m_out.line("\n</details>");
}

void MarkdownReview::print(std::string_view scope) {
  print_opening(scope);
  if (m_summary.calls == 0) {
    return;
  }
  const bool is_urgent = m_summary.has(rules::Severity::high);
  if (is_urgent) {
    print_findings();
  }
  const auto files = m_changes ? m_authorship.writers_of(*m_changes, m_repo) : m_authorship.written_files();
  print_tasks();
  print_files(files);
  print_tests(m_authorship.last_tests(files));
  print_packages();
  if (!is_urgent) {
    print_findings();
  }
  print_calls();
}

} // namespace cmdwake::render
