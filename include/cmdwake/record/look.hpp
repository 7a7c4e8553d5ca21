#pragma once

#include "cmdwake/model/effects.hpp"
#include "cmdwake/util/packing.hpp"

struct stat;

namespace cmdwake::record {

// How some files stood at one moment. What a call changed is the difference of two looks. The files' times
// alone would not tell, since they are coarser than the clock.
struct Look {
  struct Entry {
    std::string path;
    std::int64_t stamp = 0; // changes whenever the file does

    bool operator==(const Entry&) const = default;
  };

  std::vector<Entry> files;
  Strings skipped; // folders that were not entered
};

// By path. What lies in a folder that either look skipped is left out.
std::vector<FileChange> changes_between(Look earlier, Look later);

std::int64_t stamp_from(const struct stat& status);

} // namespace cmdwake::record

namespace cmdwake {

void with_fields(Is<record::Look::Entry> auto& entry, auto& use) {
  use(entry.path, entry.stamp);
}

void with_fields(Is<record::Look> auto& look, auto& use) {
  use(look.files, look.skipped);
}

} // namespace cmdwake
