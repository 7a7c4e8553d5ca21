#pragma once

// Every package that the installs brought in, from their commands, their output and the lock files.

#include "cmdwake/packages/install.hpp"

#include <set>

namespace cmdwake::packages {

// Where a package's version comes from, or without a version its name.
enum class PackageEvidence { command, output, lockfile };
constexpr auto names_of(PackageEvidence /*unused*/) {
  return names("command", "output", "lockfile");
}

// Which version of which lock file.
struct LockSource {
  std::string path;   // from the root of the repository
  std::string commit; // empty for the file on disk
};

struct InstalledPackage {
  const Install* install = nullptr;
  Package package;
  PackageEvidence evidence = PackageEvidence::command;
  LockSource lock; // if that is the evidence
  bool in_passing =
      false; // a short listing leaves it out: only a lock file names it, or it is a tool that was run
};

// What an answer rests on, and what it could not look at.
struct InventoryCoverage {
  std::size_t installs = 0;
  std::size_t lock_versions = 0;         // that told what an install brought in
  std::vector<Seq> blind;                // calls that named nothing, and had no lock file
  std::vector<Seq> without_dependencies; // calls of which only the names that they asked for are known
  std::vector<Seq> without_commit;       // calls whose lock file had to be chosen by time
  std::vector<Seq> cut;                  // calls that name more packages than are read
  Strings unreadable;                    // lock files and repositories, each with the reason
  Strings locked_before;                 // wanted packages that a lock file held before an install changed it
  std::size_t gaps = 0;
  // Those in which an install may have brought in more than is known: its lock file is missing or was not
  // read in full, or its names are too many or not spelt out.
  std::set<std::string> ecosystems_in_doubt;
};

class InventoryListener {
public:
  virtual ~InventoryListener() = default;
  // Whether to report a package. For the same package the answer must not change.
  virtual bool wants(const Package& package, bool in_passing) = 0;
  virtual void on_package(const InstalledPackage& installed) = 0;
  // How many packages only this lock file names, and which of them have an install script.
  virtual void on_dependencies(const Install& install, std::string_view ecosystem, const LockSource& lock,
                               std::size_t count, const Strings& scripted) = 0;
};

// Reports install by install.
InventoryCoverage take_inventory(const InstallList& list, InventoryListener& listener);

} // namespace cmdwake::packages
