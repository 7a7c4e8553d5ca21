#pragma once

#include "cmdwake/report/sessions.hpp"

namespace cmdwake::report {

struct GroupMember {
  Seq call = 0;
  Outcome outcome = Outcome::unknown;
};

// The calls that have the same message and severity from one rule.
struct FindingGroup {
  rules::Finding finding;
  std::string place; // the repository, or else the project, of `worst`
  Occurrence worst;  // the first that ran, or else that failed, or else was refused; `times` counts all
  std::vector<rules::Source> read_before; // that one
  std::vector<GroupMember> members;       // in order, up to Summary::k_max_members
  Strings scripted_packages;    // for a lasting change during an install: those with an install script
  std::vector<Seq> overlapping; // for a lasting change: the calls that may have made it instead
};

// Secrets that should be replaced, since an agent has seen them: those of one file, or one of no known file.
struct SecretGroup {
  std::string place;                  // the repository, or else the project
  std::vector<rules::Secret> secrets; // at least one, and up to Summary::k_max_files
  Occurrence first;
};

struct RepositoryGroup {
  std::string root; // empty for the calls outside any
  std::uint64_t calls = 0;
  std::uint64_t flagged = 0;
  std::uint64_t high = 0;
  Time first = k_latest;
  Time last = k_earliest;
};

struct CallCounts {
  std::uint64_t all = 0;
  std::uint64_t flagged = 0;
};

struct HostGroup {
  std::string host;
  std::uint64_t calls = 0;
  std::uint64_t uploads = 0; // the calls that sent it data
  Seq first_call = 0;
  Seq last_call = 0;
  Seq first_upload = 0; // 0 if there is none
  Seq last_upload = 0;
  Strings programs;
};

// A run of one session's calls that had the same task.
struct TaskGroup {
  std::string session;
  Occurrence first; // its `times` counts the calls
  std::uint64_t failed = 0;
  std::uint64_t flagged = 0;
  Strings files; // that it wrote, as seen from the project, up to Summary::k_max_files
  Strings commits;
};

// One rule's findings of one severity. The most severe come first.
struct FindingClass {
  rules::Severity severity;
  const rules::Rule* rule;

  bool operator==(const FindingClass&) const = default;
  bool operator<(const FindingClass& other) const;
};

inline FindingClass class_of(const rules::Finding& finding) {
  return {finding.severity, finding.rule};
}

struct PackageGroup {
  packages::Package package;
  Occurrence first;
};

// What a review says. Repeats are grouped, and the lists are bounded.
struct Summary {
  std::uint64_t calls = 0;
  std::uint64_t commands = 0;
  std::map<Outcome, std::uint64_t> outcomes; // of commands
  std::uint64_t not_understood = 0;
  std::uint64_t estimated = 0;
  Time first = k_latest;
  Time last = k_earliest;
  std::vector<RepositoryGroup> repositories; // the most flagged first

  // What the question left out.
  std::uint64_t other_calls = 0;
  bool only_flagged = false;
  Strings only_rules;

  std::vector<SessionSummary> sessions; // oldest first
  std::vector<FindingGroup> findings;   // by class; within one, those that ran first
  std::map<FindingClass, std::uint64_t> counts;
  std::map<const rules::Rule*, CallCounts> calls_by_rule;
  std::vector<SecretGroup> secrets;
  std::vector<HostGroup> hosts; // those with uploads first, then by calls
  std::vector<TaskGroup> tasks; // oldest first; only the newest k_max_groups
  std::uint64_t task_count = 0;
  std::vector<PackageGroup> packages;
  std::uint64_t installs_from_files = 0; // calls such as `npm ci`, whose packages only files name
  std::vector<Gap> gaps;
  std::vector<Commit> commits; // oldest first; only the newest k_max_groups
  std::uint64_t commit_count = 0;
  std::uint64_t uncommitted_calls = 0;
  Strings uncommitted_files;
  std::optional<Time> pruned_before;        // output from before this time is gone, and perhaps events too
  std::vector<store::ErasureNote> erasures; // of the whole store, since one may have removed a matching call
  Strings muted_rules;
  std::size_t rules_checked = 0;

  bool is_filtered() const { return other_calls > 0 || only_flagged || !only_rules.empty(); }
  bool has(rules::Severity severity) const;
  // Findings of low severity are facts to filter by, so a report has them only if their rule was asked for.
  bool shows(rules::Severity severity) const {
    return severity != rules::Severity::low || !only_rules.empty();
  }

  static constexpr std::size_t k_max_groups = 1000; // of each class of finding, and of the other lists
  static constexpr std::size_t k_max_members = 1000;
  static constexpr std::size_t k_max_files = 200;
};

// Counts only the findings that the question asks for.
Summary summarise(const timeline::Question& question, const timeline::Selection& selection,
                  timeline::Timeline& timeline);

} // namespace cmdwake::report
