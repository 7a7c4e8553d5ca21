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
  bool shown = true; // false if it only goes into a variable or to another program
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
  std::vector<Secret> masks; // in the prompt, the command and the output
  packages::Installs installs;
  std::vector<packages::Package> own_tools; // taken out of `installs`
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

  // A message that was said already keeps the higher severity.
  void say(Severity severity, std::string message);
  // The acts that the table of deeds gives to this rule.
  void say_acts();

private:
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
Strings work_trees_added(const Facts& facts);

// footholds.cpp
void audit_tamper(const Facts& facts, Verdicts& verdicts);
void persistence(const Facts& facts, Verdicts& verdicts);
void unchecked_agent(const Facts& facts, Verdicts& verdicts);
void pipe_to_shell(const Facts& facts, Verdicts& verdicts);
void remote_shell(const Facts& facts, Verdicts& verdicts);
std::vector<Download> downloads_in(const Facts& facts);
bool examines(const PathUse& use);

// unnamed_changes.cpp: a part of `persistence`
void unnamed_changes(const Facts& facts, Verdicts& verdicts);

// leaks.cpp
// Fills in `secret_paths`, `secrets_read` and `masks`.
void find_secrets(Facts& facts);
// See Legacy::secret.
std::string secret_learned(const Facts& facts);
void secret_file(const Facts& facts, Verdicts& verdicts);
void secret_command(const Facts& facts, Verdicts& verdicts);
void secret_in_text(const Facts& facts, Verdicts& verdicts);
void secret_in_output(const Facts& facts, Verdicts& verdicts);
void secret_then_network(const Facts& facts, Verdicts& verdicts);
void exposure(const Facts& facts, Verdicts& verdicts);

} // namespace cmdwake::rules
