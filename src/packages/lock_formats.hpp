#pragma once

// A reader for each format of lock file. Each throws Malformed.

#include "cmdwake/packages/lock_file.hpp"
#include "cmdwake/util/json.hpp"

namespace cmdwake::packages {

// "flask" in "flask[async]>=3", and "serde" in Cargo's "serde 1.0.0 (registry+...)".
std::string leading_name(std::string_view requirement);
// Throws past the limit.
void add_locked(std::vector<LockedPackage>& packages, LockedPackage package);
void add_odd_line(LockFile& lock, std::string problem);

JsonDocument parse_toml_lock(std::string_view text);

LockFile read_requirements(std::string_view text);
LockFile read_go_mod(std::string_view text);
LockFile read_npm_lock(std::string_view text);
LockFile read_pnpm_lock(std::string_view text);
LockFile read_yarn_lock(std::string_view text);
LockFile read_bun_lock(std::string_view text);
LockFile read_package_json(std::string_view text);
LockFile read_pnpm_workspace(std::string_view text);
LockFile read_pyproject(std::string_view text);
LockFile read_pipfile(std::string_view text);

} // namespace cmdwake::packages
