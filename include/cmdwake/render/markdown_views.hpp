#pragma once

#include "cmdwake/render/local_paths.hpp"
#include "cmdwake/render/packages.hpp"
#include "cmdwake/render/show_facts.hpp"
#include "cmdwake/report/summary.hpp"
#include "cmdwake/timeline/commit_report.hpp"

namespace cmdwake::render {

// `--format markdown`, for a pull request or the summary of a CI job.

// Lists calls under their tasks, with the commits and gaps among them.
class MarkdownTimeline : public timeline::Listener {
public:
  explicit MarkdownTimeline(Terminal& out, bool with_hosts = false) : m_out(out), m_with_hosts(with_hosts) {}
  // For readers on other machines.
  MarkdownTimeline(Terminal& out, LocalPaths hidden) : m_out(out), m_hidden(std::move(hidden)) {}

  void on_call(const timeline::Entry& entry) override;
  void on_commit(const Commit& commit, bool opening) override;
  void on_gap(const Gap& gap) override;

private:
  std::string without_hidden(std::string_view text) const;
  std::string heading_for(const timeline::Entry& entry) const;
  std::string item_for(const timeline::Entry& entry) const;
  void print_paragraph(const std::string& markdown);

  Terminal& m_out;
  bool m_with_hosts = false;
  std::optional<LocalPaths> m_hidden;
  std::string m_heading;
  std::optional<std::pair<std::string, Seq>> m_prompt; // the session and the prompt last named
  bool m_started = false;
};

void print_markdown(Terminal& out, const CallDetails& details);
void print_markdown(Terminal& out, const timeline::LineReport& report);
void print_markdown(Terminal& out, const timeline::CommitReport& report);
void print_markdown(Terminal& out, std::span<const report::SessionSummary> sessions);
void print_markdown(Terminal& out, std::span<const PackageRow> rows);

// Parts that several of these share.
// Recorded text as one printable line, cut so that many fit in a comment.
std::string shortened_line(std::string_view text);
// The title, in quotes.
std::string markdown_task(std::string_view title);

} // namespace cmdwake::render
