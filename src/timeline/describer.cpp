#include "cmdwake/timeline/describer.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/timeline/surroundings.hpp"
#include "cmdwake/timeline/task.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::timeline {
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

void apply_permissions(const Permissions& permissions, Entry& entry) {
  auto& call = entry.call;
  if (call.permission_mode.empty()) {
    call.permission_mode = permissions.permission_mode;
  }
  // Leaving a sandbox that was never there is nothing to report.
  const bool has_no_sandbox = listed(permissions.sandbox, agents::facts_of(call.agent).unconfined_modes);
  if (call.sandbox.empty() || has_no_sandbox) {
    call.sandbox = permissions.sandbox;
  }
  entry.network = permissions.network;
}

} // namespace

Describer::Describer(store::Store& store, const Config& config)
    : m_store(store), m_assessor(config, store.path()) {}

// Calls come by time, so a session that ended before this call is not needed again.
void Describer::forget_sessions_before(Time time) {
  std::erase_if(m_sessions, [&](const auto& entry) { return entry.second.last < time; });
  m_sessions_to_keep = std::max(m_sessions_to_keep, 2 * m_sessions.size());
}

Describer::SessionFacts& Describer::facts_of(const Call& call) {
  if (const auto found = m_sessions.find(call.session); found != m_sessions.end()) {
    return found->second;
  }
  if (m_sessions.size() >= m_sessions_to_keep) {
    forget_sessions_before(call.time);
  }
  auto tables = m_store.tables();
  const auto session = tables.session(call.session).value_or(Session{.last = k_latest});
  auto& facts = m_sessions[call.session];
  facts.cwd = session.cwd;
  facts.last = session.last;
  facts.prompts = tables.prompts(call.session);
  facts.permissions = tables.permissions(call.session);
  for (std::size_t i = 0; i < facts.prompts.size(); ++i) {
    if (const auto turn = facts.prompts[i].turn) {
      facts.prompts_by_turn.emplace(*turn, i);
    }
  }
  return facts;
}

std::string Describer::project_of(const Call& call, const SessionFacts& facts) {
  // A home folder under git, for its dot files, is not the project.
  const bool has_repo = !call.repo.empty() && call.repo != home_around(call.cwd);
  if (has_repo && (call.cwd.empty() || is_within(call.cwd, call.repo))) {
    return call.repo;
  }
  return facts.cwd.empty() ? call.cwd : facts.cwd;
}

// The turn's own prompt, or if more was typed during the turn, the last before the call. Null if there is
// none.
const Prompt* Describer::prompt_for(const Call& call, const SessionFacts& facts) {
  const Prompt* prompt = nullptr;
  const auto [first, end] = facts.prompts_by_turn.equal_range(call.turn.value_or(0));
  for (auto index = first; index != end; ++index) {
    const auto& candidate = facts.prompts[index->second];
    if (prompt == nullptr || (candidate.time <= call.time && candidate.text != prompt->text)) {
      prompt = &candidate;
    }
  }
  if (prompt != nullptr) {
    return prompt;
  }
  const auto next = std::ranges::upper_bound(facts.prompts, call.time, {}, &Prompt::time);
  return next == facts.prompts.begin() ? nullptr : &*std::prev(next);
}

review::Surroundings Describer::surroundings_of(const Call& call) const {
  auto around = timeline::surroundings_of(call);
  around.output = [this, &call] { return output_of(call, m_store); };
  return around;
}

bool Describer::has_sandbox(const Call& call, SessionFacts& facts) {
  if (!facts.has_sandbox.has_value()) {
    facts.has_sandbox = m_store.tables().has_sandboxed_call(call.session);
  }
  return *facts.has_sandbox;
}

const SessionMemory& Describer::memory_before(const Call& call, SessionFacts& facts) {
  facts.memory.catch_up(call, m_store, [&](const Call& earlier) {
    auto around = surroundings_of(earlier);
    around.project = project_of(earlier, facts);
    return m_assessor.trace(earlier, around);
  });
  return facts.memory;
}

// The folders in which the repository's sessions started. For logs from other machines, these are its clones.
const std::set<std::string, std::less<>>& Describer::workplaces_of(const std::string& repo) {
  const auto [entry, is_new] = m_workplaces.try_emplace(repo);
  if (is_new && !repo.empty()) {
    for (const auto& session : m_store.sessions({.repo = repo})) {
      if (session.cwd != home_around(session.cwd)) {
        entry->second.insert(session.cwd);
      }
    }
  }
  return entry->second;
}

std::string Describer::work_tree_around(std::string_view path, const Entry& entry, SessionFacts& facts) {
  if (auto root = memory_before(entry.call, facts).work_tree_around(path); !root.empty()) {
    return root;
  }
  // Agents keep work trees in a folder such as `.worktrees` inside the main one.
  const std::string_view project = entry.project;
  const auto hidden = project.rfind("/.", project.rfind("worktrees/"));
  if (contains(project, "worktrees/") && hidden != npos) {
    const auto main = project.substr(0, hidden);
    if (is_within(path, main) && main != home_around(entry.call.cwd)) {
      return std::string{main};
    }
  }
  if (entry.call.elsewhere) {
    const auto& workplaces = workplaces_of(entry.call.repo);
    for (auto folder = path; folder.size() > 1; folder = parent_of(folder)) {
      if (workplaces.contains(folder)) {
        return std::string{folder};
      }
    }
    return {};
  }
  const auto theirs = git::WorkTree::find(std::string{path});
  const auto ours = theirs ? git::WorkTree::find(entry.project) : std::nullopt;
  const bool is_sibling = ours && ours->root() != theirs->root() &&
                          real_path(ours->common_folder()) == real_path(theirs->common_folder());
  return is_sibling ? theirs->root() : "";
}

Time Describer::add_context(Entry& entry, SessionFacts& facts) {
  const auto& call = entry.call;
  Time prompt_time;
  const auto* prompt = prompt_for(call, facts);
  if (prompt != nullptr && call.description != k_typed_by_user) {
    const auto* first_report = first_report_of(prompt, facts.prompts);
    entry.prompt = prompt->text;
    auto& task = facts.tasks[prompt];
    if (task == nullptr) {
      task = &task_among({facts.prompts.data(), prompt + 1});
    }
    entry.task = task->text;
    entry.prompt_id = first_report->id;
    prompt_time = first_report->time;
  }
  if (const auto* permissions = permissions_for(facts.permissions, call)) {
    apply_permissions(*permissions, entry);
  }
  entry.project = project_of(call, facts);
  return prompt_time;
}

Entry Describer::describe_briefly(Call described) {
  Entry entry{.call = std::move(described)};
  add_context(entry, facts_of(entry.call));
  return entry;
}

Entry Describer::describe(Call described) {
  Entry entry{.call = std::move(described)};
  const auto& call = entry.call;
  auto& facts = facts_of(call);
  const auto prompt_time = add_context(entry, facts);

  auto around = surroundings_of(call);
  around.project = entry.project;
  around.new_prompt_with_secret = [&] {
    const bool is_new = contains(entry.prompt, k_mask_start) &&
                        !m_store.tables().has_call_between(call.session, prompt_time, moment_of(call));
    return is_new ? entry.prompt : std::string{};
  };
  around.session_has_sandbox = [&] {
    return agents::facts_of(call.agent).sandboxes_by_default || has_sandbox(call, facts);
  };
  around.work_tree_around = [&](std::string_view path) { return work_tree_around(path, entry, facts); };
  around.earlier_secret = [&] { return memory_before(call, facts).secret_before(moment_of(call)); };
  around.earlier_download = [&](const std::string& path) {
    return memory_before(call, facts).download_before(moment_of(call), path);
  };
  auto& assessment = entry.assessment;
  assessment = m_assessor.assess(call, around);
  if (!call.session.empty()) {
    facts.memory.note(call, assessment.trace);
  }
  if (assessment.flagged()) {
    assessment.read_before = memory_before(call, facts).web_reads_before(moment_of(call));
  }
  return entry;
}

std::string output_of(const Call& call, store::Store& store) {
  if (!call.output_event) {
    return {};
  }
  return store.journal().output(*call.output_event);
}

} // namespace cmdwake::timeline
