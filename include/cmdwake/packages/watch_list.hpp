#pragma once

#include "cmdwake/model/names.hpp"
#include "cmdwake/packages/advisory.hpp"
#include "cmdwake/packages/installs.hpp"

#include <unordered_map>
#include <unordered_set>

namespace cmdwake::packages {

// `possible`: the name is listed, and the version that came in is not known or the list gives a range. Or the
// name stands in a part of the list that was not understood.
enum class Match { hit, possible };
constexpr auto names_of(Match /*unused*/) {
  return names("hit", "possible");
}

// The packages that advisories name.
class WatchList {
public:
  void add(Listed listed);
  // `source` names the list in messages.
  void add(Advisory advisory, std::string_view source);

  // Nothing if the package is not listed, or only in other versions.
  std::optional<Match> match(const Package& package) const;

  // Where its name stands outside any entry, as in "list.csv, line 3"; empty if nowhere.
  std::string_view loose_place_of(const Package& package) const;
  bool may_list(std::string_view ecosystem) const;
  std::size_t names() const { return m_by_name.size(); }
  std::size_t unread_entries() const { return m_unread_entries; }
  void add_unread_file() { ++m_unread_entries; }
  const Strings& lists_without_entries() const { return m_lists_without_entries; }
  void add_list_without_entries(std::string source) { m_lists_without_entries.push_back(std::move(source)); }

private:
  std::optional<Match> match_by_name(const Package& package) const;

  // By PyPI's spelling of the name, which is the loosest.
  std::unordered_map<std::string, std::vector<Listed>> m_by_name;
  std::unordered_map<std::string, std::string> m_loose_names; // by that spelling too, each with its place
  std::unordered_set<std::string> m_loose_versions;
  std::size_t m_unread_entries = 0;
  Strings m_lists_without_entries;
};

} // namespace cmdwake::packages
