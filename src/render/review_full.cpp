// `review --full`: every group and table.

#include "cmdwake/render/coverage.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/review.hpp"
#include "cmdwake/render/views.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::render {
namespace {

using report::Summary;
using rules::Severity;

std::string or_unknown(const Strings& values) {
  return values.empty() ? "not recorded" : one_line(join(values, ", "));
}

class FullReview {
public:
  FullReview(Terminal& out, const Review& review) : m_out(out), m_review(review), m_summary(review.summary) {}

  void print() {
    print_opening();
    if (m_summary.has(Severity::high)) {
      heading("Look at this first");
      print_findings(Severity::high);
    }
    if (!m_summary.secrets.empty()) {
      heading("Secrets to replace");
      m_out.lines(lines_on_secrets(m_out, m_summary));
    }
    print_permissions();
    print_hosts();
    print_installed();
    print_events();
    heading("What this review covers");
    for (const auto& limit : limits_of(m_summary)) {
      m_out.paragraph("  ", limit);
    }
  }

private:
  void heading(std::string_view title) {
    m_out.line();
    m_out.line(m_out.styled(Style::bold, title));
  }

  void row(const std::string& printable) {
    m_out.line("  " + fitted(printable, std::min(m_out.room_after(2), k_widest_line)));
  }

  // The line is never cut, since its command is there to be copied.
  void note_bound(std::uint64_t count, std::string_view command, std::string_view except = {}) {
    if (count >= Summary::k_max_groups) {
      m_out.line("  " +
                 m_out.styled(Style::faint, format("A list stops at {}. All are in: {}",
                                                   Summary::k_max_groups, m_review.hint(command, except))));
    }
  }

  void print_opening() {
    m_out.paragraph("", coverage_of(m_summary, m_review.scope), Style::bold);
    if (const auto left_out = left_out_of(m_summary); !left_out.empty()) {
      m_out.paragraph("", left_out);
    }
    const auto doubts = doubts_about(m_summary);
    for (const auto& doubt : doubts) {
      m_out.paragraph("", doubt, Style::yellow);
    }
    if (doubts.empty()) {
      m_out.paragraph("", lack_of_doubts(m_summary));
    }
    if (m_summary.repositories.size() > 1) {
      m_out.line();
      m_out.lines(lines_on_repositories(m_out, m_summary));
    }
  }

  void print_findings(Severity severity) {
    for (const auto& [kind, count] : m_summary.counts) {
      if (kind.severity != severity) {
        continue;
      }
      m_out.lines(lines_on_class(m_out, kind));
      std::size_t groups = 0;
      for (const auto& group : m_summary.findings) {
        if (report::class_of(group.finding) == kind) {
          m_out.lines(lines_on_finding(m_out, m_summary, group, true));
          ++groups;
        }
      }
      note_bound(groups, format("query --rule {}", kind.rule->id), "--rule");
    }
  }

  void print_permissions() {
    heading("1. Where the agent could reach");
    auto sessions = report::least_restrained_first(m_summary.sessions);
    const auto silent = std::erase_if(
        sessions, [](const auto* session) { return !session->asks_nobody && session->sandboxes.empty(); });
    Columns columns{{"SESSION", "AGENT", "STARTED", "PERMISSION MODE", "SANDBOX", "NETWORK"}};
    for (const auto* session : sessions) {
      columns.add(
          {{session_label(session->label), Style::cyan},
           {one_line(session->session.agent)},
           {date_and_time(session->session.first)},
           {or_unknown(session->permission_modes), session->asks_nobody ? Style::yellow : Style::plain},
           {or_unknown(session->sandboxes), session->unconfined ? Style::yellow : Style::plain},
           {one_line(join(session->networks, ", "))}});
    }
    if (!sessions.empty()) {
      columns.print(m_out, "  ", {2}); // STARTED may be left out
    }
    if (silent > 0) {
      row(format("Not listed: {} with no record of a sandbox, or of running without asking.",
                 counted(silent, "session")));
    }
  }

  void print_hosts() {
    if (m_summary.hosts.empty()) {
      return;
    }
    m_out.line();
    Columns columns{{"HOST CONTACTED", "CALLS", "UPLOADS", "FIRST CALL", "FIRST UPLOAD", "BY"}};
    for (const auto& host : m_summary.hosts) {
      constexpr std::size_t k_max_host = 48;
      columns.add({{fitted(one_line(host.host), k_max_host)},
                   {std::to_string(host.calls)},
                   {std::to_string(host.uploads), host.uploads > 0 ? Style::yellow : Style::plain},
                   {std::to_string(host.first_call)},
                   {host.uploads > 0 ? std::to_string(host.first_upload) : "-"},
                   {one_line(join(host.programs, ", "))}});
    }
    columns.print(m_out, "  ", {3, 4});
    note_bound(m_summary.hosts.size(), "query --rule network", "--rule");
  }

  void print_installed() {
    heading("2. What came in");
    std::vector<report::PackageGroup> asked;
    std::map<Seq, Strings> indirect; // by call
    for (const auto& group : m_summary.packages) {
      if (group.package.requested || !group.package.looks_like.empty()) {
        asked.push_back(group);
      } else {
        indirect[group.first.call].push_back(group.package.name);
      }
    }
    if (m_summary.packages.empty()) {
      m_out.paragraph("  ", packages_in_short(m_summary));
    } else if (!asked.empty()) {
      print_packages(m_out, asked, "  ");
    }
    for (const auto& [call, names] : indirect) {
      row(format("Call {} brought in {}: {}", call, counted(names.size(), "indirect package"),
                 some_of(names, 4, names.size())));
    }
  }

  void print_task(const report::TaskGroup& task) {
    const auto& first = task.first;
    print_event("task", Style::cyan,
                format("{}  {}", date_and_time(first.time),
                       first.task.empty() ? "(no prompt was recorded)"
                                          : in_quotes(first.title, m_out.room_after(28))));
    auto text = format("{} from call {}", counted(first.times, "call"), first.call);
    if (task.failed > 0) {
      text += format(", {} failed", task.failed);
    }
    if (task.flagged > 0) {
      text += format(", {} flagged", task.flagged);
    }
    Strings commits;
    for (const auto& hash : task.commits) {
      commits.push_back(short_hash(hash));
    }
    if (!commits.empty()) {
      text += "; led to " + some_of(commits, 3, commits.size());
    }
    if (!task.files.empty()) {
      text += "; wrote " + some_of(task.files, 3, task.files.size());
    }
    print_event("", Style::plain, text);
  }

  void print_event(std::string_view label, Style style, const std::string& printable) {
    constexpr std::size_t k_label_width = 8;
    m_out.line("  " + m_out.styled(style, padded(std::string{label}, k_label_width)) +
               fitted(printable, m_out.room_after(2 + k_label_width)));
  }

  void print_commit_event(const Commit& commit) {
    auto notes = commit.made_by ? format("by call {}", *commit.made_by) : one_line(commit.author);
    if (const auto fate = fate_of(commit); !fate.empty()) {
      notes += "; " + fate;
    }
    print_event("commit", Style::yellow,
                format("{}  {}  ({})", short_hash(commit.hash), one_line(commit.subject), notes));
  }

  void print_uncommitted() {
    auto text = "No commit found for " + counted(m_summary.uncommitted_calls, "call");
    if (!m_summary.uncommitted_files.empty()) {
      text += ", which wrote " + one_line(join(m_summary.uncommitted_files, ", "));
    }
    row(text);
  }

  void print_events() {
    heading("3. What happened");
    row(m_summary.has(Severity::high) ? "The findings of high severity are at the top."
                                      : verdict_on(m_summary));
    print_findings(Severity::medium);
    if (m_summary.shows(Severity::low)) {
      print_findings(Severity::low);
    }
    for (const auto& task : m_summary.tasks) {
      print_task(task);
    }
    note_bound(m_summary.task_count, "query --all");
    for (const auto& gap : m_summary.gaps) {
      print_event("gap", Style::red, format("{}  {}", date_and_time(gap.time), one_line(gap.reason)));
    }
    for (const auto& commit : m_summary.commits) {
      print_commit_event(commit);
    }
    note_bound(m_summary.commit_count, "query --all");
    if (m_summary.uncommitted_calls > 0) {
      print_uncommitted();
    }
  }

  Terminal& m_out;
  const Review& m_review;
  const Summary& m_summary;
};

} // namespace

void print_full_review(Terminal& out, const Review& review) {
  FullReview{out, review}.print();
}

} // namespace cmdwake::render
