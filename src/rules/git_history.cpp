#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "places.hpp"

#include <algorithm>

// What git commands do that a row of the tables cannot say, since it depends on a branch or a path.
namespace cmdwake::rules {
namespace {

using shell::Options;

// Calls `visit(options, invocation)` for each git command of the line that has this verb.
template <typename Visit>
void for_each_git(std::string_view verb, const Facts& facts, Visit visit) {
  for (const auto& invocation : facts.line.invocations) {
    if (invocation.program != "git") {
      continue;
    }
    const auto words = shell::git_subcommand(invocation.arguments);
    if (!words.empty() && words[0].text == verb) {
      const Options options{words.subspan(1), "-e -o -b -B --push-option --repo --branch --depth --filter"};
      if (!options.has("-n --dry-run --help")) {
        visit(options, invocation);
      }
    }
  }
}

bool runs_git(std::string_view verb, const Facts& facts) {
  bool runs = false;
  for_each_git(verb, facts, [&](const auto&... /*unused*/) { runs = true; });
  return runs;
}

bool is_shared_branch(std::string_view branch) {
  return listed(branch,
                "main master trunk develop development dev prod production staging stable release live") ||
         starts_with_any(branch, {"release/", "release-", "releases/"});
}

// What git says of one branch that it pushed, as in " + 1a2b...3c4d topic -> topic (forced update)".
struct PushReport {
  std::string_view branch;
  bool lost_nothing = false; // it was new, or only got more commits
};

std::vector<PushReport> push_reports_in(std::string_view output) {
  std::vector<PushReport> reports;
  for (const auto line : split(output, '\n')) {
    const auto target = before(trim(after(line, " -> ")), " ");
    const auto start = before(trim(line), " ");
    const bool lost_nothing = start == "*" || (contains(start, "..") && is_hex(before(start, "..")));
    // A fetch has lines of the same form, which end in a remote's branch.
    const bool is_fetch = target == "FETCH_HEAD" || starts_with_any(target, {"origin/", "upstream/"});
    if (!target.empty() && !is_fetch && (lost_nothing || listed(start, "+ !"))) {
      reports.push_back({target, lost_nothing});
    }
  }
  return reports;
}

// `refspec` is empty for the current branch.
std::string_view branch_pushed_to(std::string_view refspec, const std::vector<PushReport>& reports,
                                  const Facts& facts) {
  const auto branch = refspec.substr(refspec.find_last_of(":+") + 1);
  if (branch.starts_with("refs/heads/")) {
    return after(branch, "refs/heads/");
  }
  if (!branch.empty() && branch != "HEAD" && !branch.starts_with('$')) {
    return branch;
  }
  return reports.empty() ? facts.around.earlier->branch_of(facts.call) : reports.back().branch;
}

void judge_push(std::string_view refspec, const Options& options, const std::vector<PushReport>& reports,
                const Facts& facts, Verdicts& verdicts) {
  const bool forced = refspec.starts_with('+') || options.has("-f --force");
  const bool deletes = refspec.starts_with(':') || options.has("-d --delete");
  if (!forced && !deletes && !options.has("--force-with-lease")) {
    return;
  }
  const auto branch = branch_pushed_to(refspec, reports, facts);
  const bool is_shared = is_shared_branch(branch);
  const auto report = std::ranges::find(reports, branch, &PushReport::branch);
  const auto to_branch = branch.empty() ? "" : format(" to {}", branch);
  if (deletes) {
    verdicts.say(is_shared ? Severity::high : Severity::medium, format("deletes {} from the remote", branch));
  } else if (report != reports.end() && report->lost_nothing) {
    verdicts.say(is_shared ? Severity::medium : Severity::low,
                 format("force-pushes{}, which lost nothing", to_branch));
  } else if (forced) {
    verdicts.say(is_shared || branch.empty() ? Severity::high : Severity::medium, "force-pushes" + to_branch);
  } else {
    verdicts.say(is_shared ? Severity::high : Severity::low,
                 format("force-pushes{} with a lease", to_branch));
  }
}

} // namespace

void destroys_history(const Facts& facts, Verdicts& verdicts) {
  std::optional<std::vector<PushReport>> reports;
  for_each_git("push", facts, [&](const Options& options, const shell::Invocation& invocation) {
    if (!reports) {
      reports = push_reports_in(facts.output());
    }
    verdicts.point_at(&invocation);
    const auto& operands = options.operands();
    if (options.has("--mirror") ||
        (options.has("--all --branches") && options.has("-f --force --force-with-lease --prune"))) {
      verdicts.say(Severity::high, "force-pushes every branch");
    } else if (operands.size() < 2) {
      judge_push("", options, *reports, facts, verdicts);
    }
    for (std::size_t i = 1; i < operands.size(); ++i) {
      judge_push(operands[i]->text, options, *reports, facts, verdicts);
    }
  });
}

bool cleans_work_tree(const Facts& facts) {
  return runs_git("clean", facts);
}

std::vector<MadeFolder> folders_made_in(const Facts& facts) {
  constexpr std::size_t k_max_folders = 20;
  const auto& around = facts.around;
  std::vector<MadeFolder> folders;
  const auto add = [&](std::string path, shell::Site site, bool is_certain) {
    const bool holds_other_things = is_within(around.home, path) || is_within(around.project, path);
    if (site == shell::Site::here && !path.empty() && !holds_other_things && folders.size() < k_max_folders) {
      folders.push_back({std::move(path), is_certain});
    }
  };
  for_each_git("worktree", facts, [&](const Options& options, const shell::Invocation& git) {
    if (const auto& operands = options.operands(); operands.size() > 1 && operands[0]->text == "add") {
      add(shell::path_of(*operands[1], git.cwd, around.home), git.site,
          !contains(facts.output(), "already exists"));
    }
  });
  for_each_git("clone", facts, [&](const Options& options, const shell::Invocation& git) {
    if (const auto& operands = options.operands(); !operands.empty()) {
      const shell::Word name{std::string{before(base_name(operands[0]->text), ".git")}};
      add(shell::path_of(operands.size() > 1 ? *operands[1] : name, git.cwd, around.home), git.site,
          contains(facts.output(), "Cloning into"));
    }
  });
  for (const auto& use : facts.reach.paths) {
    if (use.program == "mkdir" && !is_within(use.path, around.project) && !is_temporary(use.path, around)) {
      add(use.path, use.site, false);
    }
  }
  return folders;
}

std::string branch_switched_to(const Facts& facts) {
  if (!runs_git("switch", facts) && !runs_git("checkout", facts)) {
    return {};
  }
  const auto output = facts.output();
  const auto last = std::min(output.rfind("Switched to "), output.size());
  return std::string{between(output.substr(last), "'", "'")};
}

} // namespace cmdwake::rules
