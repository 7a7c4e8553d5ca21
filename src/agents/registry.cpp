#include "claude/claude.hpp"
#include "cmdwake/agents/agent.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"
#include "codex/codex.hpp"
#include "common/unknown_agent.hpp"
#include "copilot/copilot.hpp"
#include "cursor/cursor.hpp"
#include "gemini/gemini.hpp"
#include "opencode/opencode.hpp"
#include "pi/pi.hpp"

#include <array>

namespace cmdwake::agents {

std::string Agent::notice_reply(std::string_view notice) const {
  return JsonWriter{}.add("systemMessage", notice).finish();
}

bool Agent::is_present() const {
  return !find_program(facts.id).empty();
}

std::span<const Agent* const> all() {
  static const std::array k_agents{&claude::agent(),   &codex::agent(), &gemini::agent(), &copilot::agent(),
                                   &opencode::agent(), &pi::agent(),    &cursor::agent()};
  return k_agents;
}

const Agent* find(std::string_view id) {
  for (const auto* agent : all()) {
    if (agent->facts.id == id) {
      return agent;
    }
  }
  return nullptr;
}

const Agent::Traits& facts_of(std::string_view id) {
  static constexpr Agent::Traits k_blank;
  const auto* agent = find(id);
  return agent == nullptr ? k_blank : agent->facts;
}

Strings each(std::string_view Agent::Traits::*fact) {
  Strings values;
  for (const auto* agent : all()) {
    add_unique(values, agent->facts.*fact);
  }
  return values;
}

Strings recorded_ids() {
  auto ids = each(&Agent::Traits::id);
  ids.emplace_back(k_unknown_agent);
  return ids;
}

const sources::Formats& formats() {
  static const auto k_formats = [] {
    sources::Formats known{.records = {sources::k_portable}, .writers = "an agent that cmdwake knows"};
    for (const auto* agent : all()) {
      append(known.records, agent->formats.records);
      append(known.texts, agent->formats.texts);
    }
    known.records.push_back(k_unknown_hooks);
    return known;
  }();
  return k_formats;
}

const AgentPaths& paths() {
  static const auto k_paths = [] {
    AgentPaths known;
    for (const auto* agent : all()) {
      const auto its = agent->paths();
      for (const auto list :
           {&AgentPaths::credentials, &AgentPaths::settings, &AgentPaths::managed_folders,
            &AgentPaths::log_folders, &AgentPaths::scratch, &AgentPaths::start_up, &AgentPaths::approvals,
            &AgentPaths::rewritten, &AgentPaths::unchecked_starts}) {
        append(known.*list, its.*list);
      }
    }
    return known;
  }();
  return k_paths;
}

Strings log_folders() {
  Strings folders;
  for (const auto* agent : all()) {
    append(folders, agent->log_folders());
    if (const auto titles = agent->file_of_titles(); path_exists(titles)) {
      folders.push_back(titles);
    }
  }
  return folders;
}

bool has_log_name(std::string_view path) {
  return path.ends_with(".jsonl") || path.ends_with(".jsonl.zst") ||
         std::ranges::any_of(all(), [&](const Agent* agent) { return agent->has_log_name(path); });
}

Strings rest_of_log(const std::string& path) {
  for (const auto* agent : all()) {
    if (auto rest = agent->rest_of_log(path); !rest.empty()) {
      return rest;
    }
  }
  return {};
}

std::string cwd_of_log(const std::string& path) {
  for (const auto* agent : all()) {
    if (auto cwd = agent->cwd_of_log(path); !cwd.empty()) {
      return cwd;
    }
  }
  return {};
}

bool is_no_log(std::string_view path) {
  return std::ranges::any_of(all(), [&](const Agent* agent) { return agent->is_no_log(path); });
}

bool runs_powershell(const Call& call) {
  return listed(call.tool, "PowerShell powershell") ||
         (facts_of(call.agent).uses_powershell_on_windows && has_drive(call.cwd));
}

std::string resume_command(const Session& session) {
  const auto command = facts_of(session.agent).resume_command;
  const bool id_is_made_up = is_made_up_session(session.id) || session.id.starts_with("log-");
  const bool would_be_an_option = session.id.starts_with('-');
  if (command.empty() || id_is_made_up || would_be_an_option) {
    return {};
  }
  auto resuming = format("{} {}", command, shell::quote(session.id));
  // Several agents look only among the sessions of the current folder.
  if (session.cwd.starts_with('/')) {
    return format("cd {} && {}", shell::quote(session.cwd), resuming);
  }
  return resuming;
}

bool asks_nobody(std::string_view permission_mode) {
  return std::ranges::any_of(
      all(), [&](const Agent* agent) { return listed(permission_mode, agent->facts.unasked_modes); });
}

bool confines_nothing(std::string_view sandbox_mode) {
  return sandbox_mode == "off" || std::ranges::any_of(all(), [&](const Agent* agent) {
           return listed(sandbox_mode, agent->facts.unconfined_modes);
         });
}

} // namespace cmdwake::agents
