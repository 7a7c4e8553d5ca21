#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace cmdwake::agents {

// One line of `cmdwake doctor`.
struct Check {
  // Only `broken` means that something is not being recorded that the user set up to be.
  enum class Status { ok, note, warning, broken };
  Status status;
  std::string text;
  std::string remedy;
};

using Checks = std::vector<Check>;

inline Check switched_off_by(const std::string& setting, const std::string& file) {
  return {Check::Status::broken, setting + " in " + file + " switches the hooks off", "remove that setting"};
}

inline bool any_is_broken(const Checks& checks) {
  return std::ranges::count(checks, Check::Status::broken, &Check::status) != 0;
}

// For faults that cost no recording after all.
inline void lower_to_warnings(Checks& checks) {
  for (auto& check : checks) {
    check.status = std::min(check.status, Check::Status::warning);
  }
}

} // namespace cmdwake::agents
