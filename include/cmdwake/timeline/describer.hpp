#pragma once

#include "cmdwake/store/store.hpp"
#include "cmdwake/timeline/entry.hpp"
#include "cmdwake/timeline/session_memory.hpp"

#include <set>

namespace cmdwake::timeline {

// Gives a call what its session says about it: the prompt, the permissions, and the findings.
class Describer {
public:
  Describer(store::Store& store, const Config& config);

  Entry describe(Call described);
  // Without the findings, which are most of the work.
  Entry describe_briefly(Call described);
  review::Assessor& assessor() { return m_assessor; }

private:
  struct SessionFacts {
    std::string cwd;
    Time last;
    std::vector<Prompt> prompts;
    std::multimap<std::int64_t, std::size_t> prompts_by_turn;
    std::map<const Prompt*, const Prompt*> tasks; // by prompt, as far as they were asked for
    std::vector<Permissions> permissions;
    std::optional<bool> has_sandbox; // costly, and looked up when a rule first asks
    SessionMemory memory;
  };

  // Returns when the call's prompt was first reported.
  static Time add_context(Entry& entry, SessionFacts& facts);
  SessionFacts& facts_of(const Call& call);
  void forget_sessions_before(Time time);
  review::Surroundings surroundings_of(const Call& call) const;
  static std::string project_of(const Call& call, const SessionFacts& facts);
  static const Prompt* prompt_for(const Call& call, const SessionFacts& facts);
  bool has_sandbox(const Call& call, SessionFacts& facts);
  const SessionMemory& memory_before(const Call& call, SessionFacts& facts);
  std::string work_tree_around(std::string_view path, const Entry& entry, SessionFacts& facts);
  const std::set<std::string, std::less<>>& workplaces_of(const std::string& repo);

  store::Store& m_store;
  review::Assessor m_assessor;
  std::map<std::string, SessionFacts> m_sessions;
  std::map<std::string, std::set<std::string, std::less<>>> m_workplaces; // by repository
  std::size_t m_sessions_to_keep = 256;
};

// What was kept of the call's output; empty if nothing was.
std::string output_of(const Call& call, store::Store& store);

} // namespace cmdwake::timeline
