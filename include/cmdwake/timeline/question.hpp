#pragma once

#include "cmdwake/commits/lineage.hpp"
#include "cmdwake/store/store.hpp"
#include "cmdwake/timeline/file_filter.hpp"

namespace cmdwake::timeline {

struct Question {
  store::CallFilter filter;

  // The store cannot test these by itself.
  std::optional<FileFilter> file;
  std::optional<Pattern> prompt; // or task
  bool running = false;
  bool flagged = false;
  Strings rules;
  std::optional<commits::Origins> commits;
  std::string repo_of_commits;
  bool keep_old_hashes = false; // name the version that a call led to, and not the commit that was asked for

  std::optional<std::size_t> limit; // the newest so many
  std::size_t context = 0;

  bool needs_analysis() const { return flagged || !rules.empty() || file || prompt || running || commits; }

  // By `flagged` and `rules`.
  bool asks_for(const cmdwake::rules::Finding& finding) const {
    const bool too_mild = flagged && finding.severity < cmdwake::rules::Severity::medium;
    const bool other_rule = !rules.empty() && std::ranges::count(rules, finding.rule->id) == 0;
    return !too_mild && !other_rule;
  }
  void drop_other_findings(cmdwake::rules::Assessment& assessment) const {
    std::erase_if(assessment.findings, [this](const auto& finding) { return !asks_for(finding); });
  }
};

struct Selection {
  std::vector<Moment> moments; // oldest first
  std::set<Seq> neighbours;
  bool cut = false; // the limit left older ones out
};

} // namespace cmdwake::timeline
