#include "cmdwake/setup/doctor.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/git/repository.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/store/database.hpp"
#include "cmdwake/store/spool.hpp"
#include "cmdwake/store/store.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"
#include "cmdwake/util/system_log.hpp"
#include "saved_sessions.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace cmdwake::setup {
namespace {

using agents::Agent;
using Status = Check::Status;

std::string when(Time time) {
  return format_local(time, "%Y-%m-%d %H:%M");
}

void check_spool(const std::string& path, std::vector<Check>& checks) {
  try {
    const auto backlog = store::Spool{path}.backlog();
    if (backlog.events > 0) {
      checks.push_back({Status::warning,
                        format("{} in the spool, waiting for the store", counted(backlog.events, "event")),
                        "end the program that holds the store's lock, or mend the store"});
    }
    if (backlog.unreadable_files > 0) {
      checks.push_back({Status::warning,
                        format("{} in the spool cannot be read", counted(backlog.unreadable_files, "file")),
                        "check who owns the files in " + store::spool_folder(path) + ", or upgrade cmdwake"});
    }
  } catch (const Error& error) {
    checks.push_back({Status::broken, error.what(), error.remedy()});
  }
}

void check_permissions(const std::string& store, std::vector<Check>& checks) {
  auto nearest = store;
  while (!path_exists(nearest) && nearest.size() > 1) {
    nearest = std::string{parent_of(nearest)};
  }
  if (access(nearest.c_str(), W_OK) != 0 ||
      (nearest == store && access(std::string{parent_of(store)}.c_str(), W_OK) != 0)) {
    checks.push_back({Status::broken, format("you cannot write to {}", abbreviate_home(nearest)),
                      "correct its owner and permissions"});
  }
  for (const auto& path : {store, store + "-wal", store::spool_folder(store)}) {
    if (struct stat status{}; stat(path.c_str(), &status) == 0 && (status.st_mode & 0077U) != 0) {
      checks.push_back({Status::warning, format("other users have permissions on {}", abbreviate_home(path)),
                        "chmod go-rwx " + abbreviate_home(path)});
    }
  }
}

// A dynamic build may meet another SQLite than it was built with, and FTS5 and JSON are options of SQLite's
// build.
void check_sqlite(std::vector<Check>& checks) {
  store::Database trial{":memory:", store::Database::Access::write};
  try {
    trial.execute(
        "CREATE VIRTUAL TABLE trial USING fts5(text, tokenize=trigram); SELECT * FROM json_each('[]')");
  } catch (const Error&) {
    checks.push_back({Status::broken,
                      format("SQLite {} is too old, or was built without FTS5 or JSON",
                             trial.value<std::string>("SELECT sqlite_version()")),
                      "install SQLite 3.34 or later, with both"});
  }
}

std::vector<Check> check_store(const std::string& path, std::optional<store::Store>& store,
                               const Config& config) {
  std::vector<Check> checks;
  check_sqlite(checks);
  try {
    store.emplace(path);
    const auto events = static_cast<std::uint64_t>(store->journal().head().seq);
    if (store->exists()) {
      checks.push_back({Status::ok, format("{} holds {}", abbreviate_home(path), counted(events, "event"))});
    } else {
      checks.push_back({Status::note, abbreviate_home(path) + " will be made by the first event"});
    }
    if (const auto gaps = store->tables().gaps(k_earliest, k_latest, {}, {}); !gaps.empty()) {
      checks.push_back({Status::warning,
                        format("{} in the record; the last, on {}: {}", counted(gaps.size(), "gap"),
                               when(gaps.back().time), gaps.back().reason),
                        "`cmdwake import` fills in what the agents' own logs hold"});
    }
  } catch (const Error& error) {
    store.reset();
    checks.push_back({Status::broken, error.what(), error.remedy()});
  }
  check_permissions(path, checks);
  check_spool(path, checks);
  if (path_exists(store::mirror_outage_file(path))) {
    checks.push_back({Status::warning, "the mirror failed when it was last written to",
                      "start the syslog daemon, or check the mirror's path"});
  }
  if (is_unusable_mirror(config.mirror)) {
    checks.push_back({Status::warning, format("the mirror does not work: {}", k_no_system_log),
                      std::string{k_instead_of_system_log}});
  }
  for (const auto& problem : config.problems) {
    checks.push_back({Status::warning, problem, "correct the file"});
  }
  return checks;
}

// "git version 2.39.5", perhaps with more after it. Before 2.30, `git rev-parse` lacks --end-of-options.
bool is_too_old(std::string_view version) {
  constexpr std::pair<std::int64_t, std::int64_t> k_least{2, 30};
  const auto number = after(version, "version ");
  const auto major_part = leading_integer(number);
  const auto minor_part = leading_integer(after(number, "."));
  return major_part && minor_part && std::pair{*major_part, *minor_part} < k_least;
}

// The hooks need no git, so its failure breaks no recording.
Check check_git() {
  const auto version = run_to_end({{"git", "--version"}, current_environment(), "", 10s}).output;
  if (is_too_old(version)) {
    return {Status::warning, format("{} is too old to tie calls to commits", trim(version)),
            "install git 2.30 or later"};
  }
  if (const auto tree = git::WorkTree::find(current_folder())) {
    const auto name = abbreviate_home(tree->root());
    if (const auto reason = git::why_git_fails(tree->root()); !reason.empty()) {
      return {Status::warning, format("git cannot read {}: {}", name, reason),
              "until git works here, calls cannot be tied to this repository's commits"};
    }
    return {Status::ok, "git can read " + name};
  }
  if (version.empty()) {
    return {Status::warning, "git is not installed or does not start, so calls cannot be tied to commits",
            "install git"};
  }
  return {Status::note, "git runs, but this folder is in no repository, so none was tried"};
}

void check_sessions(const Agent& agent, const std::vector<SavedLog>& logs, store::Store& store,
                    agents::Examination& found) {
  try {
    compare_with_store(agent, logs, store, found);
  } catch (const Error& error) {
    found.recording.push_back({Status::warning,
                               format("its sessions were not compared with the store: {}", error.what()),
                               error.remedy()});
  }
}

// `install` sets up agents that are not on the machine yet, and hooks that wait for one break nothing.
void weigh_by_use(const Agent& agent, bool in_use, agents::Examination& found) {
  if (in_use && !found.installed) {
    found.recording.push_back({Status::warning, "no hook is installed, so it is not being recorded",
                               format("run `cmdwake install {}`", agent.facts.id)});
  } else if (!found.installed) {
    found.recording.push_back({Status::note, "not found on this machine"});
  }
  if (!in_use) {
    lower_to_warnings(found.recording);
  }
}

} // namespace

std::vector<CheckGroup> examine(const std::string& store_path, const Config& config) {
  std::optional<store::Store> store;
  std::vector<CheckGroup> groups{{"store", {}, "Store", check_store(store_path, store, config)},
                                 {"git", {}, "Git", {check_git()}}};
  std::vector<CheckGroup> exposures;
  bool any_recorded = false;
  for (const auto* agent : agents::all()) {
    const auto& facts = agent->facts;
    auto found = agent->setup.examine(store_path);
    const auto logs = saved_logs(*agent);
    const bool in_use = found.has_settings || !logs.empty() || agent->is_present();
    if (found.installed || in_use) {
      if (store) {
        check_sessions(*agent, logs, *store, found);
      }
      exposures.push_back({"exposure", facts.id, format("How far can {} reach?", facts.title),
                           std::move(found.exposure), !in_use});
    }
    any_recorded |= found.installed && !any_is_broken(found.recording);
    weigh_by_use(*agent, in_use, found);
    groups.push_back(
        {"recording", facts.id, format("Is {} recorded?", facts.title), std::move(found.recording), !in_use});
  }
  if (!any_recorded) {
    groups.push_back({"recording",
                      {},
                      "Recording",
                      {{Status::broken, "no agent is being recorded",
                        "mend what is listed above, or run `cmdwake install`"}}});
  }
  append(groups, exposures);
  return groups;
}

} // namespace cmdwake::setup
