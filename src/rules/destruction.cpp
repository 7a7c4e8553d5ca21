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
  // One file in another project is left to outside-project.
  const bool personal = parent_of(use.path) == around.home || use.path.starts_with(around.home + "/.") ||
                        starts_with_any(use.path, {"/etc/", "/usr/", "/var/"});
  const auto shown = shortened(use.path, around);
  if (listed(use.program, "rsync robocopy")) {
    verdicts.say(personal ? high : medium, format("deletes from {} what the source lacks", shown));
  } else if (use.recursive || personal || contains(use.path, '*') || holds_data(use.path)) {
    verdicts.say(use.program == "rmdir" && !use.recursive ? low : high, "deletes " + shown);
  }
}

void judge_removal(const PathUse& use, const Surroundings& around, Verdicts& verdicts) {
  const auto folder = emptied_folder(use.path);
  const auto shown = shortened(use.path, around);
  const bool holds_home_or_project = is_within(around.home, folder) || is_within(around.project, folder);
  const bool is_history = base_name(folder) == ".git" || folder.ends_with("/.git/objects");
  const bool is_expendable = is_disposable(folder) || is_temporary(use.path, around);
  const bool holds_sources =
      use.recursive && listed(shortened(folder, around), "src app apps packages test tests docs migrations");
  if (use.recursive && is_same_folder(around.project, folder)) {
    const bool picks = use.path.ends_with("/**") || listed(use.program, "rsync robocopy");
    verdicts.say(picks ? medium : high,
                 picks ? "deletes files all over the project" : "deletes the whole project");
  } else if (use.recursive && (holds_home_or_project || (is_history && !is_expendable))) {
    verdicts.say(high, "deletes " + shown);
  } else if (is_expendable) {
    return;
  } else if (is_outside(use.path, around)) {
    judge_removal_outside(use, around, verdicts);
  } else if (use.recursive && !is_within(folder, around.project) &&
             around.work_tree_around(folder) == folder) {
    verdicts.say(medium, format("deletes {}, another work tree", shown));
  } else if (holds_data(use.path) || holds_sources ||
             (shown.starts_with("**/") && contains(shown.substr(3), '*'))) {
    verdicts.say(medium, "deletes " + shown);
  }
}

// With an empty variable, `rm -rf "$DIR/"` starts at the root.
void judge_unresolved_removal(const PathUse& use, Verdicts& verdicts) {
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
    verdicts.say(medium, format("deletes {}, which is the root if the variable is empty", use.path));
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
      judge_removal(use, facts.around, verdicts);
    } else if (use.access == Access::remove) {
      judge_removal_elsewhere(use, verdicts);
    }
  }
  for (const auto& use : facts.reach.unresolved_removals) {
    verdicts.point_at(use);
    judge_unresolved_removal(use, verdicts);
  }
  verdicts.say_acts();
  destroys_history(facts, verdicts);
  destroys_data(facts, verdicts);
}

} // namespace cmdwake::rules
