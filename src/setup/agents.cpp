#include "cmdwake/setup/agents.hpp"

#include "cmdwake/config/config.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

#include <array>

namespace cmdwake::setup {
namespace {

#ifdef __APPLE__
constexpr std::string_view k_claude_managed = "/Library/Application Support/ClaudeCode/managed-settings.json";
#else
constexpr std::string_view k_claude_managed = "/etc/claude-code/managed-settings.json";
#endif

constexpr std::array<Agent, 2> k_agents{{
    {"claude", "Claude Code", claude_folder, ".claude", "settings.json", k_claude_managed, "projects"},
    {"codex", "Codex", codex_folder, ".codex", "hooks.json", "/etc/codex/hooks.json", "sessions"},
}};

} // namespace

std::span<const Agent> agents() {
  return k_agents;
}

std::string Agent::project_file(std::string_view project) const {
  return format("{}/{}/{}", project, project_folder, file);
}

std::vector<HookEvent> events_for(const Agent& agent, const std::optional<Version>& client) {
  constexpr int k_usual = 10;
  constexpr int k_at_exit = 3; // the most that Codex allows there
  std::vector<HookEvent> events{{"SessionStart", k_usual}, {"UserPromptSubmit", k_usual},
                                {"PreToolUse", k_usual},   {"PostToolUse", k_usual},
                                {"Stop", k_usual},         {"SubagentStop", k_usual},
                                {"SessionEnd", k_at_exit}};
  if (agent.id == "codex") {
    events.push_back({"Interrupt", k_at_exit});
    return events;
  }
  if (!client || *client >= Version{2, 0, 56}) {
    events.push_back({"PostToolUseFailure", k_usual});
  }
  if (client >= Version{2, 1, 101}) {
    events.insert(events.end(), {{"PermissionDenied", k_usual},
                                 {"PreSkillShellCommand", k_usual},
                                 {"Interrupt", k_at_exit},
                                 {"StopFailure", k_usual},
                                 {"ConfigChange", k_usual}});
  }
  return events;
}

std::optional<Version> client_version(const Agent& agent) {
  const auto program = find_program(agent.id);
  const auto output =
      program.empty() ? ""
                      : run_process({{program, "--version"}, current_environment(), "", 10s}).value_or("");
  const auto parts = split(
      std::string_view{output}.substr(std::min(output.find_first_of("0123456789"), output.size())), '.');
  if (parts.size() < 3 || !whole_integer(parts[0]) || !whole_integer(parts[1]) ||
      !leading_integer(parts[2])) {
    return std::nullopt;
  }
  return Version{whole_integer(parts[0]).value_or(0), whole_integer(parts[1]).value_or(0),
                 leading_integer(parts[2]).value_or(0)};
}

std::string project_here() {
  const auto tree = git::WorkTree::find(current_folder());
  return tree ? tree->root() : current_folder();
}

HookOptions HookOptions::of(const Strings& words) {
  const auto mirror = std::ranges::find(words, "--mirror");
  return {std::ranges::count(words, "--guard") != 0, words.end() - mirror > 1 ? mirror[1] : ""};
}

std::string HookOptions::described() const {
  Strings parts;
  add_unique(parts, guard ? "the guard" : "");
  add_unique(parts, mirror.empty() ? "" : "a mirror to " + abbreviate_home(mirror));
  return parts.empty() ? "" : ", with " + join(parts, " and ");
}

Strings our_command(std::string_view command, const Strings& args) {
  Strings words;
  if (!args.empty()) {
    words.emplace_back(command);
    words.insert(words.end(), args.begin(), args.end());
  } else if (const auto script = shell::parse(command); script.understood && script.commands.size() == 1) {
    std::ranges::transform(script.commands[0].words, std::back_inserter(words), &shell::Word::text);
  }
  const bool hooks = std::ranges::count(words, "hook") != 0;
  const bool as_installed = words.size() >= 4 && words[1] == "hook" && words[2] == "--agent" &&
                            contains(base_name(words[0]), "cmdwake");
  return hooks && (base_name(words[0]) == "cmdwake" || as_installed) ? words : Strings{};
}

} // namespace cmdwake::setup
