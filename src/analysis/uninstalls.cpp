#include "cmdwake/analysis/uninstalls.hpp"

#include "cmdwake/analysis/surroundings.hpp"
#include "cmdwake/packages/installers.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::analysis {
namespace {

// Only the commands that match are parsed, and a name alone may stand in thousands.
Pattern may_remove(const std::string& name) {
  Strings verbs;
  for (const auto& installer : packages::installers()) {
    if (installer.takes == packages::Takes::removals) {
      add_unique(verbs, replace_all(installer.verbs, " ", "|"));
    }
  }
  std::string spellings; // PyPI takes "-", "_" and "." for the same
  for (const char c : lower(name)) {
    spellings += contains("-_.+", c) ? std::string{"[-_.+]+"} : std::string{c};
  }
  return {format(R"((?s)\s(?:{0})\s.*{1}|{1}.*\s(?:{0})\s)", join(verbs, "|"), spellings),
          Pattern::Syntax::regex, Pattern::Case::blind_unless_capital};
}

// pip works on an environment, from whichever folder, and the others on a project or on the whole machine.
bool is_same_place(const packages::InstallerRun& install, const packages::InstallerRun& removal) {
  const bool goes_by_folder = !install.lock_files.empty() && !install.is_global;
  return install.is_global == removal.is_global && (!goes_by_folder || install.folder == removal.folder);
}

} // namespace

const std::vector<Uninstalls::Uninstall>& Uninstalls::all_of(const packages::Package& package) {
  const auto [entry, is_new] = m_known.try_emplace({package.ecosystem, package.name});
  if (!is_new) {
    return entry->second;
  }
  const store::CallFilter naming_it{
      .since = m_since, .shell_only = true, .outcome = Outcome::ok, .pattern = may_remove(package.name)};
  for (const auto& moment : m_store.select(naming_it)) {
    const auto call = m_store.tables().call(moment.id).value_or(Call{});
    auto installs = packages::installs_in(rules::command_line_of(call, surroundings_of(call)));
    for (auto& run : installs.removals) {
      const bool names_it =
          run.ecosystem == package.ecosystem && std::ranges::count(run.names, package.name) != 0;
      if (names_it && !packages::found_nothing_to_remove(m_store.output_of(call), package)) {
        entry->second.push_back({moment, call.repo, std::move(run)});
      }
    }
  }
  return entry->second;
}

Seq Uninstalls::call_removing(const packages::Package& package, const rules::Assessment& of_install,
                              const Moment& install, const std::string& repo) {
  const auto& all = all_of(package);
  const auto later = std::ranges::upper_bound(all, install, {}, &Uninstall::moment);
  const auto run = packages::run_for(package, of_install.installers);
  const auto found = std::find_if(later, all.end(), [&](const Uninstall& one) {
    return one.repo == repo && is_same_place(run, one.run);
  });
  return found == all.end() ? 0 : found->moment.id;
}

void Uninstalls::add_to_findings(rules::Assessment& assessment, const Moment& install,
                                 const std::string& repo) {
  for (const auto& package : assessment.packages) {
    if (package.looks_like.empty()) {
      continue;
    }
    const auto finding = std::ranges::find_if(assessment.findings, [&](const rules::Finding& one) {
      return one.rule->id == "lookalike-package" && before(one.message, " ") == package.name;
    });
    if (finding == assessment.findings.end()) {
      continue;
    }
    if (const auto call = call_removing(package, assessment, install, repo); call != 0) {
      finding->message += format("; call {} uninstalled it", call);
    }
  }
}

} // namespace cmdwake::analysis
