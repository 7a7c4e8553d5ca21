#include "codex.hpp"

#include "../common/hook_reader.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "formats.hpp"

#include <algorithm>

namespace cmdwake::agents::codex {
namespace {

constexpr Agent::Traits k_facts{
    .id = k_id,
    .title = "Codex",
    .folder_variable = "CODEX_HOME",
    .readable_files = "Codex rollouts (also .zst) and `exec --json` streams",
    .log_noun = "rollout",
    .unasked_modes = "never",
    .unconfined_modes = "danger-full-access",
    .sandboxes_by_default = true,
    .uses_powershell_on_windows = true,
    .stream_command = "codex exec --json",
    .stream_lacks = "a Codex stream leaves out sub-agents and some commands that the sandbox stopped",
    .resume_command = "codex resume",
    .is_always_installed = true,
};

bool is_from_subagent_of(const std::string& rollout, const std::string& thread) {
  constexpr std::size_t k_start_of_header = 1024;
  return contains(read_file(rollout, k_start_of_header).value_or(""), "\"parent_thread_id\":\"" + thread);
}

// Rollouts lie in folders by year, month and day, and their names sort by time. This looks from the newest
// on, and so meets those of a thread's sub-agents before its own. Returns whether the search is over.
bool find_rollouts(const std::string& folder, const std::string& thread, const Deadline& deadline,
                   Strings& found) {
  auto paths = entries_of(folder);
  std::ranges::reverse(paths);
  for (const auto& path : paths) {
    const auto name = base_name(path);
    if (whole_integer(name) && find_rollouts(path, thread, deadline, found)) {
      return true;
    }
    if (name.starts_with("rollout-") && name.ends_with(thread + ".jsonl")) {
      found.push_back(path);
      return true;
    }
    if (name.starts_with("rollout-") && !deadline.passed() && is_from_subagent_of(path, thread)) {
      found.push_back(path);
    }
  }
  return deadline.passed();
}

class Codex : public Agent {
public:
  Codex()
      : Agent(k_facts, codex::setup(),
              {.records = {k_rollout, k_stream, k_old_stream, k_hooks, k_thread_names}}) {}

  Strings log_folders() const override { return {folder() + "/sessions", folder() + "/archived_sessions"}; }

  std::string file_of_titles() const override { return folder() + "/session_index.jsonl"; }

  Strings logs_of(const sources::SessionFile& session, const Deadline& deadline) const override {
    if (!session.path.empty()) {
      return {session.path};
    }
    Strings paths;
    const bool has_folder = !environment("CODEX_HOME").empty() || !home_folder().empty();
    if (has_folder) {
      find_rollouts(folder() + "/sessions", session.session, deadline, paths);
    }
    std::ranges::reverse(paths);
    return paths;
  }

  AgentPaths paths() const override {
    return {.credentials = {"/.codex/auth.json"},
            .settings = {"/.codex/hooks.json", "/.codex/config.toml"},
            .managed_folders = {"/etc/codex"},
            .log_folders = {"/.codex", "/.codex/sessions"},
            .start_up = {"/.codex/rules/"},
            .rewritten = {"/.codex/rules/default.rules"},
            .unchecked_starts = {"codex --full-auto"}};
  }

  // It runs the command when told to ask, and when the reply has a key that it does not know.
  std::optional<std::string> guard_reply(const Event& /*start*/, std::string_view doubt) const override {
    return permission_decision("deny",
                               format("{} The command was not run. Ask the user how to go on.", doubt));
  }
};

} // namespace

const Agent& agent() {
  static const Codex k_agent;
  return k_agent;
}

std::string folder() {
  return folder_from("CODEX_HOME", ".codex");
}

} // namespace cmdwake::agents::codex
