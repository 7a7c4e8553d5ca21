#pragma once

#include "cmdwake/render/local_paths.hpp"
#include "cmdwake/render/terminal.hpp"
#include "cmdwake/report/summary.hpp"
#include "cmdwake/timeline/authorship.hpp"

#include <deque>
#include <variant>

namespace cmdwake::render {

// A review for a pull request or the summary of a CI job. It is given the calls, and then prints.
class MarkdownReview : public timeline::Listener {
public:
  // `changes` are those of the commits under review, which are in `repo`; nothing if it is not about commits.
  MarkdownReview(Terminal& out, const report::Summary& summary,
                 std::optional<std::vector<git::Change>> changes, std::string repo);

  void on_call(const timeline::Entry& entry) override;
  void on_commit(const Commit& commit, bool opening) override;
  void print(std::string_view scope);

private:
  // For recorded text: printable, cut, and without local folders.
  std::string line_of(std::string_view text) const;

  void print_title(std::string_view title);
  void print_left_out(std::size_t total, std::string_view command);
  void print_opening(std::string_view scope);
  void print_tasks();
  void print_files(std::vector<timeline::ChangedFile> files);
  void print_tests(const std::optional<timeline::TestRun>& run);
  void print_packages();
  void print_findings();
  void print_secrets();
  void print_calls();

  Terminal& m_out;
  const report::Summary& m_summary;
  std::optional<std::vector<git::Change>> m_changes;
  std::string m_repo;
  LocalPaths m_paths;
  timeline::Authorship m_authorship;
  std::deque<std::variant<timeline::Entry, Commit>> m_newest_items;
  std::uint64_t m_calls_left_out = 0;
};

} // namespace cmdwake::render
