#pragma once

// What we know about each package manager's command line, from its --help or its source.

#include "cmdwake/packages/installs.hpp"

namespace cmdwake::packages {

// The commands that take the package "{}" out again, without running its scripts. Empty where there is none.
struct Removals {
  std::string_view usual;
  std::string_view global;      // of one that was installed for no project
  std::string_view cached;      // of one that was fetched only to be run
  std::string_view same_place;  // the options of an install that the removal needs too
  std::string_view unreachable; // those that put it where the removal cannot get at it
};

// A package manager. Every list is separated by spaces.
struct Manager {
  std::string_view ecosystem;
  std::string_view valued;       // the options that take a value, which must not be taken for a name
  std::string_view indexes;      // options that name an index
  std::string_view lock_files;   // the first that exists counts
  std::string_view manifests;    // the files in which a project asks for packages
  std::string_view folder;       // options that name the project's folder
  std::string_view outside;      // options with which it leaves the project's lock file alone
  std::string_view frozen;       // options with which it installs the lock file as it is
  std::string_view requirements; // options that name a requirements file
  std::string_view extras;       // options that name further packages
  std::string_view providers;    // options that name the package of the program to run
  Removals removals;
};

// What an installer's operands are.
enum class Takes {
  packages,
  a_program,     // the package to fetch and run; the rest is that program's
  initialiser,   // `npm create x` runs create-x
  a_place_first, // the first names where the others go
  no_packages,   // whatever they are, they name nothing new
  requirements,  // files
  nothing,       // with an operand it is another command
  removals,      // packages to uninstall
  a_command,     // to be run in the project's environment
};

// One command of a package manager.
struct Installer {
  std::string_view programs;
  std::string_view group; // a word that comes before the verb
  std::string_view verbs;
  const Manager* manager;
  Takes takes;
  LockUse lock_use;         // `syncs` becomes `changes` when the command names what to install
  std::string_view example; // if it can name a package, it names one that ends in "demo"
  std::string_view near_miss;
  std::string_view also_valued;
};

std::span<const Installer> installers();

// A command that points later installs at another index.
struct IndexSetting {
  std::string_view programs;
  std::string_view verbs; // the first operands, of which `*` stands for any one
  std::string_view keys;  // endings, one of which the next operand must have; empty if no key comes first
  std::string_view example;
  std::string_view near_miss;
};

std::span<const IndexSetting> index_settings();

} // namespace cmdwake::packages
