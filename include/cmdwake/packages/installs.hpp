#pragma once

#include "cmdwake/shell/invocation.hpp"

#include <span>

namespace cmdwake::packages {

struct Package {
  std::string ecosystem;
  std::string name;
  std::string version;    // as the installer reported it, or else as it was pinned
  bool pinned = false;    // the command asked for one exact version
  bool requested = true;  // the command names it; otherwise only its output does
  bool confirmed = false; // the installer says that it is in place
  bool missing = false;   // the registry says that there is no such name
  bool common = true;     // it is on our list of popular names, or is trusted, or there is no list
  bool local = false;     // built from a folder, so not the registry's package of that name
  bool only_run = false;  // as in `npx tsc`, which fetches it only if the project has no copy
  std::string looks_like;
  std::string listed_in; // the requirements file or manifest in which a hook found it, if it is a look-alike
  std::optional<bool> install_script; // it has code that runs when it is installed

  bool is(const Package& other) const { return name == other.name && ecosystem == other.ecosystem; }

  // `npx tsc` runs the project's own copy, and says so when it fetches one instead. A look-alike is told
  // anyway.
  bool is_likely_own_tool() const { return only_run && looks_like.empty() && !missing; }
};

// As an event holds a package that is `listed_in` a file: "ECOSYSTEM NAME PATH".
std::string kept_form_of(const Package& package);

// What an installer does with the project's lock file.
enum class LockUse {
  none,
  looks_up,    // runs the project's copy of a package if there is one, as `npx eslint` does
  changes,     // adds or updates some packages
  syncs,       // installs all of it, and may update it first
  obeys,       // installs all of it as it is
  syncs_first, // `syncs`, on the way to other work, as `cargo test` does
};

// One start of an installer.
struct InstallerRun {
  std::string ecosystem;
  std::string folder; // where it looks for the project; empty if that is not known, or is on another machine
  LockUse lock_use = LockUse::none;
  std::string lock_files;    // the names that its lock file may have, separated by spaces
  std::string manifests;     // the same for the files of the project that it reads; empty if it reads none
  bool is_global = false;    // its manager installs for a project, but not this time
  std::string removal;       // the command that takes the package "{}" out again; empty if none is known
  Strings requirement_files; // as the command spells them
  Strings names;             // of the packages that it asks for
  Strings local_projects;    // the folders that it installs
  bool has_unknown_names = false; // as `pip install $(cat list)` has
};

// The run that asked for it, or else the first of its ecosystem; a blank one if there is none.
InstallerRun run_for(const Package& package, std::span<const InstallerRun> runs);

// Of one call. Each package is compared with the others, and with thousands of popular names.
inline constexpr std::size_t k_max_packages_of_call = 2000;

struct Installs {
  std::vector<Package> packages;
  std::vector<InstallerRun> runs;
  std::vector<InstallerRun> removals; // the starts of uninstallers
  Strings ecosystems;                 // those whose installers may have written to the call's output
  Strings foreign_sources;            // URLs, git repositories and indexes other than the registry
  bool too_many = false;        // the call names more than k_max_packages_of_call, and the rest were not read
  bool output_too_long = false; // the same for its output

  // Set if the command starts `make` or a set-up script, whose installs only the output shows.
  std::optional<shell::Place> script;
  bool script_echoes = false; // it prints each command before it runs it
};

// What a command line asks package managers for.
Installs installs_in(const shell::CommandLine& line);

// Adds the packages of which a hook has kept the form.
void add_listed(const Strings& kept, Installs& installs);

// Whether a line of output says that a package is in place, or does not exist.
bool is_installers_report(std::string_view printed);

// Uninstallers succeed all the same if the package is not there, as in the wrong environment.
bool found_nothing_to_remove(std::string_view output, const Package& package);

// Adds what the installers printed: versions, packages that the command did not name, missing names.
void read_installer_output(std::string_view output, Installs& installs);

} // namespace cmdwake::packages
