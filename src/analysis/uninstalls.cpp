#include "cmdwake/analysis/uninstalls.hpp"

#include "cmdwake/analysis/surroundings.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::analysis {
namespace {

// PyPI takes "-", "_" and "." for the same.
Pattern any_spelling_of(const std::string& name) {
  std::string regex;
  for (const char c : lower(name)) {
    regex += contains("-_.+", c) ? std::string{"[-_.+]+"} : std::string{c};
  }
  return {regex, Pattern::Syntax::regex, Pattern::Case::blind_unless_capital};
}

} // namespace

const std::vector<Uninstalls::Uninstall>& Uninstalls::all_of(const packages::Package& package) {
  const auto [entry, is_new] = m_known.try_emplace({package.ecosystem, package.name});
  if (!is_new) {
    return entry->second;
  }
  const store::CallFilter naming_it{
      .since = m_since, .shell_only = true, .outcome = Outcome::ok, .pattern = any_spelling_of(package.name)};
  for (const auto& moment : m_store.select(naming_it)) {
    const auto call = m_store.tables().call(moment.id).value_or(Call{});
    const auto removed = packages::installs_in(rules::command_line_of(call, surroundings_of(call))).removed;
    const bool names_it = std::ranges::any_of(removed, std::bind_front(&packages::Package::is, package));
    if (names_it && !packages::found_nothing_to_remove(m_store.output_of(call), package)) {
      entry->second.push_back({moment, call.repo});
    }
  }
  return entry->second;
}

Seq Uninstalls::call_removing(const packages::Package& package, const Moment& install,
                              const std::string& repo) {
  const auto& all = all_of(package);
  const auto later = std::ranges::upper_bound(all, install, {}, &Uninstall::moment);
  const auto found = std::ranges::find(later, all.end(), repo, &Uninstall::repo);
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
    if (const auto call = call_removing(package, install, repo); call != 0) {
      finding->message += format("; call {} uninstalled it", call);
    }
  }
}

} // namespace cmdwake::analysis
