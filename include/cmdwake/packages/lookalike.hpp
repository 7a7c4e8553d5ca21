#pragma once

#include "cmdwake/util/text.hpp"

namespace cmdwake::packages {

// A registry's popular names, and which of them an unlisted name could be mistaken for. It works on the
// embedded text as it is: the guard asks about a name or two, and building an index would cost more.
class NameList {
public:
  // `names` is one to a line, most popular first.
  NameList(std::string_view names, bool pypi) : m_names(names), m_pypi(pypi) {}

  bool has(std::string_view name) const;
  // The most popular name that this one resembles; empty for a listed name.
  std::string looks_like(std::string_view spelling) const;

private:
  // From 0; npos for a name that is not listed.
  std::size_t rank_of(const std::string& name) const;
  bool has_numbered_sibling(std::string_view name) const;
  bool differs_in_real_words(std::string_view name, std::string_view popular) const;
  bool is_slip_for(std::string_view name, std::string_view popular, std::size_t rank) const;
  // These give a popular name, or nothing.
  std::string slip_away_from(std::string_view name) const;
  std::string affix_away_from(std::string_view name) const;
  std::string two_disguises_away_from(std::string_view name) const;
  std::string telling_slip_away_from(std::string_view name) const;

  std::string_view m_names;
  bool m_pypi;
};

// Null for an ecosystem that has no list.
const NameList* popular_names(std::string_view ecosystem);

// As PEP 503 says.
std::string normalise_for_pypi(std::string_view name);
// The spelling under which we keep a package: normalised for PyPI, and as it is for the others.
std::string stored_name(std::string_view ecosystem, std::string_view name);

} // namespace cmdwake::packages
