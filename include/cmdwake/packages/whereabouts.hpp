#pragma once

#include "cmdwake/packages/install.hpp"

namespace cmdwake::packages {

// A commit that put a package into one of the project's files, or took it out.
struct ListingChange {
  Time authored;
  std::string commit;
  std::string path;
  bool added = false;
};

// Where a package that an install brought in is today. Files of the project are named from its root.
struct Whereabouts {
  bool is_global = false; // it was installed for no project, so only `removal` is known
  std::string folder;     // in which the installer ran; empty if that is not known, or is gone
  // Of the manifests, requirements and lock files there and above, those that now have it, those that have
  // its name with another version or none, and those that lack it.
  Strings listed_in;
  Strings named_in;
  Strings absent_from;
  Strings committed_in;               // those that have it at HEAD
  std::vector<ListingChange> changes; // on any branch, oldest first
  Strings problems;                   // with files that could not be read
  Strings needed_by; // if the project does not ask for it, the packages that it asks for and that need it

  bool looked_for_copies = false; // which is done only for npm and PyPI, and on the machine of the install
  Strings copies;                 // the folders in which it is installed
  Strings start_up_files;         // its .pth files, which each start of that Python runs
  std::string removal;            // a command for `folder`, quoted, which may take out those that need it
};

// A look-alike is looked for in any version, and another package only in the one that came in.
Whereabouts whereabouts_of(const Package& package, const Install& install);

} // namespace cmdwake::packages
