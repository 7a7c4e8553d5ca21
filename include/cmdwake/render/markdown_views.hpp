#pragma once

#include "cmdwake/render/packages.hpp"
#include "cmdwake/render/show_facts.hpp"
#include "cmdwake/report/summary.hpp"
#include "cmdwake/timeline/commit_report.hpp"

#include <deque>
#include <variant>

namespace cmdwake::render {

// `--format markdown`, for a pull request or the summary of a CI job.

// Lists calls under their tasks, with the commits and gaps among them.
class MarkdownTimeline : public timeline::Listener {
public:
  explicit MarkdownTimeline(Terminal& out, bool with_hosts = false) : m_out(out), m_with_hosts(with_hosts) {}

  void on_call(const timeline::Entry& entry) override;
  void on_commit(const Commit& commit, bool opening) override;
  void on_gap(const Gap& gap) override;

private:
  void print_paragraph(const std::string& markdown);

  Terminal& m_out;
  bool m_with_hosts;
  std::string m_heading;
  std::optional<std::pair<std::string, Seq>> m_prompt; // the session and the prompt last named
  bool m_started = false;
};

// Keeps the newest calls of a review, to list them after its findings.
class MarkdownReview : public timeline::Listener {
public:
  void on_call(const timeline::Entry& entry) override;
  void on_commit(const Commit& commit, bool opening) override;
  void print(Terminal& out, const report::Summary& summary, std::string_view scope) const;

private:
  std::deque<std::variant<timeline::Entry, Commit>> m_items;
  std::uint64_t m_calls_left_out = 0;
};

void print_markdown(Terminal& out, const CallDetails& details);
void print_markdown(Terminal& out, const timeline::LineReport& report);
void print_markdown(Terminal& out, const timeline::CommitReport& report);
void print_markdown(Terminal& out, std::span<const report::SessionSummary> sessions);
void print_markdown(Terminal& out, std::span<const PackageRow> rows);

// Parts that several of these share.
std::string markdown_task(std::string_view task, std::string_view reply);
std::string markdown_action(std::string_view action);

} // namespace cmdwake::render
