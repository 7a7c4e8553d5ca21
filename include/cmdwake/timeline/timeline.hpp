#pragma once

#include "cmdwake/analysis/analysis.hpp"
#include "cmdwake/timeline/entry.hpp"
#include "cmdwake/timeline/question.hpp"

namespace cmdwake::timeline {

// Finds the calls that a question asks about, and gives them with all that is known of them.
class Timeline {
public:
  Timeline(store::Store& store, const Config& config, const Progress& progress = no_progress)
      : m_store(store), m_analysis(store, config, progress), m_progress(progress) {}

  store::Store& store() { return m_store; }
  analysis::Analysis& analysis() { return m_analysis; }

  // Narrows the question to the calls that led to these commits, or to earlier versions of them.
  void restrict_to_commits(Question& question, const std::string& repo, const Strings& hashes);
  // The files that those commits change, each once. Nothing if there are no such commits, or git lacks them.
  std::optional<std::vector<git::Change>> changes_of(const Question& question);
  Selection select(const Question& question);
  std::uint64_t count(const Question& question);
  std::vector<Gap> gaps_among(const Question& question, const Selection& selection);

  // These give the calls that still exist, in order. The first is several times quicker.
  void for_each_reading(const Question& question, std::span<const Moment> moments,
                        const std::function<void(analysis::Reading&)>& visit);
  void for_each_page(const Question& question, std::span<const Moment> moments,
                     const std::function<void(std::vector<Entry>&)>& visit);
  Entry entry_for(Call call);

  // What the repository, or else the record, says about commits that calls led to.
  struct CommitName {
    Workplace place;
    std::string hash;
  };
  std::vector<Commit> commits_named(std::span<const CommitName> names, commits::Detail detail);
  Commit commit_named(const CommitName& name) {
    return commits_named({&name, 1}, commits::Detail::with_files).front();
  }

private:
  std::vector<Moment> candidates_for(const Question& question);
  bool passes(const Question& question, const analysis::Reading& reading);
  std::vector<Moment> select_by_analysis(const Question& question, std::size_t wanted);
  void add_neighbours(const Question& question, Selection& selection);
  std::vector<analysis::Reading> readings_for(const Question& question, std::span<const Moment> page);

  store::Store& m_store;
  analysis::Analysis m_analysis;
  Progress m_progress;
};

} // namespace cmdwake::timeline
