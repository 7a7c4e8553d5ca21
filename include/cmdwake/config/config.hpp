#pragma once

#include "cmdwake/util/pattern.hpp"
#include "cmdwake/util/text.hpp"

namespace cmdwake {

// A rule of the user's own, which is tried on each simple command.
struct OwnRule {
  std::string id;
  std::string severity; // "low", "medium" or "high"
  Pattern pattern;
  std::string message;
};

// The user's settings. They are never read from a project, since the agent can write there.
struct Config {
  std::vector<Pattern> secret_patterns;
  Strings trusted_packages;
  Strings muted_rules;
  Strings guard_rules{"lookalike-package"};
  std::vector<OwnRule> rules;
  std::size_t output_bytes = 16384;
  bool watch_files = true;
  std::string mirror;             // "syslog", "syslog:SOCKET" or a file's path
  bool mirror_is_managed = false; // the hook's command line named it, so it may be someone else's

  // What was wrong with the file. A bad setting keeps its default: it must not stop the recording.
  Strings problems;
  // Whether one of them may have cost a secret's pattern or the mirror.
  bool protection_in_doubt = false;
  // Whether one may have cost a rule of the user's own, or the choice of rules for the guard.
  bool rules_in_doubt = false;
  Strings broken_rules; // their ids
};

std::string config_path();
Config load_config();
// The ids of the rules in the user's settings.
Strings own_rule_ids();
Config parse_config(std::string_view text, const std::string& path);

// A mirror's destination with `~` filled in. Throws an Error for one that is neither syslog nor a full path.
std::string mirror_destination(std::string_view text);

// `given` if not empty, else $CMDWAKE_DB, else the default under $XDG_DATA_HOME.
std::string store_path(const std::string& given);

// The one that is used in any shell without those variables.
std::string usual_store_path();

inline constexpr std::size_t k_max_output_bytes = std::size_t{1} << 20U;

} // namespace cmdwake
