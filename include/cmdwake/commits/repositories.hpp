#pragma once

#include "cmdwake/commits/catalog.hpp"
#include "cmdwake/store/tables.hpp"

#include <map>

namespace cmdwake::commits {

// Tells which repository each recorded work tree belongs to, even one that has been removed.
class Repositories {
public:
  Repositories(store::Tables tables, store::Database& cache, Masking masking)
      : m_tables(tables), m_cache(cache), m_masking(std::move(masking)) {}

  const Masking& masking() const { return m_masking; }

  // Null if nothing is left of it.
  Catalog* catalog_of(const std::string& repo);
  // The time before which its commits are of no interest.
  Time horizon_of(const std::string& repo);
  // The roots of the work trees in which its commits may have been made, its own first.
  Strings family_of(const std::string& repo);
  // By repository, why git could not be asked about it.
  std::map<std::string, std::string> git_failures() const;

private:
  Catalog& open(const git::WorkTree& tree, Time since);
  std::optional<git::WorkTree> survivor_of(const std::string& repo);

  store::Tables m_tables;
  store::Database& m_cache;
  Masking m_masking;
  std::map<std::int64_t, Catalog> m_catalogs;
  std::map<std::string, Catalog*> m_by_root;
};

} // namespace cmdwake::commits
