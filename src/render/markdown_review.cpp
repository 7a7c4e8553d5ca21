#include "cmdwake/render/coverage.hpp"
#include "cmdwake/render/markdown.hpp"
#include "cmdwake/render/markdown_views.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/printable.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::render {
namespace {

// With these limits a review of ordinary work fits in a comment on a pull request.
constexpr std::size_t k_max_timeline_items = 150;
constexpr std::size_t k_max_listed = 40;

void print_section_title(Terminal& out, std::string_view title) {
  out.line(format("\n### {}\n", title));
}

void print_left_out(Terminal& out, std::size_t total, std::string_view command) {
  if (total > k_max_listed) {
    out.line(format("\nThere are {} more, which `cmdwake {}` lists.", total - k_max_listed, command));
  }
}

void print_finding_item(Terminal& out, const report::FindingGroup& group) {
  const auto& [finding, worst] = std::tie(group.finding, group.worst);
  out.line(format("- **{}**, {}: {}{}", name_of(finding.severity), markdown_code(one_line(finding.rule->id)),
                  markdown_prose(one_line(finding.message)), times_text(worst.times)));
  out.line(format("  - Call {} at {}, {}: {}", worst.call, date_and_time(worst.time), name_of(worst.outcome),
                  markdown_action(worst.action)));
  out.line("  - Task: " + markdown_task(worst.task, worst.prompt));
  if (!worst.commit.empty()) {
    out.line("  - Commit: " + markdown_code(short_hash(worst.commit, worst.commit_estimated)));
  }
}

void print_findings_section(Terminal& out, const report::Summary& summary) {
  print_section_title(out, "Findings");
  std::size_t count = 0;
  for (const auto& group : summary.findings) {
    if (group.finding.severity >= rules::Severity::medium && ++count <= k_max_listed) {
      print_finding_item(out, group);
    }
  }
  print_left_out(out, count, "query --flagged");
  if (count > 0) {
    return;
  }
  out.line(verdict_on(summary) + "\n");
  for (const auto& limit : limits_of(summary)) {
    out.line("- " + limit);
  }
}

void print_secrets_section(Terminal& out, const report::Summary& summary) {
  if (summary.secrets.empty()) {
    return;
  }
  print_section_title(out, "Secrets to replace");
  std::vector<Strings> rows{{"First seen in call", "Project", "From", "What"}};
  for (const auto& group : summary.secrets) {
    if (rows.size() <= k_max_listed) {
      rows.push_back(
          {std::to_string(group.first.call), place_text(group.place), origin_of(group), names_of(group)});
    }
  }
  print_markdown_table(out, rows);
  print_left_out(out, summary.secrets.size(), "review --full");
}

void print_packages_section(Terminal& out, const report::Summary& summary) {
  print_section_title(out, "Packages");
  std::vector<Strings> rows{{"Package", "Version", "From", "Note", "Call", "Outcome"}};
  // Those that look like another come first, so that the limit does not hide them.
  auto groups = summary.packages;
  std::ranges::stable_sort(groups, {}, [](const report::PackageGroup& group) {
    return std::pair{group.package.looks_like.empty(), !group.package.requested};
  });
  for (const auto& [package, first] : groups) {
    if (rows.size() <= k_max_listed) {
      rows.push_back({one_line(package.name), package.version.empty() ? "?" : one_line(package.version),
                      package.ecosystem, join(notes_on_package(package), ", "), std::to_string(first.call),
                      std::string{name_of(first.outcome)}});
    }
  }
  if (groups.empty()) {
    out.line(packages_in_short(summary));
    return;
  }
  print_markdown_table(out, rows);
  print_left_out(out, groups.size(), "packages");
}

} // namespace

void MarkdownReview::on_call(const timeline::Entry& entry) {
  if (is_routine(entry)) {
    return;
  }
  m_items.emplace_back(entry);
  while (m_items.size() > k_max_timeline_items) {
    if (std::holds_alternative<timeline::Entry>(m_items.front())) {
      ++m_calls_left_out;
    }
    m_items.pop_front();
  }
}

void MarkdownReview::on_commit(const Commit& commit, bool opening) {
  if (!opening) {
    m_items.emplace_back(commit);
  }
}

void MarkdownReview::print(Terminal& out, const report::Summary& summary, std::string_view scope) const {
  out.line("## What the agents did\n");
  if (summary.calls == 0) {
    out.line(format("No call was recorded among {}, so nothing could be checked.",
                    markdown_prose(one_line(scope))));
  } else {
    out.line(markdown_prose(coverage_of(summary, scope)));
  }
  if (const auto left_out = left_out_of(summary); summary.calls > 0 && !left_out.empty()) {
    out.line("\n" + left_out);
  }
  for (const auto& doubt : doubts_about(summary)) {
    out.line("\n**Note:** " + markdown_prose(doubt));
  }
  if (summary.calls == 0) {
    return;
  }
  print_findings_section(out, summary);
  print_secrets_section(out, summary);
  print_packages_section(out, summary);
  print_section_title(out, "Tasks and commands");
  out.line("Calls that only read, search or plan are left out.");
  if (m_calls_left_out > 0) {
    out.line(format("So are the oldest {}.", counted(m_calls_left_out, "other call")));
  }
  out.line();
  MarkdownTimeline list{out};
  for (const auto& item : m_items) {
    if (const auto* entry = std::get_if<timeline::Entry>(&item)) {
      list.on_call(*entry);
    } else {
      list.on_commit(std::get<Commit>(item), false);
    }
  }
}

} // namespace cmdwake::render
