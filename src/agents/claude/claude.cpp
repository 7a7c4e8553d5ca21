#include "claude.hpp"

#include "../common/hook_reader.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "formats.hpp"

namespace cmdwake::agents::claude {
namespace {

constexpr Agent::Traits k_facts{
    .id = k_id,
    .title = "Claude Code",
    .folder_variable = "CLAUDE_CONFIG_DIR",
    .readable_files = "Claude Code transcripts and stream-json, the jq hook's command-log.txt",
    .log_noun = "transcript",
    .log_lifetime = "Claude Code deletes its transcripts after 30 days",
    .unasked_modes = "bypassPermissions",
    .resume_command = "claude --resume",
    .is_always_installed = true,
};

class Claude : public Agent {
public:
  Claude()
      : Agent(k_facts, claude::setup(), {.records = {k_transcript, k_hooks}, .texts = {open_command_log}}) {}

  Strings log_folders() const override { return {folder() + "/projects"}; }

  bool is_no_log(std::string_view path) const override {
    const auto name = base_name(path);
    const bool is_workflow_journal =
        name == "journal.jsonl" && base_name(parent_of(parent_of(path))) == "workflows";
    // Saved tool output may hold anything, even another session's records.
    return is_workflow_journal || listed(name, "tool-results memory");
  }

  Strings logs_of(const sources::SessionFile& session, const Deadline& /*deadline*/) const override {
    Strings paths{session.path};
    if (!session.turn_over) {
      return paths;
    }
    // Sub-agents and workflow agents write below a folder that is named like the transcript.
    for (auto& path : walk_folder(format("{}/subagents", before(session.path, ".jsonl"))).files) {
      if (base_name(path).starts_with("agent-") && path.ends_with(".jsonl")) {
        paths.push_back(std::move(path));
      }
    }
    return paths;
  }

  AgentPaths paths() const override {
    return {.settings = {"/.claude/settings.json", "/.claude/settings.local.json"},
            .managed_folders = {"/etc/claude-code", "/Application Support/ClaudeCode"},
            .log_folders = {"/.claude", "/.claude/projects"},
            .scratch = {"/.claude/plans/*", "/.claude/todos/*", "/.claude/projects/*/memory*"},
            .start_up = {"/.claude.json", "/.claude/hooks/", "/.claude/plugins/"},
            .approvals = {"/.claude/settings.local.json"},
            .rewritten = {"/.claude.json", "/.claude/plugins/"}};
  }

  bool can_notify_at(const Event& end) const override { return end.name == "Stop"; }

  std::optional<std::string> guard_reply(const Event& start, std::string_view doubt) const override {
    if (contains(start.call, ":preamble")) { // a skill's inline command, whose event takes no reply
      return std::nullopt;
    }
    return permission_decision("ask", format("{} Check it before you allow the command.", doubt));
  }
};

} // namespace

const Agent& agent() {
  static const Claude k_agent;
  return k_agent;
}

std::string folder() {
  return folder_from("CLAUDE_CONFIG_DIR", ".claude");
}

} // namespace cmdwake::agents::claude
