#include "cmdwake/render/columns.hpp"
#include "cmdwake/render/coverage.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/views.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::render {
namespace {

using report::Summary;
using rules::Severity;

// How many items of a list are shown. A line after it names the command that shows the rest.
constexpr std::size_t k_shown = 10;
constexpr std::size_t k_widest_quote = 200; // of a command or a prompt

template <typename Item>
std::span<const Item> newest(const std::vector<Item>& items, std::size_t count = k_shown) {
  return std::span{items}.last(std::min(count, items.size()));
}

template <typename Item>
std::span<const Item> foremost(const std::vector<Item>& items, std::size_t count = k_shown) {
  return std::span{items}.first(std::min(count, items.size()));
}

std::string or_unknown(const Strings& values) {
  return values.empty() ? "?" : one_line(join(values, ", "));
}

class Review {
public:
  Review(Terminal& out, const Summary& summary, const FiltersForHint& filters)
      : m_out(out), m_summary(summary), m_filters(filters) {}

  void print(std::string_view scope) {
    m_out.paragraph("", coverage_of(m_summary, scope), Style::bold);
    const auto doubts = doubts_about(m_summary);
    for (const auto& doubt : doubts) {
      m_out.paragraph("", doubt, Style::yellow);
    }
    if (doubts.empty()) {
      m_out.paragraph("", "Nothing suggests that the record is incomplete.");
    }
    if (has(Severity::high)) {
      heading("Look at this first");
      print_findings(Severity::high);
    }
    print_secrets();
    print_permissions();
    print_hosts();
    print_installed();
    print_events();
    if (!has(Severity::high) && !has(Severity::medium)) {
      heading("What this review covers");
      for (const auto& limit : limits_of(m_summary)) {
        m_out.paragraph("  ", limit);
      }
    }
  }

private:
  bool has(Severity severity) const {
    return std::ranges::any_of(m_summary.counts,
                               [&](const auto& count) { return count.first.severity == severity; });
  }

  void heading(std::string_view title) {
    m_out.line();
    m_out.line(m_out.styled(Style::bold, title));
  }

  void row(std::string_view margin, const std::string& printable, Style style = Style::plain) {
    m_out.line(std::string{margin} + m_out.styled(style, fitted(printable, m_out.room_after(margin.size()))));
  }

  // The command replaces the user's filters in `except`. The line is never cut, since it is there to be
  // copied.
  void more(std::size_t total, std::size_t shown, std::string_view command, std::string_view except = {}) {
    if (total > shown) {
      const auto hint = format("and {} more: cmdwake {} {}", total - shown, command,
                               m_filters(format("--limit {}", except)));
      m_out.line("  " + m_out.styled(Style::faint, one_line(trim(hint))));
    }
  }

  static std::string commit_text(const Occurrence& first) {
    if (first.commit.empty()) {
      return "none yet";
    }
    return format("{}  {}", short_hash(first.commit, first.commit_estimated), one_line(first.commit_subject));
  }

  void print_other_members(const report::FindingGroup& group) {
    constexpr std::size_t k_shown_members = 8;
    Strings others;
    for (const auto& member : foremost(group.members, k_shown_members + 1)) {
      if (member.call != group.worst.call) {
        const bool ran_well = member.outcome == Outcome::ok || member.outcome == Outcome::unknown;
        others.push_back(ran_well ? std::to_string(member.call)
                                  : format("{} ({})", member.call, name_of(member.outcome)));
      }
    }
    if (!others.empty()) {
      row("      ", "also    " + some_of(others, k_shown_members, group.worst.times - 1));
    }
  }

  void print_finding(const report::FindingGroup& group) {
    const auto& worst = group.worst;
    m_out.paragraph("  ", format("! {}{}", one_line(group.finding.message), times_text(worst.times)),
                    severity_style(group.finding.severity));
    row("      ", format("call    {}  {}  {}  {}", worst.call, date_and_time(worst.time),
                         name_of(worst.outcome), brief(worst.action)));
    if (!group.scripted_packages.empty()) {
      row("      ", "package " + first_few(group.scripted_packages) + ", with an install script");
    }
    if (!group.overlapping.empty()) {
      row("      ", format("beside  {}, which may have done it", calls_text(group.overlapping)));
    }
    if (!worst.task.empty()) {
      row("      ", "task    " + brief_quote(worst.task, 14));
    }
    if (worst.prompt != worst.task) {
      row("      ", "reply   " + brief_quote(worst.prompt, 14));
    }
    for (const auto& read : group.read_before) {
      row("      ", format("after   reading {} (call {})", one_line(read.source), read.call));
    }
    if (worst.in_repo) {
      row("      ", "commit  " + commit_text(worst));
    }
    print_other_members(group);
  }

  // A report is for reading even when it is piped; `show` has the whole text.
  static std::string brief(std::string_view text) { return fitted(one_line(text), k_widest_quote); }

  std::string brief_quote(std::string_view text, std::size_t used) const {
    return quoted(text, std::min(k_widest_quote, m_out.room_after(used)));
  }

  std::span<const report::FindingGroup> groups_of(const report::FindingClass& wanted) const {
    const auto class_of_group = [](const report::FindingGroup& group) {
      return report::class_of(group.finding);
    };
    return {std::ranges::lower_bound(m_summary.findings, wanted, std::less{}, class_of_group),
            std::ranges::upper_bound(m_summary.findings, wanted, std::less{}, class_of_group)};
  }

  void print_class_in_one_line(const report::FindingClass& kind, std::uint64_t count) {
    constexpr std::size_t k_shown_in_line = 3;
    const auto groups = groups_of(kind);
    Strings messages;
    for (const auto& group : groups.first(std::min(groups.size(), k_shown_in_line))) {
      messages.push_back(brief(group.finding.message));
    }
    if (groups.size() > k_shown_in_line) {
      messages.emplace_back("…");
    }
    row("  ", format("{} ×{}: {}", kind.rule->id, count, join(messages, "; ")), Style::faint);
  }

  void print_class_in_full(const report::FindingClass& kind) {
    const auto& rule = *kind.rule;
    const auto groups = groups_of(kind);
    const auto shown = kind.severity == Severity::high ? 2 * k_shown : k_shown;
    m_out.paragraph("  ", format("{} ({}): {}", rule.id, name_of(kind.severity), rule.reason), Style::faint);
    for (const auto& group : groups.first(std::min(groups.size(), shown))) {
      print_finding(group);
    }
    more(groups.size(), shown, format("query --rule {}", rule.id), "--rule");
  }

  void print_findings(Severity severity) {
    // A rule whose calls were all refused comes after the others.
    for (const bool refused : {false, true}) {
      for (const auto& [kind, count] : m_summary.counts) {
        if (kind.severity != severity ||
            (groups_of(kind).front().worst.outcome == Outcome::denied) != refused) {
          continue;
        }
        if (severity == Severity::low) {
          print_class_in_one_line(kind, count);
        } else {
          print_class_in_full(kind);
        }
      }
    }
  }

  void print_secrets() {
    if (m_summary.secrets.empty()) {
      return;
    }
    heading("Secrets to replace");
    Columns columns{{"KIND", "FIRST SEEN", "CALL", "IN", "NAME"}};
    for (const auto& [secret, first] : foremost(m_summary.secrets, 2 * k_shown)) {
      columns.add({{one_line(secret.kind), Style::yellow},
                   {date_and_time(first.time)},
                   {std::to_string(first.call)},
                   {secret.where},
                   {secret.name.empty() ? "?" : one_line(secret.name)}});
    }
    columns.print(m_out, "  ", {3, 1});
    more(m_summary.secrets.size(), 2 * k_shown,
         "query --rule secret-file --rule secret-command --rule secret-in-text --rule secret-in-output",
         "--rule");
  }

  void print_permissions() {
    heading("1. Where the agent could reach");
    const auto sessions = report::least_restrained_first(m_summary.sessions);
    Columns columns{{"SESSION", "AGENT", "STARTED", "PERMISSION MODE", "SANDBOX", "NETWORK"}};
    for (const auto* session : foremost(sessions)) {
      columns.add(
          {{session_label(session->label), Style::cyan},
           {one_line(session->session.agent)},
           {date_and_time(session->session.first)},
           {or_unknown(session->permission_modes), session->asks_nobody ? Style::yellow : Style::plain},
           {or_unknown(session->sandboxes), session->unconfined ? Style::yellow : Style::plain},
           {or_unknown(session->networks)}});
    }
    columns.print(m_out, "  ", {2}); // STARTED may be left out
    more(sessions.size(), k_shown, "sessions");
  }

  void print_hosts() {
    if (m_summary.hosts.empty()) {
      return;
    }
    m_out.line();
    Columns columns{{"HOST CONTACTED", "CALLS", "UPLOADS", "FIRST CALL", "FIRST UPLOAD", "BY"}};
    for (const auto& host : foremost(m_summary.hosts, 2 * k_shown)) {
      constexpr std::size_t k_max_host = 48;
      columns.add({{fitted(one_line(host.host), k_max_host)},
                   {std::to_string(host.calls)},
                   {std::to_string(host.uploads), host.uploads > 0 ? Style::yellow : Style::plain},
                   {std::to_string(host.first_call)},
                   {host.uploads > 0 ? std::to_string(host.first_upload) : "-"},
                   {one_line(join(host.programs, ", "))}});
    }
    columns.print(m_out, "  ", {3, 4});
    more(m_summary.hosts.size(), 2 * k_shown, "query --rule network", "--rule");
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
      row("  ", "No command asked for a package.");
    } else if (!asked.empty()) {
      print_packages(m_out, newest(asked, 2 * k_shown), "  ");
      more(asked.size(), 2 * k_shown, "packages", "PATTERN --regex");
    }
    auto left = indirect.size();
    for (const auto& [call, names] : indirect) {
      if (left-- <= k_shown) {
        row("  ", format("Call {} brought in {}: {}", call, counted(names.size(), "indirect package"),
                         some_of(names, 4, names.size())));
      }
    }
    more(indirect.size(), k_shown, "packages", "PATTERN --regex");
  }

  void print_task(const report::TaskGroup& task) {
    const auto& first = task.first;
    print_event("task", Style::cyan,
                format("{}  {}", date_and_time(first.time),
                       first.task.empty() ? "(no prompt was recorded)" : brief_quote(first.task, 28)));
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
    row("  ", text);
  }

  void print_events() {
    heading("3. What happened");
    if (has(Severity::high)) {
      row("  ", "The findings of high severity are at the top.");
    } else if (has(Severity::medium)) {
      row("  ", "No finding of high severity.");
    } else {
      row("  ", "No finding of high or medium severity.");
    }
    print_findings(Severity::medium);
    print_findings(Severity::low);
    for (const auto& task : newest(m_summary.tasks)) {
      print_task(task);
    }
    more(m_summary.task_count, k_shown, "query --all");
    for (const auto& failure : newest(m_summary.failures)) {
      print_event("failed", Style::red,
                  format("call {}{}: {}", failure.call, times_text(failure.times), brief(failure.action)));
    }
    more(m_summary.failures.size(), k_shown, "query --failed", "--failed --outcome");
    for (const auto& gap : newest(m_summary.gaps)) {
      print_event("gap", Style::red, format("{}  {}", date_and_time(gap.time), one_line(gap.reason)));
    }
    more(m_summary.gaps.size(), k_shown, "query --all");
    for (const auto& commit : newest(m_summary.commits)) {
      print_commit_event(commit);
    }
    more(m_summary.commit_count, k_shown, "query --all");
    if (m_summary.uncommitted_calls > 0) {
      print_uncommitted();
    }
  }

  Terminal& m_out;
  const Summary& m_summary;
  const FiltersForHint& m_filters;
};

} // namespace

void print_review(Terminal& out, const Summary& summary, std::string_view scope,
                  const FiltersForHint& filters) {
  Review{out, summary, filters}.print(scope);
}

} // namespace cmdwake::render
