#pragma once

#include "cmdwake/timeline/summary.hpp"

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

  std::string finish(const timeline::Summary& summary, std::string_view scope) const;

private:
  void add(const std::string& json);

  std::function<std::string(const Call&)> m_output_of;
  std::string m_items;
};

} // namespace cmdwake::render
