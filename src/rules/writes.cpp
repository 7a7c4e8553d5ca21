// Which files a call wrote: those that were seen to change, or else those that its words imply.

#include "cmdwake/shell/options.hpp"
#include "cmdwake/shell/purpose.hpp"
#include "cmdwake/util/path.hpp"
#include "facts.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

namespace cmdwake::rules {

namespace {

// A program that changes the files which it is given, or without any those under its folder.
struct Rewriter {
  std::string_view programs;
  std::string_view verbs;   // one of which must come first
  std::string_view options; // one of which it needs in order to write
};

constexpr auto k_rewriters = std::to_array<Rewriter>({
    {"gofmt gofumpt goimports shfmt", "", "-w"},
    {"prettier biome", "", "-w --write"},
    {"eslint ruff golangci-lint stylelint", "", "--fix"},
    {"clang-format yapf autopep8 sed perl", "", "-i --in-place"},
    {"black isort rustfmt"},
    {"ruff dotnet", "format"},
    {"cargo go terraform deno", "fmt"},
    {"git", "apply"},
    {"patch"},
});

// What an installer may change beside its lock file.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> k_manifests{
    {{"npm", "package.json"}, {"pypi", "pyproject.toml"}, {"cargo", "Cargo.toml"}, {"go", "go.sum"}}};

bool rewrites_files(const shell::Invocation& invocation) {
  return std::ranges::any_of(k_rewriters, [&](const Rewriter& known) {
    if (!listed(invocation.program, known.programs)) {
      return false;
    }
    const shell::Options options{invocation.arguments, ""};
    const auto& operands = options.operands();
    return (known.verbs.empty() || (!operands.empty() && listed(operands[0]->text, known.verbs))) &&
           (known.options.empty() || options.has(known.options)) && !options.has("--check --diff --dry-run");
  });
}

bool is_find_that_rewrites(const shell::Invocation& invocation) {
  const auto& words = invocation.arguments;
  const auto option = std::ranges::find(words, "-exec", &shell::Word::text);
  return invocation.program == "find" && words.end() - option >= 2 &&
         rewrites_files({.program = option[1].text, .arguments = {option + 2, words.end()}});
}

void add_rewritten_files(const Facts& facts, Assessment& assessment) {
  const auto& all = facts.line.invocations;
  std::map<std::size_t, bool> names_a_file; // for each invocation that rewrites
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].site == shell::Site::here && (rewrites_files(all[i]) || is_find_that_rewrites(all[i]))) {
      names_a_file[i] = false;
    }
  }
  for (const auto& use : facts.reach.paths) {
    const auto rewriter = names_a_file.find(use.invocation);
    const bool is_one_file = contains(base_name(use.path), '.') && !contains_any(use.path, {"*", "..."});
    // What these three are given is where to look, or the patch.
    if (rewriter != names_a_file.end() && is_one_file && !listed(use.program, "find git patch")) {
      rewriter->second = true;
      assessment.written.push_back(use.path);
    }
  }
  for (const auto& [index, is_named] : names_a_file) {
    if (!is_named && !all[index].cwd.empty()) {
      assessment.swept.push_back(all[index].cwd);
    }
  }
}

void drop_repeats(Strings& paths) {
  if (paths.size() > 1) {
    std::unordered_set<std::string> seen;
    std::erase_if(paths, [&](const std::string& path) { return !seen.insert(path).second; });
  }
}

void add_files_of_installers(const Facts& facts, Assessment& assessment) {
  using packages::LockUse;
  for (const auto& run : facts.installs.runs) {
    if (run.folder.empty() || run.lock_files.empty()) {
      continue;
    }
    if (run.lock_use == LockUse::syncs) { // it writes only if the manifest has changed
      assessment.swept.push_back(run.folder);
    }
    if (run.lock_use != LockUse::changes) {
      continue;
    }
    for (const auto name : split(run.lock_files, ' ')) {
      assessment.written.push_back(resolve_path(run.folder, name));
    }
    for (const auto& [ecosystem, manifest] : k_manifests) {
      if (ecosystem == run.ecosystem) {
        assessment.written.push_back(resolve_path(run.folder, manifest));
      }
    }
  }
}

// Whether the looks of a watched call have taken in this path. They enter no other work tree.
bool was_in_sight(const PathUse& use, const Facts& facts) {
  const auto is_in_own_tree = [&](std::string_view path) {
    const auto& project = facts.around.project;
    return is_within(path, project) && !contains(path.substr(project.size()), "worktree");
  };
  return is_in_own_tree(use.path) && is_in_own_tree(facts.line.invocations.at(use.invocation).cwd);
}

} // namespace

void add_writes(const Facts& facts, Assessment& assessment) {
  const auto& call = facts.call;
  const auto& changes = call.changes;
  const bool is_command = !facts.line.invocations.empty();
  // What git puts in place was written by someone else.
  const bool is_own_work =
      changes.evidence != ChangeEvidence::none && !shell::brings_other_versions(facts.line);
  const bool all_were_seen =
      is_command && is_own_work && changes.evidence == ChangeEvidence::watched && changes.is_complete();
  for (const auto& use : facts.reach.paths) {
    if (!use.changes() || !use.is_local()) {
      continue;
    }
    if (!all_were_seen || !was_in_sight(use, facts)) {
      assessment.written.push_back(use.path);
    }
    if (use.access == Access::remove) {
      assessment.removed.push_back(use.path);
    }
  }
  if (!all_were_seen) {
    add_rewritten_files(facts, assessment);
    add_files_of_installers(facts, assessment);
  }
  for (auto& change : changes.by_path()) {
    if (is_own_work) {
      assessment.written.push_back(change.path);
    }
    assessment.changed.push_back(std::move(change.path));
  }
  drop_repeats(assessment.written);
  drop_repeats(assessment.swept);
  assessment.may_have_changed_more = call.kind == ToolKind::shell && call.outcome != Outcome::denied &&
                                     !changes.is_complete() && !shell::only_reads(facts.line);
}

} // namespace cmdwake::rules
