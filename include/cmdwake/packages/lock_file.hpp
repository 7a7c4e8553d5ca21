#pragma once

// Reads the files in which package managers write down what they resolved, and the manifests that they
// resolve. Bytes in, packages out: no I/O.

#include "cmdwake/util/text.hpp"

namespace cmdwake::packages {

struct LockedPackage {
  std::string name;    // as the file spells it
  std::string version; // empty if the file does not fix one
  bool local = false;  // a folder of the project, and not the registry's package of that name
  Strings needs;       // the names of its dependencies, where the format has them
  std::optional<bool> install_script;
};

struct LockFile {
  std::vector<LockedPackage> packages;
  Strings includes;  // the other requirements files that one names
  Strings members;   // patterns for the manifests of a workspace's projects
  Strings odd_lines; // why each was left out, as in "line 3 is no requirement"; only the first few
};

// A larger one is not read. That of a monorepo with 10,000 packages has about 5 MB.
inline constexpr std::size_t k_max_lock_file_bytes = std::size_t{32} << 20U;

// Nor is one with more packages, since each takes far more memory than its line.
inline constexpr std::size_t k_max_locked_packages = 200'000;

// The format follows from the name in `path`, and any name that is not a lock file's is taken for a
// requirements file's. Throws an Error, whose subject is `path`, if the text is not of that format. A line
// that cannot be read costs only itself.
LockFile read_lock_file(const std::string& path, std::string_view text);

} // namespace cmdwake::packages
