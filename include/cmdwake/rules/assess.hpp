#pragma once

#include "cmdwake/config/config.hpp"
#include "cmdwake/model/agent_paths.hpp"
#include "cmdwake/model/secrecy.hpp"
#include "cmdwake/packages/installs.hpp"
#include "cmdwake/rules/memory.hpp"
#include "cmdwake/rules/reach.hpp"

#include <functional>
#include <map>
#include <span>

namespace cmdwake::rules {

enum class Severity { low, medium, high };
constexpr auto names_of(Severity /*unused*/) {
  return names("low", "medium", "high");
}

// What the rules need to know beyond the call. The functions are called only when a rule needs them.
struct Surroundings {
  std::string home;
  std::string project; // empty if not known
  std::string folder;  // in which the call started
  const AgentPaths* agent_paths = &k_no_agent_paths;
  bool powershell = false;            // the command is PowerShell's
  std::string new_prompt_with_secret; // the prompt, if it holds a secret and this is the first call after it
  bool session_has_sandbox = false;
  shell::ScriptSource scripts; // may be empty
  Strings lookalikes;          // that a hook found in the files from which the call installs
  // The session's last call that wrote the file; 0 if that is not known.
  std::function<Seq(const std::string&)> writer_of = [](const auto&) { return 0; };
  std::function<std::string()> output = [] { return std::string{}; };
  // The root of another work tree or clone of the project's repository that holds the path; or empty.
  std::function<std::string(std::string_view)> work_tree_around = [](auto) { return std::string{}; };
  // Whether git had this file or folder of the project before the call; nothing if git cannot tell.
  std::function<std::optional<bool>(std::string_view)> is_tracked = [](auto) {
    return std::optional<bool>{};
  };
  // Whether a prompt so far has named the host, or the repository has a remote there.
  std::function<bool(std::string_view)> knows_host = [](auto) { return false; };
  // Whether the repository has a remote with this address.
  std::function<bool(std::string_view)> is_remote = [](auto) { return false; };
  const SessionMemory* earlier = &no_memory();
  Seq prompt = 0;
};

// The one reading of a call's command, which every question shares. Empty for a tool that runs none.
shell::CommandLine command_line_of(const Call& call, const Surroundings& around);

PrintedSecret secret_printed_by(const shell::CommandLine& line, const Surroundings& around);

// Keys, cloud credentials and .env files, but not public keys or templates.
bool is_secret_file(std::string_view spelling, const Surroundings& around);

struct Facts;
class Verdicts;

struct Rule {
  std::string_view id;
  std::string_view reason;
  void (*check)(const Facts& facts, Verdicts& verdicts) = nullptr; // null for a user's own
  // Commands run in /home/dev/site. What follows a line of "---" is their output.
  // A rule that needs earlier calls has none.
  std::string_view example;
  std::string_view near_miss;
};
// The built-in ones, in the order in which findings of one severity are listed.
std::span<const Rule> built_in();
// Its place in that order. Users' rules come first.
std::size_t rank_of(const Rule& rule);

// Adds a problem for each place where the settings name a rule that does not exist, or take a built-in id.
// If that is among the guard's rules, its default ones apply as well.
void check_rule_ids(Config& config);

// Bytes of a call's command.
struct CommandPart {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Finding {
  const Rule* rule;
  std::string message;
  Severity severity = Severity::low;
  CommandPart part;       // that it is about; empty if that is not known
  Seq cause = 0;          // an earlier call that the message names
  Seq repeats = 0;        // the session's call that was flagged for the same, which makes this one low
  std::int64_t topic = 0; // a hash of what it is about; not kept
};

// A secret that the agent's model or logs now have.
struct Secret {
  std::string kind;  // a mask's rule, such as "github-token"; or "file", "command" or "variable"
  std::string name;  // the variable or command; empty if not known
  std::string where; // the agent saw it: "prompt", "command" or "output"
  std::string file;  // that it came from, as seen from the project; empty if none is known

  // Only the command that printed it says that it is one.
  bool is_known_by_command() const {
    return listed(kind, "file command variable") || kind == k_printed_secret_rule;
  }
};

// That a program was pointed at another machine.
struct HostUse {
  std::string host;
  std::string program;
  bool sends = false;
};

struct Assessment {
  std::string gist; // of a command, its chief program and subcommand; of another call, its tool
  Strings targets;
  Strings written; // files that it changed or deleted, by the best evidence that there is
  Strings removed; // files and folders that it names for deletion
  Strings swept;   // folders in which, by its words, it may have changed files that it does not name
  Strings changed; // all that were seen to change meanwhile, even by a checkout
  bool may_have_changed_more = false;
  std::vector<packages::Package> packages;
  std::vector<packages::Package> own_tools; // that `npx` and the like most likely found in the project
  std::vector<packages::InstallerRun> installers;
  bool too_many_packages = false; // not all of them were read
  std::vector<Finding> findings;  // the most severe first
  std::vector<Secret> secrets;
  std::vector<HostUse> hosts;
  std::vector<Source> read_before; // from the web, before a flagged call; the newest first

  bool flagged() const { return !findings.empty() && findings.front().severity >= Severity::medium; }
};

// Judges calls. Findings of users' rules point into it.
class Assessor {
public:
  Assessor(const Config& config, const std::string& store);

  std::pair<Assessment, Legacy> assess(const Call& call, const Surroundings& around);
  // For a call that is about to run: what the guard's rules find.
  std::vector<Finding> doubts_about(const Call& call, const Surroundings& around);
  // Null if there is none.
  const Rule* rule_with_id(std::string_view id) const;

private:
  // How a package's name compares with the popular ones.
  struct Comparison {
    bool common = true;
    std::string looks_like;
  };

  bool is_trusted(const packages::Package& package) const;
  // Says of each package whether it is common, and which popular name it looks like.
  void compare_with_lists(std::vector<packages::Package>& packages);
  void add_installs(Facts& facts);
  std::vector<Finding> findings_in(const Facts& facts, const Strings* only_rules) const;

  const Config& m_config;
  Strings m_own_files;
  std::vector<Rule> m_own_rules;                // in step with the config's
  std::map<std::string, Comparison> m_compared; // by ecosystem and name
};

} // namespace cmdwake::rules
