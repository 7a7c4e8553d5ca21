#include "cmdwake/render/markdown_views.hpp"

#include "cmdwake/render/fields.hpp"
#include "cmdwake/render/markdown.hpp"
#include "cmdwake/render/next_steps.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/printable.hpp"
#include "cmdwake/report/sessions.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::render {

namespace {

// GitHub takes 65,536 characters in a comment. `show` has the whole of each text.
constexpr std::size_t k_widest_text = 300;

void print_facts_as_list(Terminal& out, const std::vector<Fact>& facts) {
  for (const auto& fact : facts) {
    const auto value = fact.is_code ? markdown_code(fact.printable) : markdown_prose(fact.printable);
    out.line(fact.label.empty() ? "  - and " + value : format("- **{}:** {}", fact.label, value));
  }
}

} // namespace

std::string shortened_line(std::string_view text) {
  return fitted(one_line(trim(text)), k_widest_text);
}

std::string markdown_task(std::string_view title) {
  if (title.empty()) {
    return "no prompt was recorded";
  }
  return format("\"{}\"", markdown_prose(shortened_line(title)));
}

std::string MarkdownTimeline::without_hidden(std::string_view text) const {
  return m_hidden ? m_hidden->shortened(text) : std::string{text};
}

std::string MarkdownTimeline::heading_for(const timeline::Entry& entry) const {
  const auto& call = entry.call;
  auto text = day_heading(call.time);
  if (m_with_hosts && !call.host.empty()) {
    text += " on " + markdown_code(one_line(call.host));
  }
  if (const auto& folder = call.repo.empty() ? entry.project : call.repo; !folder.empty()) {
    text += " in " + markdown_code(m_hidden ? one_line(base_name(folder)) : place_text(folder));
  }
  return text;
}

std::string MarkdownTimeline::item_for(const timeline::Entry& entry) const {
  const auto& call = entry.call;
  const auto tests = call.tests == TestResult::none ? "" : format(", tests {}", name_of(call.tests));
  auto item = format("- {} {}: {}{} (call {})", format_local(call.time, "%H:%M:%S"),
                     markdown_code(shortened_line(without_hidden(entry.action()))), outcome_in_words(entry),
                     tests, call.id);
  for (const auto& finding : entry.assessment.findings) {
    if (finding.severity >= rules::Severity::medium) {
      item += format("\n  - **{}:** {}", name_of(finding.severity),
                     markdown_prose(shortened_line(without_hidden(finding.message))));
    }
  }
  return item;
}

void MarkdownTimeline::print_paragraph(const std::string& markdown) {
  if (std::exchange(m_started, true)) {
    m_out.line();
  }
  m_out.line(markdown);
}

void MarkdownTimeline::on_call(const timeline::Entry& entry) {
  if (auto heading = heading_for(entry); heading != m_heading) {
    print_paragraph("#### " + heading);
    m_heading = std::move(heading);
    m_prompt.reset();
  }
  if (std::pair prompt{entry.call.session, entry.prompt_id}; m_prompt != prompt) {
    m_prompt = std::move(prompt);
    auto text = format("**Task** for {}: {}", markdown_prose(one_line(entry.call.agent)),
                       markdown_task(without_hidden(entry.title())));
    if (entry.prompt != entry.task) {
      text += ", then " + markdown_task(entry.prompt);
    }
    print_paragraph(text);
    m_out.line();
  }
  m_out.line(item_for(entry));
}

void MarkdownTimeline::on_commit(const Commit& commit, bool opening) {
  if (opening) {
    return;
  }
  auto text = format("**Commit** {}: {}", markdown_code(short_hash(commit.hash)),
                     markdown_prose(shortened_line(without_hidden(commit.subject))));
  if (const auto fate = fate_of(commit); !fate.empty()) {
    text += format(" ({})", markdown_prose(fate));
  }
  print_paragraph(text);
  m_prompt.reset();
}

void MarkdownTimeline::on_gap(const Gap& gap) {
  print_paragraph(format("**Gap** in the record at {}: {}", date_and_time(gap.time),
                         markdown_prose(shortened_line(gap.reason))));
  m_prompt.reset();
}

void print_markdown(Terminal& out, const CallDetails& details) {
  const auto& call = details.entry.call;
  out.line(format("### Call {}: {}\n", call.id, markdown_prose(one_line(call.tool))));
  print_facts_as_list(out, facts_of(details));
  for (const auto& [title, text] : texts_of(details)) {
    out.line(format("\n**{}**\n", title));
    print_markdown_block(out, text);
  }
  if (details.aftermath) {
    out.line(format("\n**{}**\n", k_next_steps_title));
    print_facts_as_list(out, next_steps_after(details.entry, *details.aftermath));
  }
}

void print_markdown(Terminal& out, const timeline::LineReport& report) {
  out.line(format("### {}\n", markdown_code(one_line(format("{}:{}", report.path, report.number)))));
  print_markdown_block(out, report.text);
  out.line();
  print_facts_as_list(out, facts_of(report, k_widest_text));
}

void print_markdown(Terminal& out, const timeline::CommitReport& report) {
  out.line(format("### Commit {}: {}\n", markdown_code(short_hash(report.commit.hash)),
                  markdown_prose(shortened_line(report.commit.subject))));
  print_facts_as_list(out, facts_of(report));
  if (!report.files.empty()) {
    std::vector<Strings> rows{{"File", "Change", "Written by"}};
    for (const auto& file : report.files) {
      rows.push_back({one_line(file.change.path), std::string{name_of(file.change.kind)},
                      writers_text(file, report.unwatched_commands)});
    }
    out.line();
    print_markdown_table(out, rows);
  }
  for (const auto& contribution : report.contributions) {
    out.line();
    MarkdownTimeline list{out};
    for (const auto& entry : contribution.in_order()) {
      if (!is_routine(entry)) {
        list.on_call(entry);
      }
    }
  }
}

void print_markdown(Terminal& out, std::span<const report::SessionSummary> sessions) {
  std::vector<Strings> rows{
      {"Session", "Agent", "Started", "Commands", "Failed", "Flagged", "Commits", "Where", "Title"}};
  for (const auto& summary : sessions) {
    const auto& session = summary.session;
    rows.push_back({session_label(summary.label), one_line(session.agent), date_and_time(session.first),
                    std::to_string(summary.commands), std::to_string(summary.failed),
                    std::to_string(summary.flagged), std::to_string(summary.commits.size()),
                    place_text(session.repo.empty() ? session.cwd : session.repo),
                    shortened_line(summary.title)});
  }
  print_markdown_table(out, rows);
  for (const auto& [reason, labels] : report::partial_sessions(sessions)) {
    out.line("\nNote: " + markdown_prose(partly_recorded(first_few(labels), reason)));
  }
}

void print_markdown(Terminal& out, std::span<const PackageRow> rows) {
  std::vector<Strings> table{{"Package", "Version", "From", "Note", "Call", "Outcome", "Commit", "Task"}};
  for (const auto& row : rows) {
    const auto& package = row.installed.package;
    const auto& call = row.installed.install->occurrence;
    auto notes = notes_on_package(package);
    if (row.match) {
      notes.emplace(notes.begin(), name_of(*row.match));
    }
    if (!row.scripted.empty()) {
      notes.push_back("install script: " + first_few(row.scripted));
    }
    if (!row.installed.lock.path.empty()) {
      notes.push_back("inferred from " + one_line(row.installed.lock.path));
    }
    const auto name = row.dependencies > 0 ? format("{} locked", row.dependencies) : one_line(package.name);
    table.push_back({name, package.version.empty() ? "?" : one_line(package.version), package.ecosystem,
                     join(notes, ", "), std::to_string(call.call), std::string{name_of(call.outcome)},
                     short_hash(call.commit, call.commit_estimated), shortened_line(call.title)});
  }
  print_markdown_table(out, table);
}

} // namespace cmdwake::render
