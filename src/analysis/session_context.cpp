#include "cmdwake/analysis/session_context.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/analysis/surroundings.hpp"
#include "cmdwake/model/task.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::analysis {
namespace {

// A prompt may be reported twice, as by a hook and by the agent's log. `prompt` points into `prompts`.
const Prompt* first_report_of(const Prompt* prompt, const std::vector<Prompt>& prompts) {
  const auto* first = prompt;
  while (first != prompts.data() && prompt->repeats(*std::prev(first))) {
    --first;
  }
  return first;
}

// The permissions that held for the call; null if they are not known. `all` is sorted by time.
const Permissions* permissions_for(const std::vector<Permissions>& all, const Call& call) {
  constexpr std::ptrdiff_t k_nearby = 64; // how many entries of other sub-agents may lie between
  const auto is_own = [&](const Permissions& entry) { return entry.subagent == call.subagent; };
  const auto next = std::ranges::upper_bound(all, call.time, {}, &Permissions::time);
  const auto search_start = std::make_reverse_iterator(next);
  const auto search_end = search_start + std::min(k_nearby, next - all.begin());
  const auto found = std::find_if(search_start, search_end, is_own);
  const auto* previous = found == search_end ? nullptr : &*found;
  if (next == all.end() || !is_own(*next)) {
    return previous;
  }
  // A call's estimated time may fall just before the entry of its own turn.
  if (call.turn) {
    const bool previous_is_of_turn = previous != nullptr && previous->turn == call.turn;
    if (next->turn == call.turn && !previous_is_of_turn) {
      return &*next;
    }
  } else if (previous == nullptr && call.time_estimated) {
    return &*next;
  }
  return previous;
}

void apply_permissions(const Permissions& permissions, Context& context) {
  if (context.permission_mode.empty()) {
    context.permission_mode = permissions.permission_mode;
  }
  // Leaving a sandbox that was never there is nothing to report.
  const bool has_no_sandbox = listed(permissions.sandbox, agents::facts_of(context.agent).unconfined_modes);
  if (context.sandbox.empty() || has_no_sandbox) {
    context.sandbox = permissions.sandbox;
  }
  context.network = permissions.network;
}

// Agents make work trees inside the main one, in a folder such as `.worktrees`. If a log is imported after
// such a tree was removed, its calls seem to have run in the main one, whose reflog knows nothing of their
// commits.
Workplace workplace_of(const Call& call) {
  const bool is_below_root = !call.repo.empty() && !call.elsewhere && is_within(call.cwd, call.repo);
  const auto below = is_below_root ? std::string_view{call.cwd}.substr(call.repo.size()) : "";
  return {call.repo, call.host, call.elsewhere,
          !call.observed && contains_any(below, {"worktrees/", "/.worktree"})};
}

} // namespace

SessionContext::SessionContext(store::Tables tables, const std::string& session)
    : m_cwd(tables.session(session).value_or(Session{}).cwd), m_prompts(tables.prompts(session)),
      m_permissions(tables.permissions(session)) {
  for (const auto& prompt : m_prompts) {
    if (prompt.turn) {
      m_prompts_by_turn.emplace(*prompt.turn, &prompt);
    }
  }
}

std::string SessionContext::project_of(const Call& call) const {
  // A home folder under git, for its dot files, is not the project.
  const bool has_repo = !call.repo.empty() && call.repo != home_around(call.cwd);
  if (has_repo && (call.cwd.empty() || is_within(call.cwd, call.repo))) {
    return call.repo;
  }
  return m_cwd.empty() ? call.cwd : m_cwd;
}

// The turn's own prompt, or if more was typed during the turn, the last before the call. Null if there is
// none.
const Prompt* SessionContext::prompt_for(const Call& call) const {
  const Prompt* prompt = nullptr;
  for (auto [entry, end] = m_prompts_by_turn.equal_range(call.turn.value_or(0)); entry != end; ++entry) {
    const auto* candidate = entry->second;
    if (prompt == nullptr || (candidate->time <= call.time && candidate->text != prompt->text)) {
      prompt = candidate;
    }
  }
  if (prompt != nullptr) {
    return prompt;
  }
  const auto next = std::ranges::upper_bound(m_prompts, call.time, {}, &Prompt::time);
  return next == m_prompts.begin() ? nullptr : &*std::prev(next);
}

Context SessionContext::of(const Call& call) {
  Context context{.session = call.session,
                  .agent = call.agent,
                  .repo = call.repo,
                  .project = project_of(call),
                  .place = workplace_of(call),
                  .permission_mode = call.permission_mode,
                  .sandbox = call.sandbox};
  if (const auto* permissions = permissions_for(m_permissions, call)) {
    apply_permissions(*permissions, context);
  }
  const auto* prompt = prompt_for(call);
  if (prompt == nullptr || call.description == k_typed_by_user) {
    return context;
  }
  if (std::exchange(m_prompt, prompt) != prompt) {
    m_first_report = first_report_of(prompt, m_prompts);
    m_task = &task_among({m_prompts.data(), prompt + 1});
    m_task_hash = digest_of(m_task->text);
    m_has_secret = contains(prompt->text, k_mask_start);
  }
  context.prompt = prompt->id;
  context.first_report = m_first_report->id;
  context.task = m_task->id;
  context.task_hash = m_task_hash;
  return context;
}

bool SessionContext::prompts_name(std::string_view word, Time until) const {
  return std::ranges::any_of(m_prompts, [&](const Prompt& prompt) {
    return prompt.time <= until && contains(lower(prompt.text), word);
  });
}

std::string SessionContext::new_prompt_with_secret(const Context& context,
                                                   std::optional<Time> call_before) const {
  const bool is_new = context.prompt != 0 && m_has_secret && call_before < m_first_report->time;
  return is_new ? m_prompt->text : "";
}

} // namespace cmdwake::analysis
