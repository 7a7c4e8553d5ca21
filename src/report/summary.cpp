#include "cmdwake/report/summary.hpp"

#include "cmdwake/report/installs.hpp"
#include "cmdwake/report/quotes.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <unordered_set>

namespace cmdwake::report {
namespace {

using analysis::Reading;

constexpr auto k_max_groups = Summary::k_max_groups;

// The group with this name. A new one is made by `make`, unless there are `limit` already: then it is null.
template <typename Group, typename Make>
Group* group_for(std::unordered_map<std::string, std::size_t>& index, const std::string& name,
                 std::vector<Group>& groups, std::size_t limit, Make make) {
  if (const auto found = index.find(name); found != index.end()) {
    return &groups[found->second];
  }
  if (index.size() >= limit) {
    return nullptr;
  }
  index.emplace(name, groups.size());
  groups.push_back(make());
  return &groups.back();
}

// Its texts are filled in at the end, for the few that are kept.
Occurrence occurrence_at(const Reading& reading) {
  return {.call = reading.moment.id, .time = reading.moment.time, .outcome = reading.outcome};
}

const std::string& place_of(const Reading& reading) {
  const auto& context = *reading.context;
  return context.repo.empty() ? context.project : context.repo;
}

bool installs_from_files(const packages::InstallerRun& run) {
  using packages::LockUse;
  return !run.requirement_files.empty() || run.lock_use == LockUse::syncs || run.lock_use == LockUse::obeys;
}

void add_secret(const rules::Secret& secret, std::vector<rules::Secret>& secrets) {
  const auto is_same = [&](const rules::Secret& other) {
    return other.kind == secret.kind && other.name == secret.name;
  };
  if (secrets.size() < Summary::k_max_files && std::ranges::none_of(secrets, is_same)) {
    secrets.push_back(secret);
  }
}

void add_written_files(const Reading& reading, Strings& files) {
  if (reading.outcome == Outcome::denied || reading.outcome == Outcome::failed) {
    return;
  }
  const auto& project = reading.context->project;
  for (const std::string_view path : reading.assessment.written) {
    if (files.size() < Summary::k_max_files && is_within(path, project) && path.size() > project.size()) {
      add_unique(files, path.substr(project.size() + (project.ends_with('/') ? 0 : 1)));
    }
  }
}

// Who else may have made a lasting change. Each look at the lock files starts git, so only the first few get
// one.
void add_suspects(std::vector<FindingGroup>& groups, timeline::Timeline& timeline) {
  constexpr std::size_t k_max_calls = 20;
  auto tables = timeline.store().tables();
  std::map<Seq, Strings> packages_by_call;
  for (auto& group : groups) {
    if (group.finding.rule->id != "persistence") {
      continue;
    }
    const auto id = group.worst.call;
    const auto call = tables.call(id).value_or(Call{});
    group.overlapping = tables.calls_overlapping(call);
    if (group.finding.severity != rules::Severity::high || call.changes.listed() == 0) {
      continue;
    }
    if (!packages_by_call.contains(id) && packages_by_call.size() < k_max_calls) {
      packages_by_call[id] = scripted_packages_of(group.worst, timeline);
    }
    if (const auto found = packages_by_call.find(id); found != packages_by_call.end()) {
      group.scripted_packages = found->second;
    }
  }
}

class Tally {
public:
  void add(const Reading& reading) {
    ++m_summary.calls;
    m_summary.first = std::min(m_summary.first, reading.moment.time);
    m_summary.last = std::max(m_summary.last, reading.moment.time);
    if (reading.time_estimated) {
      ++m_summary.estimated;
    }
    if (reading.kind == ToolKind::shell) {
      note_command(reading);
    }
    m_sessions.add(reading);
    note_repository(reading);
    note_commits(reading);
    note_findings(reading);
    note_packages(reading);
    note_secrets(reading);
    note_hosts(reading);
    note_task(reading);
  }

  Summary finish(timeline::Timeline& timeline) {
    auto& summary = m_summary;
    summary.sessions = m_sessions.finish(timeline.store());
    summary.pruned_before = timeline.store().tables().pruned_before();
    summary.erasures = timeline.store().tables().erasures();
    for (auto& task : m_tasks) {
      summary.tasks.push_back(std::move(task.group));
    }
    std::vector<timeline::Timeline::CommitName> newest;
    for (const auto& [position, name] : m_newest_commits) {
      newest.push_back(name);
    }
    summary.commits = timeline.commits_named(newest, commits::Detail::plain);
    std::ranges::stable_sort(summary.findings, [](const FindingGroup& a, const FindingGroup& b) {
      if (class_of(a.finding) != class_of(b.finding)) {
        return class_of(a.finding) < class_of(b.finding);
      }
      // What a call shows by itself is surer than what follows from an earlier one.
      const auto weight_of = [](const FindingGroup& group) {
        return std::pair{progress_of(group.worst.outcome), group.finding.cause == 0};
      };
      return weight_of(a) > weight_of(b);
    });
    std::ranges::stable_sort(summary.hosts, std::greater{}, [](const HostGroup& host) {
      return std::pair{host.uploads > 0, host.calls};
    });
    std::ranges::stable_sort(summary.repositories, std::greater{}, [](const RepositoryGroup& group) {
      return std::tuple{group.high, group.flagged, group.calls};
    });
    return std::move(summary);
  }

private:
  struct OpenTask {
    TaskGroup group;
    std::int64_t text_hash = 0;
  };

  void note_command(const Reading& reading) {
    ++m_summary.commands;
    ++m_summary.outcomes[reading.outcome];
    if (!reading.understood) {
      ++m_summary.not_understood;
    }
  }

  void note_repository(const Reading& reading) {
    const auto& root = reading.context->repo;
    auto& group =
        *group_for(m_repositories, root, m_summary.repositories, npos, [&] { return RepositoryGroup{root}; });
    ++group.calls;
    group.first = std::min(group.first, reading.moment.time);
    group.last = std::max(group.last, reading.moment.time);
    if (reading.assessment.flagged()) {
      ++group.flagged;
      if (reading.assessment.findings.front().severity == rules::Severity::high) {
        ++group.high;
      }
    }
  }

  void count_calls_by_rule(const std::vector<rules::Finding>& findings) {
    for (auto finding = findings.begin(); finding != findings.end(); ++finding) {
      const bool is_worst_of_rule =
          std::ranges::find(findings, finding->rule, &rules::Finding::rule) == finding;
      if (is_worst_of_rule) {
        auto& counts = m_summary.calls_by_rule[finding->rule];
        ++counts.all;
        if (finding->severity != rules::Severity::low) {
          ++counts.flagged;
        }
      }
    }
  }

  void note_commits(const Reading& reading) {
    const auto& context = *reading.context;
    if (context.repo.empty()) {
      return;
    }
    if (reading.links.empty()) {
      ++m_summary.uncommitted_calls;
      add_written_files(reading, m_summary.uncommitted_files);
    }
    for (const auto& link : reading.links) {
      if (m_commits[context.place.repo].insert(link.hash).second) {
        ++m_summary.commit_count;
        m_newest_commits.insert({link.position, {context.place, link.hash}});
      }
      if (m_newest_commits.size() > k_max_groups) {
        m_newest_commits.erase(m_newest_commits.begin());
      }
    }
  }

  void note_findings(const Reading& reading) {
    count_calls_by_rule(reading.assessment.findings);
    for (const auto& finding : reading.assessment.findings) {
      ++m_summary.counts[class_of(finding)];
      const auto make = [&] {
        return FindingGroup{finding, place_of(reading), occurrence_at(reading),
                            reading.assessment.read_before};
      };
      auto* group =
          group_for(m_findings[class_of(finding)], finding.message, m_summary.findings, k_max_groups, make);
      if (group == nullptr) {
        continue;
      }
      const auto times = group->worst.times + 1;
      if (progress_of(reading.outcome) > progress_of(group->worst.outcome)) {
        group->finding = finding;
        group->place = place_of(reading);
        group->worst = occurrence_at(reading);
        group->read_before = reading.assessment.read_before;
      }
      group->worst.times = times;
      if (group->members.size() < Summary::k_max_members) {
        group->members.push_back({reading.moment.id, reading.outcome});
      }
    }
  }

  void note_packages(const Reading& reading) {
    constexpr std::size_t k_max_packages = 20000;
    if (reading.outcome != Outcome::denied &&
        std::ranges::any_of(reading.assessment.installers, installs_from_files)) {
      ++m_summary.installs_from_files;
    }
    for (const auto& package : reading.assessment.packages) {
      const auto name =
          format("{} {} {} {}", package.ecosystem, package.name, package.version, name_of(reading.outcome));
      const auto make = [&] { return PackageGroup{package, occurrence_at(reading)}; };
      if (auto* group = group_for(m_packages, name, m_summary.packages, k_max_packages, make)) {
        ++group->first.times;
      }
    }
  }

  void note_secrets(const Reading& reading) {
    for (const auto& secret : reading.assessment.secrets) {
      const auto& place = place_of(reading);
      const auto name = secret.file.empty()
                            ? format("{}\n\n{}", place, secret.name.empty() ? secret.kind : secret.name)
                            : format("{}\n{}", place, secret.file);
      const auto make = [&] { return SecretGroup{.place = place, .first = occurrence_at(reading)}; };
      if (auto* group = group_for(m_secrets, name, m_summary.secrets, k_max_groups, make)) {
        add_secret(secret, group->secrets);
      }
    }
  }

  void note_hosts(const Reading& reading) {
    if (reading.outcome == Outcome::denied) {
      return;
    }
    const auto id = reading.moment.id;
    for (const auto& use : reading.assessment.hosts) {
      const auto make = [&] { return HostGroup{.host = use.host, .first_call = id}; };
      // Plain fetches cannot crowd out a host that was sent something.
      auto* group =
          group_for(m_hosts, use.host, m_summary.hosts, use.sends ? 2 * k_max_groups : k_max_groups, make);
      if (group == nullptr) {
        continue;
      }
      add_unique(group->programs, use.program);
      if (std::exchange(group->last_call, id) != id) {
        ++group->calls;
      }
      if (use.sends && std::exchange(group->last_upload, id) != id) {
        ++group->uploads;
      }
      if (use.sends && group->first_upload == 0) {
        group->first_upload = id;
      }
    }
  }

  TaskGroup& task_of(const Reading& reading) {
    const auto& context = *reading.context;
    const auto dropped = m_summary.task_count - m_tasks.size();
    const auto last = m_last_tasks.find(context.session);
    if (last != m_last_tasks.end() && last->second >= dropped) {
      if (auto& task = m_tasks[last->second - dropped]; task.text_hash == context.task_hash) {
        return task.group;
      }
    }
    if (m_tasks.size() == k_max_groups) {
      m_tasks.pop_front();
    }
    m_last_tasks[context.session] = m_summary.task_count++;
    return m_tasks.emplace_back(OpenTask{{context.session, occurrence_at(reading)}, context.task_hash}).group;
  }

  void note_task(const Reading& reading) {
    auto& task = task_of(reading);
    ++task.first.times;
    if (reading.kind == ToolKind::shell && reading.outcome == Outcome::failed) {
      ++task.failed;
    }
    if (reading.assessment.flagged()) {
      ++task.flagged;
    }
    add_written_files(reading, task.files);
    if (!reading.links.empty()) {
      add_unique(task.commits, reading.links.front().hash);
    }
  }

  using Index = std::unordered_map<std::string, std::size_t>;

  Summary m_summary;
  SessionTally m_sessions;
  std::map<FindingClass, Index> m_findings;
  Index m_repositories;
  Index m_packages;
  Index m_secrets;
  Index m_hosts;
  std::deque<OpenTask> m_tasks;
  std::unordered_map<std::string, std::uint64_t>
      m_last_tasks; // of each session, counted from the very first task
  std::map<std::string, std::unordered_set<std::string>> m_commits; // by repository
  std::multimap<Moment, timeline::Timeline::CommitName> m_newest_commits;
};

} // namespace

bool FindingClass::operator<(const FindingClass& other) const {
  if (severity != other.severity) {
    return severity > other.severity;
  }
  return std::pair{rules::rank_of(*rule), rule->id} < std::pair{rules::rank_of(*other.rule), other.rule->id};
}

bool Summary::has(rules::Severity severity) const {
  return std::ranges::any_of(counts, [&](const auto& count) { return count.first.severity == severity; });
}

Summary summarise(const timeline::Question& question, const timeline::Selection& selection,
                  timeline::Timeline& timeline) {
  Tally tally;
  timeline.for_each_reading(question, selection.moments, [&](Reading& reading) {
    question.drop_other_findings(reading.assessment);
    tally.add(reading);
  });
  auto summary = tally.finish(timeline);
  summary.only_flagged = question.flagged;
  summary.only_rules = question.rules;
  summary.gaps = timeline.gaps_among(question, selection);
  add_quotes(summary, question, timeline);
  add_suspects(summary.findings, timeline);
  return summary;
}

} // namespace cmdwake::report
