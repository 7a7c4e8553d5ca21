#pragma once

#include "cmdwake/report/summary.hpp"

#include <unordered_map>

namespace cmdwake::render {

inline constexpr std::size_t k_max_page_calls = 50000;

// The review as one page that needs nothing else. Recorded text reaches it only as JSON, which its
// script puts into text nodes, and its policy forbids every other script and every request.
class Page : public timeline::Listener {
public:
  explicit Page(std::function<std::string(const Call&)> output_of) : m_output_of(std::move(output_of)) {}

  void on_call(const timeline::Entry& entry) override;
  void on_commit(const Commit& commit, bool opening) override;
  void on_gap(const Gap& gap) override;

  // `why_empty` is shown if there was no call.
  std::string finish(const report::Summary& summary, std::string_view scope,
                     std::string_view why_empty) const;

private:
  std::uint64_t index_of_prompt(const std::string& prompt);

  std::function<std::string(const Call&)> m_output_of;
  // The contents of JSON arrays.
  std::string m_items;
  std::string m_findings;
  std::string m_reads;
  // Hundreds of calls may share a prompt, so each is written once.
  Strings m_prompts;
  std::unordered_map<std::string, std::uint64_t> m_prompt_indexes;
};

} // namespace cmdwake::render
