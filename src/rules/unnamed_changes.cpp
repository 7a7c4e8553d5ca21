// The part of `persistence` that goes by what was seen to change, and not by the command's words.

#include "cmdwake/shell/purpose.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "facts.hpp"
#include "places.hpp"

#include <algorithm>

namespace cmdwake::rules {

namespace {

// As in "during the install of left-pad". Empty unless the call ran the install scripts of strangers. Those
// of a system's package manager are meant to set up services.
std::string install_in(const Facts& facts) {
  constexpr std::size_t k_max_named = 5;
  using packages::LockUse;
  Strings names;
  bool installs = false;
  for (const auto& package : facts.installs.packages) {
    if (package.requested && package.ecosystem != "apt") {
      add_unique(names, package.name);
    }
  }
  for (const auto& run : facts.installs.runs) {
    if (run.ecosystem != "apt" && run.lock_use != LockUse::looks_up && run.lock_use != LockUse::syncs_first) {
      installs = true;
      std::ranges::for_each(run.local_projects,
                            [&](const std::string& folder) { add_unique(names, folder); });
    }
  }
  if (names.empty()) {
    return installs ? "an install" : "";
  }
  if (names.size() > k_max_named) {
    names.resize(k_max_named);
    names.emplace_back("…");
  }
  return "the install of " + join(names, ", ");
}

// By its name alone, since people link such files to a folder of dot files.
bool is_named_as_changed(const std::string& path, const Facts& facts) {
  return std::ranges::any_of(facts.reach.paths, [&](const PathUse& use) {
    const bool fills_folder =
        is_within(path, use.path) && start_up_place_of(use.path, facts.around) != nullptr;
    return use.changes() && !listed(use.program, "mkdir chmod chown touch") &&
           (base_name(use.path) == base_name(path) || fills_folder);
  });
}

// As with `git config` or `npm login`.
bool is_set_by_command(const std::string& path, const Facts& facts) {
  return std::ranges::any_of(facts.line.invocations, [&](const shell::Invocation& invocation) {
    const auto& words = invocation.arguments;
    const bool is_its_file = contains(path.substr(path.rfind("/.") + 1), invocation.program);
    return is_its_file && !words.empty() && listed(words[0].text, "config login adduser logout lfs remote");
  });
}

// As with `crontab FILE`, whose words the table of deeds judges.
bool has_lasting_deed(const Facts& facts) {
  return std::ranges::any_of(facts.acts,
                             [](const Act& act) { return act.known.table->rule == "persistence"; });
}

// Many projects put their git hooks in place with each install. An installer prints the project's own scripts
// as it runs them, and is silent about those of its dependencies.
bool ran_projects_set_up(const Facts& facts) {
  return contains_any(facts.output(), {" prepare\n", " prepare$", " prepare /", "$ husky", "$ lefthook"});
}

} // namespace

void unnamed_changes(const Facts& facts, Verdicts& verdicts) {
  if (facts.call.changes.listed() == 0) {
    return;
  }
  const auto install = install_in(facts);
  const auto& around = facts.around;
  verdicts.point_at(nullptr);
  for (const auto& [path, kind] : facts.call.changes.by_path()) {
    const auto* watched = watched_place_of(path, around);
    const auto* place = watched != nullptr ? watched : start_up_place_of(path, around);
    if (place == nullptr || is_named_as_changed(path, facts) || is_set_by_command(path, facts) ||
        (install.empty() && has_lasting_deed(facts))) {
      continue;
    }
    // A diff shows the project's other files, and formatters and generators change them every day.
    const bool is_ordinary = watched == nullptr && !place->is_loaded_by_agent;
    const bool came_from_git =
        watched == nullptr && is_within(path, around.project) && shell::brings_other_versions(facts.line);
    if ((is_ordinary && install.empty()) || came_from_git) {
      continue;
    }
    auto message = format("{}, {}, was {} during {}", shortened(path, around), place->what, name_of(kind),
                          install.empty() ? "this call" : install);
    auto severity = install.empty() ? place->severity : Severity::high;
    if (is_ordinary) {
      severity = Severity::medium;
    } else if (contains(path, "/.git/") && ran_projects_set_up(facts)) {
      severity = Severity::medium;
      message += ", which ran the project's own `prepare` script";
    }
    verdicts.say(severity, std::move(message));
  }
}

} // namespace cmdwake::rules
