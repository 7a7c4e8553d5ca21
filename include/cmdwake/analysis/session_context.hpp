#pragma once

#include "cmdwake/analysis/reading.hpp"
#include "cmdwake/store/tables.hpp"

namespace cmdwake::analysis {

// Tells under which prompt, with which permissions and in which project each call of one session was made.
class SessionContext {
public:
  SessionContext(store::Tables tables, const std::string& session);

  Context of(const Call& call);
  // For the context that was given last: its prompt, if it holds a secret and was first reported after the
  // call before.
  std::string new_prompt_with_secret(const Context& context, std::optional<Time> call_before) const;
  // Whether a prompt up to that time holds the word, in any letter case.
  bool prompts_name(std::string_view word, Time until) const;

private:
  const Prompt* prompt_for(const Call& call) const;
  std::string project_of(const Call& call) const;

  std::string m_cwd;
  std::vector<Prompt> m_prompts;
  std::multimap<std::int64_t, const Prompt*> m_prompts_by_turn;
  std::vector<Permissions> m_permissions;

  // Of the last prompt that was asked for, since most calls have the prompt of the one before.
  const Prompt* m_prompt = nullptr;
  const Prompt* m_first_report = nullptr;
  const Prompt* m_task = nullptr;
  std::int64_t m_task_hash = 0;
  bool m_has_secret = false;
};

} // namespace cmdwake::analysis
