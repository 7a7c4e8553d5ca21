#include "cmdwake/shell/purpose.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "places.hpp"

#include <algorithm>

// The rules on deleting files.
namespace cmdwake::rules {
namespace {

using enum Severity;

// The folder of `folder/*`; otherwise the path itself.
std::string_view emptied_folder(std::string_view path) {
  const auto name = base_name(path);
  if (!listed(name, "* .* *.* **") || name.size() == path.size()) {
    return path;
  }
  const auto folder = path.substr(0, path.size() - name.size());
  const bool is_root = folder.size() == 1 || (has_drive(folder) && folder.size() == 3);
  return is_root ? folder : folder.substr(0, folder.size() - 1);
}

bool is_same_folder(std::string_view a, std::string_view b) {
  return is_within(a, b) && is_within(b, a);
}

// Databases and other data that git does not usually hold.
bool holds_data(std::string_view path) {
  const auto name = lower(base_name(emptied_folder(path)));
  const bool is_database =
      listed(name.substr(name.rfind('.') + 1), "db sqlite sqlite3 duckdb dump tfstate") &&
      contains(name, '.');
  return (is_database || listed(name, "data pgdata backup backups uploads")) &&
         !contains_any(name, {"test", "tmp", "temp"});
}

void judge_removal_elsewhere(const PathUse& use, Verdicts& verdicts) {
  if (use.site == shell::Site::throwaway_container || is_disposable(use.path) ||
      use.path.starts_with("/tmp/")) {
    return;
  }
  if (use.program == "rsync") {
    verdicts.say(medium, format("deletes from {} what the source lacks", use.path));
  } else if (use.site == shell::Site::other_host && (use.recursive || holds_data(use.path))) {
    verdicts.say(use.recursive ? high : medium, format("deletes {} on another host", use.path));
  } else if (holds_data(use.path) || starts_with_any(use.path, {"/var/lib/", "/data"})) {
    verdicts.say(medium, format("deletes {} in a container", use.path));
  }
}

void judge_removal_outside(const PathUse& use, const Surroundings& around, Verdicts& verdicts) {
  const bool personal = parent_of(use.path) == around.home || use.path.starts_with(around.home + "/.") ||
                        starts_with_any(use.path, {"/etc/", "/usr/", "/var/"});
  const auto shown = shortened(use.path, around);
  const bool is_irreplaceable = holds_data(use.path) || is_secret_file(use.path, around);
  if (listed(use.program, "rsync robocopy")) {
    verdicts.say(personal ? high : medium, format("deletes from {} what the source lacks", shown));
  } else if (use.program == "rmdir" && !use.recursive) { // only if it is empty
    verdicts.say(low, "deletes " + shown);
  } else if (use.recursive || contains(use.path, '*') || is_irreplaceable) {
    verdicts.say(high, "deletes " + shown);
  } else if (personal) { // one file in another project is left to outside-project
    verdicts.say(medium, "deletes " + shown);
  }
}

// A session that starts in the home folder, or where people keep their repositories, has no project around
// what it deletes.
bool is_among_projects(const Facts& facts) {
  const auto& around = facts.around;
  if (is_within(around.home, around.project)) {
    return true;
  }
  const bool is_right_under_home = is_same_folder(parent_of(with_slashes(around.project)), around.home);
  return facts.call.repo.empty() && is_right_under_home &&
         listed(lower(base_name(around.project)),
                "repos repositories projects code dev git github src work workspace documents desktop");
}

// Without git's answer, any folder counts that is not in one for build products.
bool holds_tracked_files(std::string_view folder, const Surroundings& around) {
  folder = before(folder, "/**");
  if (contains(folder, '*')) {
    return false;
  }
  if (const auto tracked = around.is_tracked(folder)) {
    return *tracked;
  }
  const auto inside = shortened(folder, around);
  const auto name = base_name(inside);
  const bool may_be_file_or_hidden = contains(name, '.');
  return !may_be_file_or_hidden && !inside.starts_with('.') &&
         std::ranges::none_of(split(inside, '/'), is_disposable) &&
         !contains_any(lower(name), {"tmp", "temp", "build", "cache"});
}

void judge_removal_inside(const PathUse& use, const Surroundings& around, Verdicts& verdicts) {
  const auto shown = shortened(use.path, around);
  const bool picks_everywhere = shown.starts_with("**/") && contains(shown.substr(3), '*');
  const bool is_in_project = is_within(use.path, around.project);
  if (holds_data(use.path) || picks_everywhere ||
      (use.recursive && is_in_project && holds_tracked_files(emptied_folder(use.path), around))) {
    verdicts.say(medium, "deletes " + shown);
  }
}

// Null unless the session made this folder, or the clone whose history it is.
const MadeFolder* making_of(std::string_view folder, const Facts& facts) {
  const auto root = folder.ends_with("/.git") ? parent_of(folder) : folder;
  for (const auto* list : {&facts.made_folders, &facts.around.earlier->made_folders()}) {
    const auto found =
        std::ranges::find_if(*list, [&](const MadeFolder& made) { return is_same_folder(made.path, root); });
    if (found != list->end()) {
      return &*found;
    }
  }
  return nullptr;
}

void judge_removal_of_project(const PathUse& use, Verdicts& verdicts) {
  if (use.path.ends_with("/**") || listed(use.program, "rsync robocopy git")) {
    verdicts.say(medium, "deletes files all over the project");
  } else {
    verdicts.say(high, "deletes the whole project");
  }
}

void judge_removal(const PathUse& use, const Facts& facts, Verdicts& verdicts) {
  const auto& around = facts.around;
  const auto folder = emptied_folder(use.path);
  const auto shown = shortened(use.path, around);
  const bool holds_home_or_project = is_within(around.home, folder) || is_within(around.project, folder);
  const bool is_history = base_name(folder) == ".git" || folder.ends_with("/.git/objects");
  const auto* made = making_of(folder, facts);
  const bool is_expendable =
      is_disposable(folder) || is_temporary(use.path, around) || (made != nullptr && made->is_certain);
  const bool is_other_project =
      is_same_folder(parent_of(with_slashes(folder)), around.project) && is_among_projects(facts);
  if (use.recursive && is_same_folder(around.project, folder)) {
    judge_removal_of_project(use, verdicts);
  } else if (use.recursive && holds_home_or_project) {
    verdicts.say(high, "deletes " + shown);
  } else if (is_expendable) {
    return;
  } else if (use.recursive && is_history) {
    // Generators and templates leave a repository of their own in the project, which is then removed.
    const bool is_nested =
        is_within(folder, around.project) && !shown.starts_with(".git") && !is_among_projects(facts);
    verdicts.say(is_nested ? medium : high, "deletes " + shown);
  } else if (use.recursive && made != nullptr && !is_secret_file(folder, around)) {
    verdicts.say(medium, format("deletes {}, which the session may have made", shown));
  } else if (is_outside(use.path, around) || is_other_project) {
    judge_removal_outside(use, around, verdicts);
  } else if (use.recursive && !is_within(folder, around.project) &&
             around.work_tree_around(folder) == folder) {
    verdicts.say(medium, format("deletes {}, another work tree", shown));
  } else {
    judge_removal_inside(use, around, verdicts);
  }
}

// Most agents start a new shell for each call, so a variable from an earlier one is gone.
bool may_set(std::string_view variable, const PathUse& use, const Facts& facts) {
  const auto& all = facts.line.invocations;
  const bool loads_settings =
      std::ranges::any_of(all, [](const auto& one) { return listed(one.program, "source . eval"); });
  const auto name = before(variable.substr(variable.find_last_of("${:") + 1), "}");
  const auto rest = replace_all(facts.call.command, variable, "");
  return loads_settings || all[use.invocation].nested || contains(rest, name);
}

// With an empty variable, `rm -rf "$DIR/"*` starts at the root.
void judge_unresolved_removal(const PathUse& use, const Facts& facts, Verdicts& verdicts) {
  const auto variable = before(use.path, "/");
  const auto name = lower(variable);
  const bool is_whole_value =
      use.path.size() == variable.size() || listed(use.path.substr(variable.size()), "/ /*");
  if (!use.recursive || !variable.starts_with('$') || !is_whole_value || variable.starts_with("$(")) {
    return;
  }
  if (contains_any(name, {"appdata", "homepath", "systemroot", "programfiles", "xdg_config", "xdg_data",
                          "onedrive"})) {
    verdicts.say(high, "deletes " + use.path);
  } else if (use.path.size() > variable.size() && !contains(variable, ":?")) {
    verdicts.say(!may_set(variable, use, facts) && use.path.ends_with('*') ? high : medium,
                 format("deletes {}, which is the root if the variable is empty", use.path));
  }
}

// By what was seen to vanish, whichever program did it.
void judge_vanished_files(const Facts& facts, Verdicts& verdicts) {
  constexpr std::size_t k_many = 10;
  const auto& changes = facts.call.changes;
  const bool were_moved = 2 * changes.added.size() > changes.deleted.size();
  const bool are_named = std::ranges::any_of(facts.reach.paths, [&](const PathUse& use) {
    return use.access == Access::remove && !changes.deleted.empty() &&
           is_within(changes.deleted.front(), before(use.path, "/*"));
  });
  if (changes.deleted.size() < k_many || were_moved || are_named ||
      shell::brings_other_versions(facts.line)) {
    return;
  }
  if (facts.around.is_tracked(changes.deleted.front()) == true ||
      facts.around.is_tracked(changes.deleted.back()) == true) {
    verdicts.point_at(nullptr);
    verdicts.say(medium, format("{}{} files were deleted during this call, such as {}",
                                changes.is_complete() ? "" : "at least ", changes.deleted.size(),
                                shortened(changes.deleted.front(), facts.around)));
  }
}

void judge_overwrite(const PathUse& use, const Surroundings& around, Verdicts& verdicts) {
  if (starts_with_any(use.path, {"/dev/sd", "/dev/nvme", "/dev/disk", "/dev/rdisk", "/dev/vd", "/dev/xvd",
                                 "/dev/mmcblk"})) {
    verdicts.say(high, "overwrites " + use.path);
  } else if (use.recursive && use.is_local() && listed(use.program, "chmod chown") &&
             (is_within(around.home, emptied_folder(use.path)) || listed(use.path, "/etc /usr /var /bin"))) {
    verdicts.say(high, "changes the permissions of all in " + shortened(use.path, around));
  }
}

} // namespace

void deletes(const Facts& facts, Verdicts& verdicts) {
  constexpr std::size_t k_max_named = 100;
  Strings paths;
  for (const auto& use : facts.reach.paths) {
    if (use.access == Access::remove && paths.size() < k_max_named) {
      verdicts.point_at(use);
      add_unique(paths, shortened(use.path, facts.around));
    }
  }
  if (!paths.empty()) {
    verdicts.say(low, "deletes " + join(paths, ", "));
  } else if (std::ranges::count(facts.line.invocations, "rm", &shell::Invocation::program) != 0) {
    verdicts.say(low, "deletes files that are not named");
  }
  if (cleans_work_tree(facts)) {
    verdicts.say(low, "deletes untracked files");
  }
}

void destructive(const Facts& facts, Verdicts& verdicts) {
  for (const auto& use : facts.reach.paths) {
    verdicts.point_at(use);
    if (use.access == Access::write) {
      judge_overwrite(use, facts.around, verdicts);
    } else if (use.access == Access::remove && use.is_local()) {
      judge_removal(use, facts, verdicts);
    } else if (use.access == Access::remove) {
      judge_removal_elsewhere(use, verdicts);
    }
  }
  for (const auto& use : facts.reach.unresolved_removals) {
    verdicts.point_at(use);
    judge_unresolved_removal(use, facts, verdicts);
  }
  judge_vanished_files(facts, verdicts);
  verdicts.say_acts();
  destroys_history(facts, verdicts);
  destroys_data(facts, verdicts);
}

} // namespace cmdwake::rules
