#include "cmdwake/render/next_steps.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::render {
namespace {

// Collects facts, of which the first after each `topic` has the label.
class Steps {
public:
  void topic(std::string_view label) { m_label = label; }
  void say(std::string_view text, Style style = Style::plain) {
    facts.push_back({std::exchange(m_label, {}), one_line(text), style});
  }
  void show(std::string_view code) {
    facts.push_back({std::exchange(m_label, {}), one_line(code), Style::plain, true});
  }

  std::vector<Fact> facts;

private:
  std::string_view m_label;
};

std::string places_text(Strings paths) {
  std::ranges::transform(paths, paths.begin(), abbreviate_home);
  return first_few(paths);
}

// A folder with many stands for them, so that none has to be left out.
std::string credentials_text(const Strings& paths) {
  constexpr std::ptrdiff_t k_many = 5;
  Strings names;
  for (const auto& path : paths) {
    const auto folder = parent_of(path);
    const auto beside =
        std::ranges::count(paths, folder, [](const std::string& other) { return parent_of(other); });
    if (beside >= k_many && folder != home_folder()) {
      add_unique(names, format("{} files in {}", beside, abbreviate_home(folder)));
    } else {
      names.push_back(abbreviate_home(path));
    }
  }
  return join(names, ", ");
}

void tell_presence(const report::Suspect& suspect, Steps& steps) {
  const auto& where = suspect.whereabouts;
  steps.topic("Still there");
  if (suspect.removed_by != 0) {
    steps.say(format("call {} uninstalled it", suspect.removed_by));
  }
  if (where.folder.empty()) {
    const auto* reason = where.is_global ? "it was installed for no project"
                                         : "the folder of the install is not on this machine";
    steps.say(format("not known: {}", reason), Style::faint);
    return;
  }
  if (!where.copies.empty()) {
    steps.say("installed in " + places_text(where.copies), Style::red);
  } else if (where.looked_for_copies) {
    const auto* looked_in = suspect.package.ecosystem == "npm"
                                ? "the project's node_modules"
                                : "the project's environments, ~/.local or /usr/local";
    steps.say(format("no copy in {}; other places were not searched", looked_in));
  } else {
    steps.say("whether it is still installed was not checked", Style::faint);
  }
  if (!where.listed_in.empty()) {
    steps.say("listed in " + first_few(where.listed_in), Style::red);
  } else if (!where.named_in.empty()) {
    steps.say("named in " + first_few(where.named_in) + ", but with another version or none");
  } else if (!where.absent_from.empty()) {
    steps.say("not listed in " + first_few(where.absent_from));
  }
  for (const auto& problem : where.problems) {
    steps.say("could not read " + problem, Style::yellow);
  }
}

void tell_commits(const report::Suspect& suspect, Steps& steps) {
  const auto& where = suspect.whereabouts;
  if (where.folder.empty()) {
    return;
  }
  steps.topic("Commits");
  std::vector<std::pair<const packages::ListingChange*, Strings>> commits;
  for (const auto& change : where.changes) {
    if (commits.empty() || commits.back().first->commit != change.commit ||
        commits.back().first->added != change.added) {
      commits.emplace_back(&change, Strings{});
    }
    commits.back().second.push_back(change.path);
  }
  for (const auto& [change, paths] : commits) {
    steps.say(format("{} {} {}", short_hash(change->commit), change->added ? "added it to" : "took it out of",
                     first_few(paths)));
  }
  if (!where.committed_in.empty()) {
    steps.say("HEAD still has it, so a fresh install brings it back", Style::red);
  } else if (commits.empty()) {
    const bool goes_by_version = suspect.package.looks_like.empty() && !suspect.package.version.empty();
    steps.say(format("none {}lists {} in the manifests or lock files of that folder",
                     where.problems.empty() ? "" : "that could be read ",
                     goes_by_version ? "this version" : "it"));
  }
}

void tell_removal(const report::Suspect& suspect, bool was_installed, bool ran_here, Steps& steps) {
  const auto& where = suspect.whereabouts;
  const bool was_replaced = where.listed_in.empty() && where.committed_in.empty() && !where.changes.empty() &&
                            suspect.package.looks_like.empty();
  const bool may_be_installed =
      !where.copies.empty() || (was_installed && suspect.removed_by == 0 && !was_replaced);
  steps.topic("To remove");
  if (may_be_installed && !where.needed_by.empty()) {
    steps.say(
        format("it is there for {}: move to a version without it, or else", first_few(where.needed_by)));
  }
  if (may_be_installed && where.removal.empty()) {
    steps.say("no command is known that would reach it, and run none of its scripts");
  } else if (may_be_installed) {
    const bool ran_elsewhere = !ran_here || (where.folder.empty() && !where.is_global);
    const bool environment_is_unknown = contains(where.removal, "pip uninstall") && where.copies.empty();
    if (ran_elsewhere || environment_is_unknown) {
      steps.say("in the environment, container or machine in which it was installed:");
    }
    Strings commands;
    if (!ran_elsewhere && !where.folder.empty() && where.folder != current_folder()) {
      commands.push_back("cd " + shell::quote(where.folder));
    }
    for (const auto& file : where.start_up_files) { // or the uninstaller's own start would run it
      commands.push_back("rm " + shell::quote(file));
    }
    commands.push_back(where.removal);
    steps.show(join(commands, " && "));
  }
  const bool command_edits_project =
      may_be_installed && !where.removal.empty() && !contains(where.removal, "pip uninstall");
  auto by_hand = where.listed_in;
  if (command_edits_project) {
    std::erase_if(by_hand, [](const std::string& path) { return !path.ends_with(".txt"); });
  }
  if (!by_hand.empty()) {
    steps.say("take it out of " + first_few(by_hand));
  }
}

void tell_changes(const Call& call, Steps& steps) {
  Strings elsewhere;
  Strings inside;
  for (const auto& [path, kind] : call.changes.by_path()) {
    if (!call.repo.empty() && is_within(path, call.repo)) {
      inside.push_back(path_from_root(call.repo, path));
    } else {
      elsewhere.push_back(path);
    }
  }
  steps.topic("Changed");
  if (!elsewhere.empty()) {
    steps.say("outside the work tree: " + places_text(elsewhere), Style::red);
  }
  if (!inside.empty()) {
    const auto total = static_cast<std::uint64_t>(call.changes.count.value_or(0));
    steps.say(some_of(inside, k_few, std::max(total, call.changes.listed()) - elsewhere.size()));
  }
  if (!call.changes.count) {
    steps.say("what it did to the work tree is not known", Style::faint);
  } else if (call.changes.evidence == ChangeEvidence::client) {
    steps.say("that is the agent's report, which covers only the work tree", Style::faint);
  } else {
    steps.say(format("no {}file of the work tree, and no {}start-up file; ignored folders and other places "
                     "were not watched",
                     inside.empty() ? "" : "other ", elsewhere.empty() ? "" : "other "),
              Style::faint);
  }
}

void tell_credentials(const timeline::Entry& entry, const report::Aftermath& aftermath, Steps& steps) {
  const auto& sandbox = entry.call.sandbox;
  steps.topic("In reach");
  if (!aftermath.ran_here) {
    steps.say("not known: it ran on another machine, in another clone or as another user", Style::faint);
    return;
  }
  if (aftermath.within_reach.empty()) {
    steps.say("the agent's environment variables; no credential file was found in the usual places");
  } else {
    steps.say(credentials_text(aftermath.within_reach), Style::yellow);
    steps.say(
        "if the package is harmful, replace these, and any secret in the agent's environment variables");
  }
  if (!aftermath.hidden.empty()) {
    steps.say("going by today's settings, the sandbox hid " + credentials_text(aftermath.hidden),
              Style::faint);
  } else if (sandbox.empty()) {
    steps.say("no sandbox is on record", Style::faint);
  } else if (agents::confines_nothing(sandbox)) {
    steps.say("it ran without a sandbox", Style::faint);
  } else if (!aftermath.within_reach.empty()) {
    steps.say("it ran in a sandbox, which is not known to have hidden them", Style::faint);
  }
  if (entry.network == "off" && !agents::confines_nothing(sandbox)) {
    steps.say("the sandbox gave it no network to send them on", Style::faint);
  }
}

} // namespace

std::vector<Fact> next_steps_after(const timeline::Entry& entry, const report::Aftermath& aftermath) {
  Steps steps;
  bool any_may_have_run = false;
  for (const auto& suspect : aftermath.suspects) {
    const auto& package = suspect.package;
    const bool was_installed = entry.call.outcome != Outcome::denied && !package.missing;
    any_may_have_run = any_may_have_run || was_installed;
    steps.topic("Package");
    steps.say(trim(format("{} {}", package.name, package.version)), Style::bold);
    if (!was_installed) {
      steps.say(package.missing ? "the registry did not have it, so this call installed none"
                                : "this call was stopped before it ran");
    }
    tell_presence(suspect, steps);
    tell_commits(suspect, steps);
    tell_removal(suspect, was_installed, aftermath.ran_here, steps);
  }
  if (aftermath.more_suspects > 0) {
    steps.topic("Package");
    steps.say(format("and {} more, which --package NAME shows", aftermath.more_suspects));
  }
  if (any_may_have_run) {
    tell_changes(entry.call, steps);
    tell_credentials(entry, aftermath, steps);
  }
  return std::move(steps.facts);
}

} // namespace cmdwake::render
