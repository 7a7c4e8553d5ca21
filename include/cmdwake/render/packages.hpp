#pragma once

// What `packages` prints.

#include "cmdwake/packages/inventory.hpp"
#include "cmdwake/packages/watch_list.hpp"
#include "cmdwake/render/records.hpp"

namespace cmdwake::render {

struct PackageRow {
  packages::InstalledPackage installed;
  std::optional<packages::Match> match;
  std::size_t dependencies = 0; // if not 0, the row has no name, and stands for so many from a lock file
  Strings scripted;             // those of them that have an install script
  std::uint64_t times = 1;
};

Record record_of(const PackageRow& row);
// A record with the same fields, for the header of CSV.
Record sample_package_record();

void print_package_rows(Terminal& out, std::span<const PackageRow> rows);

// These two take the rows oldest first. The first returns sentences about what it had to leave out.
Strings print_pinned_requirements(Terminal& out, std::span<const PackageRow> rows);
Strings print_cyclonedx(Terminal& out, std::span<const PackageRow> rows);

// Sentences about what could not be looked at. With `in_full`, also about what was, and "0" where that is so.
Strings sentences_about(const packages::InventoryCoverage& coverage, bool in_full);

} // namespace cmdwake::render
