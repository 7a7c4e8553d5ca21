#include "cmdwake/report/aftermath.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/analysis/uninstalls.hpp"
#include "cmdwake/packages/lookalike.hpp"
#include "cmdwake/report/installs.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::report {
namespace {

// A lock file may bring in several versions, so a name may end in "@VERSION".
bool is_named(const packages::Package& package, std::string_view name) {
  const auto at = name.find('@', 1);
  return packages::stored_name(package.ecosystem, name.substr(0, at)) == package.name &&
         (at == npos || name.substr(at + 1) == package.version);
}

std::vector<packages::Package> suspects_among(const std::vector<packages::Package>& installed,
                                              const Strings& named, Seq call) {
  std::vector<packages::Package> suspects;
  std::ranges::copy_if(installed, std::back_inserter(suspects), [&](const packages::Package& package) {
    return !package.looks_like.empty() || std::ranges::any_of(named, std::bind_front(is_named, package));
  });
  for (const auto& name : named) {
    if (std::ranges::none_of(suspects,
                             [&](const packages::Package& package) { return is_named(package, name); })) {
      throw Error{"cannot use --package " + name, format("call {} is not known to have installed it", call),
                  "`cmdwake packages NAME` lists the calls that did"};
    }
  }
  return suspects;
}

// Where programs keep them, and where a thief looks first.
Strings credential_files_around(const std::string& project) {
  Strings paths;
  for (const auto* pattern : {".[!.]*", ".[!.]*/*", ".[!.]*/.[!.]*", ".config/*/*", ".local/share/*/*"}) {
    append(paths, paths_matching(home_folder(), pattern));
  }
  if (!project.empty() && project != home_folder()) {
    for (const auto* pattern : {"*", ".[!.]*", "*/.env*"}) {
      append(paths, paths_matching(project, pattern));
    }
  }
  std::erase_if(paths, [](const std::string& path) {
    const bool holds_keys = !is_folder(path) || base_name(path).starts_with("private-keys");
    return !holds_keys || !rules::is_secret_file(path, {.agent_paths = &agents::paths()});
  });
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

void add_credentials(const timeline::Entry& entry, Aftermath& aftermath) {
  const auto& call = entry.call;
  const auto* agent = agents::find(call.agent);
  const bool was_confined =
      agent != nullptr && !call.sandbox.empty() && !agents::confines_nothing(call.sandbox);
  const auto closed = was_confined ? agent->setup.hidden_in_sandbox_at(call.time) : Strings{};
  for (auto& path : credential_files_around(entry.project)) {
    if (std::ranges::any_of(closed, [&](const std::string& place) { return is_within(path, place); })) {
      aftermath.hidden.push_back(std::move(path));
    } else {
      aftermath.within_reach.push_back(std::move(path));
    }
  }
}

} // namespace

std::optional<Aftermath> aftermath_of(const timeline::Entry& entry, const Strings& named,
                                      timeline::Timeline& timeline) {
  constexpr std::size_t k_max_suspects = 5;
  const auto& call = entry.call;
  if (named.empty() && suspects_among(entry.assessment.packages, {}, call.id).empty()) {
    return std::nullopt;
  }
  const auto list = install_of(moment_of(call), timeline);
  auto suspects = suspects_among(packages_of(list), named, call.id);
  if (suspects.empty()) {
    return std::nullopt;
  }
  const auto& install = list.installs.front();
  Aftermath aftermath{.more_suspects = suspects.size() - std::min(suspects.size(), k_max_suspects),
                      .ran_here = install.ran_here && home_around(call.cwd) == home_folder()};
  suspects.resize(suspects.size() - aftermath.more_suspects);
  analysis::Uninstalls uninstalls{timeline.store(), call.time};
  for (const auto& package : suspects) {
    aftermath.suspects.push_back(
        {package, packages::whereabouts_of(package, install),
         uninstalls.call_removing(package, entry.assessment, moment_of(call), call.repo)});
  }
  if (aftermath.ran_here) {
    add_credentials(entry, aftermath);
  }
  return aftermath;
}

} // namespace cmdwake::report
