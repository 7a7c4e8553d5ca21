#pragma once

// Reads a list of bad packages as vendors publish it and people save it: a table, a package to a line, or
// OSV records. No I/O.
//
// No reader can know every layout, and a row that is misread must not clear a package. So each word of a list
// either belongs to an entry that was understood, or is handed back as a loose word. A package whose name is
// among those may be meant.

#include "cmdwake/util/text.hpp"

#include <unordered_map>

namespace cmdwake::packages {

// What a list says about one package.
struct Listed {
  std::string ecosystem; // by our name for it; empty if the list does not say
  std::string name;
  Strings versions;
  bool every_version = false;
  bool other_versions = false; // it also means versions that it does not spell out, as a range does
  Strings versions_below;      // of the next entry, if that could be the rest of a sentence about this one
};

struct Advisory {
  std::vector<Listed> packages;
  // In lower case, each with the first place where it stands, such as "line 3". Versions are among them.
  std::unordered_map<std::string, std::string> loose_words;
  Strings problems;               // each names a line or a record that was not understood, or only in part
  std::size_t unread_entries = 0; // those of them that may name a package in a form that we cannot see
  std::size_t withdrawn = 0;      // OSV records that their authors took back
};

inline constexpr std::size_t k_max_advisory_bytes = std::size_t{64} << 20U;

// Throws an Error, whose subject is `path`, if it is not text or is broken JSON.
Advisory read_advisory(const std::string& path, std::string_view bytes);

// One `name@1.0.0` or `name==1.0.0`; nothing for any other text.
std::optional<Listed> read_exact_version(std::string_view text);

} // namespace cmdwake::packages
