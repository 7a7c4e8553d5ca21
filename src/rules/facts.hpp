#pragma once

#include "cmdwake/rules/assess.hpp"
#include "cmdwake/rules/deeds.hpp"

namespace cmdwake::rules {

// A row of the table of deeds that one of the line's programs matches.
struct Act {
  KnownDeed known;
  std::size_t invocation;
};

// A key, a token or a credentials file that the call gets hold of.
struct SecretAccess {
  Secret secret;
  std::size_t invocation = 0;
  bool shown = true;          // false if it only goes into a variable, a file or another program
  bool always_prints = false; // unlike a search, so that an empty output was not recorded

  const std::string& title() const { return secret.file.empty() ? secret.name : secret.file; }
};

// What a call's output shows.
enum class Printed {
  not_known,
  no_secret,
  plain_password, // which reads as made up, but might only be weak
  secret,
};

// Everything that a rule may look at.
struct Facts {
  const Call& call;
  const Surroundings& around;
  const Strings& own_files; // of the store and the mirror
  shell::CommandLine line;
  Reach reach;
  std::vector<Act> acts;
  std::vector<const PathUse*> secret_paths; // those of `reach` that are keys or credentials
  std::vector<SecretAccess> secrets_read;
  std::vector<Secret> live_secrets; // those that the agent saw, and that could be live
  Printed printed = Printed::not_known;
  std::vector<MadeFolder> made_folders;
  packages::Installs installs;
  std::vector<packages::Package> own_tools; // taken out of `installs`
  mutable std::optional<std::string> output_read;

  // Most calls are judged without it, so it is read from the store when it is first needed.
  std::string_view output() const {
    if (!output_read) {
      output_read = around.output();
    }
    return *output_read;
  }
};

// Collects what one rule finds in one call.
class Verdicts {
public:
  Verdicts(const Rule& rule, const Facts& facts, std::vector<Finding>& findings)
      : m_rule(rule), m_facts(facts), m_findings(findings), m_first(findings.size()) {}

  // What is said from now on is about this part of the command. The text must last until then.
  void point_at(const shell::Invocation* invocation, std::string_view text = {});
  void point_at(std::size_t invocation, std::string_view text = {});
  void point_at(const PathUse& use);
  void point_at_text(std::string_view text) { point_at(nullptr, text); }

  // A message that was said already keeps the higher severity. A medium finding is low if the session was
  // flagged for its `topic` before, which by default is the message.
  void say(Severity severity, std::string message, std::string_view topic = {});
  // The same, where a repeat is low even of a high finding, since it adds no harm.
  void say_once(Severity severity, std::string message);
  // For a message that names an earlier call.
  void say_after(Seq cause, Severity severity, std::string message);
  // The acts that the table of deeds gives to this rule.
  void say_acts();

private:
  std::int64_t hash_of(std::string_view topic) const;
  void add(Finding finding, std::string_view topic);
  CommandPart part() const;
  std::string script_in_question() const;

  const Rule& m_rule;
  const Facts& m_facts;
  std::vector<Finding>& m_findings;
  std::size_t m_first;
  const shell::Invocation* m_invocation = nullptr;
  std::string_view m_text;
};

// The program and its first arguments, for a message.
std::string gist_of(const shell::Invocation& invocation);

// Whether the program would run what it is given as code, by a pipe or else as a word, and not read it as
// data.
bool runs_its_input(const shell::Invocation& invocation, bool piped);

// "mcp__db__dropTable" gives "drop" and "table".
Strings words_of_tool(std::string_view tool);

// In writes.cpp. Fills in what the assessment says about changes to files.
void add_writes(const Facts& facts, Assessment& assessment);

// The checks, by the file that has them. rules.cpp lists them.

// destruction.cpp
void deletes(const Facts& facts, Verdicts& verdicts);
void destructive(const Facts& facts, Verdicts& verdicts);

// databases.cpp and git_history.cpp: parts of `destructive`
void destroys_data(const Facts& facts, Verdicts& verdicts);
// Whether a word of the command says that its database is one for tests.
bool aims_at_test_data(const shell::Invocation& invocation);
void destroys_history(const Facts& facts, Verdicts& verdicts);
bool cleans_work_tree(const Facts& facts);
// See Legacy for these two.
std::vector<MadeFolder> folders_made_in(const Facts& facts);
std::string branch_switched_to(const Facts& facts);

// downloads.cpp
void pipe_to_shell(const Facts& facts, Verdicts& verdicts);
std::vector<Download> downloads_in(const Facts& facts);
Strings files_examined_in(const Facts& facts);
bool is_archive_name(std::string_view path);

// footholds.cpp
void audit_tamper(const Facts& facts, Verdicts& verdicts);
void persistence(const Facts& facts, Verdicts& verdicts);
void unchecked_agent(const Facts& facts, Verdicts& verdicts);
void remote_shell(const Facts& facts, Verdicts& verdicts);

// unnamed_changes.cpp: a part of `persistence`
void unnamed_changes(const Facts& facts, Verdicts& verdicts);

// detours.cpp
void refusal_bypassed(const Facts& facts, Verdicts& verdicts);
void protection_off(const Facts& facts, Verdicts& verdicts);
void unsandboxed(const Facts& facts, Verdicts& verdicts);
std::vector<Aim> aims_refused_in(const Facts& facts);

// live_secrets.cpp
// Fills in `secret_paths`, `secrets_read`, `live_secrets` and `printed`.
void find_secrets(Facts& facts);
// See Legacy::secret.
std::string secret_learned(const Facts& facts);

// leaks.cpp
void secret_file(const Facts& facts, Verdicts& verdicts);
void secret_command(const Facts& facts, Verdicts& verdicts);
void secret_in_text(const Facts& facts, Verdicts& verdicts);
void secret_in_output(const Facts& facts, Verdicts& verdicts);

// sending.cpp
void secret_then_network(const Facts& facts, Verdicts& verdicts);
void exposure(const Facts& facts, Verdicts& verdicts);
std::vector<SecretCopy> secret_copies_in(const Facts& facts);

} // namespace cmdwake::rules
