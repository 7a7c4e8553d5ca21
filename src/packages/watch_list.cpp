#include "cmdwake/packages/watch_list.hpp"

#include "cmdwake/packages/lookalike.hpp"
#include "cmdwake/packages/version.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

// PyPI and crates.io take "a_b" for "a-b", whereas to npm they are two packages.
bool means_package(const Listed& entry, const Package& package) {
  if (!entry.ecosystem.empty() && entry.ecosystem != package.ecosystem) {
    return false;
  }
  return listed(package.ecosystem, "pypi cargo") || entry.name == lower(package.name);
}

// Only the numbers at its start, since a loose word may have anything after them.
std::string release_of(std::string_view version) {
  const auto numbers = version.substr(0, version.find_first_not_of("0123456789."));
  return comparable_version({}, numbers.substr(0, numbers.find_last_not_of('.') + 1));
}

// If the list does not say, the name may: only npm has scopes, and Go's names start with a host.
bool may_belong_to(const Listed& entry, std::string_view ecosystem) {
  if (!entry.ecosystem.empty()) {
    return entry.ecosystem == ecosystem;
  }
  if (entry.name.starts_with('@')) {
    return ecosystem == "npm";
  }
  const auto ending = entry.name.substr(entry.name.rfind('.') + 1);
  const bool may_have_host = contains(entry.name, '/') || listed(ending, "com dev io net org tools");
  return ecosystem != "go" || may_have_host;
}

} // namespace

void WatchList::add(Listed listed) {
  listed.name = lower(listed.name);
  const auto key = normalise_for_pypi(listed.name);
  m_by_name[key].push_back(std::move(listed));
}

void WatchList::add(Advisory advisory, std::string_view source) {
  for (auto& package : advisory.packages) {
    add(std::move(package));
  }
  for (const auto& [word, place] : advisory.loose_words) {
    m_loose_names.try_emplace(normalise_for_pypi(word), format("{}, {}", source, place));
    if (const auto version = from_first_digit(word); is_digit(version[0]) && contains(version, '.')) {
      m_loose_versions.insert(release_of(version));
    }
  }
  m_unread_entries += advisory.unread_entries;
}

std::string_view WatchList::loose_place_of(const Package& package) const {
  const auto found = m_loose_names.find(normalise_for_pypi(package.name));
  return found == m_loose_names.end() ? std::string_view{} : found->second;
}

bool WatchList::may_list(std::string_view ecosystem) const {
  const auto fits = [&](const Listed& entry) { return may_belong_to(entry, ecosystem); };
  return std::ranges::any_of(m_by_name,
                             [&](const auto& named) { return std::ranges::any_of(named.second, fits); });
}

std::optional<Match> WatchList::match(const Package& package) const {
  auto found = match_by_name(package);
  // `go install` names a package, whereas an advisory names the module that holds it.
  if (package.ecosystem == "go" && package.requested) {
    for (auto module = package; !found && contains(module.name, '/');) {
      module.name.erase(module.name.rfind('/'));
      found = match_by_name(module);
    }
  }
  return found;
}

std::optional<Match> WatchList::match_by_name(const Package& package) const {
  std::optional<Match> best;
  if (!loose_place_of(package).empty()) {
    best = Match::possible;
  }
  const auto found = m_by_name.find(normalise_for_pypi(package.name));
  if (found == m_by_name.end()) {
    return best;
  }
  const auto version = comparable_version(package.ecosystem, package.version);
  const auto is_installed = [&](const std::string& other) {
    return comparable_version(package.ecosystem, other) == version;
  };
  const auto may_be_installed = [&](const std::string& other) {
    return is_installed(other) || may_stand_for(package.ecosystem, other, package.version);
  };
  for (const auto& entry : found->second) {
    if (!means_package(entry, package)) {
      continue;
    }
    if (entry.every_version || std::ranges::any_of(entry.versions, is_installed)) {
      return Match::hit;
    }
    // A version without a name, as under a merged cell, may belong to any entry.
    const bool is_unclear = entry.other_versions || m_loose_versions.contains(release_of(version)) ||
                            std::ranges::any_of(entry.versions, may_be_installed) ||
                            std::ranges::any_of(entry.versions_below, may_be_installed);
    if (version.empty() || is_unclear) {
      best = Match::possible;
    }
  }
  return best;
}

} // namespace cmdwake::packages
