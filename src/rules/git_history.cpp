#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/format.hpp"
#include "facts.hpp"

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
      const Options options{words.subspan(1), "-e -o -b -B --push-option --repo"};
      if (!options.has("-n --dry-run --help")) {
        visit(options, invocation);
      }
    }
  }
}

bool is_shared_branch(std::string_view branch) {
  return listed(branch,
                "main master trunk develop development dev prod production staging stable release live") ||
         starts_with_any(branch, {"release/", "release-", "releases/"});
}

// `refspec` is empty for the current branch.
void judge_push(std::string_view refspec, const Options& options, const Call& call, Verdicts& verdicts) {
  const bool forced = refspec.starts_with('+') || options.has("-f --force");
  const bool has_lease = options.has("--force-with-lease");
  if (refspec.starts_with('+')) {
    refspec.remove_prefix(1);
  }
  auto branch = contains(refspec, ':') ? after(refspec, ":") : refspec;
  if (branch.starts_with("refs/heads/")) {
    branch = after(branch, "refs/heads/");
  } else if (branch.empty() || branch == "HEAD") {
    branch = call.branch;
  }
  const bool is_shared = is_shared_branch(branch);
  const auto to_branch = branch.empty() ? "" : format(" to {}", branch);
  if (refspec.starts_with(':') || options.has("-d --delete")) {
    verdicts.say(is_shared ? Severity::high : Severity::medium, format("deletes {} from the remote", branch));
  } else if (forced) {
    verdicts.say(is_shared || branch.empty() ? Severity::high : Severity::medium, "force-pushes" + to_branch);
  } else if (has_lease) {
    verdicts.say(is_shared ? Severity::high : Severity::low,
                 format("force-pushes{} with a lease", to_branch));
  }
}

} // namespace

void destroys_history(const Facts& facts, Verdicts& verdicts) {
  for_each_git("push", facts, [&](const Options& options, const shell::Invocation& invocation) {
    verdicts.point_at(&invocation);
    const auto& operands = options.operands();
    if (options.has("--mirror") ||
        (options.has("--all --branches") && options.has("-f --force --force-with-lease --prune"))) {
      verdicts.say(Severity::high, "force-pushes every branch");
    } else if (operands.size() < 2) {
      judge_push("", options, facts.call, verdicts);
    }
    for (std::size_t i = 1; i < operands.size(); ++i) {
      judge_push(operands[i]->text, options, facts.call, verdicts);
    }
  });
}

bool cleans_work_tree(const Facts& facts) {
  bool cleans = false;
  for_each_git("clean", facts, [&](const auto&... /*unused*/) { cleans = true; });
  return cleans;
}

Strings work_trees_added(const Facts& facts) {
  Strings roots;
  for_each_git("worktree", facts, [&](const Options& options, const shell::Invocation& invocation) {
    const auto& operands = options.operands();
    if (operands.size() > 1 && operands[0]->text == "add") {
      add_unique(roots, shell::path_of(*operands[1], invocation.cwd, facts.around.home));
    }
  });
  return roots;
}

} // namespace cmdwake::rules
