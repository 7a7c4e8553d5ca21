#include "cmdwake/cli/command.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/config/config.hpp"
#include "cmdwake/setup/settings_file.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

#include <unistd.h>

namespace cmdwake::cli {
namespace {

using render::one_line;
using setup::Agent;

Option agent_operand() {
  return {"AGENT", "", "Only this agent; by default both", "claude codex"};
}

// Links are not followed: a package manager's link outlives the version that it points to.
std::string own_path(const std::string& started_as) {
  auto path =
      contains(started_as, '/') ? resolve_path(current_folder(), started_as) : find_program(started_as);
  if (access(path.c_str(), X_OK) != 0) {
    throw Error{"cannot find this program", format("it was started as \"{}\"", started_as),
                "start it by its full path"};
  }
  return path;
}

setup::HookOptions options_of(const Arguments& arguments, setup::HookOptions options = {}) {
  options.guard = options.guard || arguments.has("--guard");
  if (const auto given = arguments.text("--mirror"); arguments.has("--mirror")) {
    options.mirror = mirror_destination(given.empty() ? "syslog"
                                        : starts_with_any(given, {"syslog", "~/"})
                                            ? given
                                            : resolve_path(current_folder(), given));
  }
  return options;
}

std::string hook_line(const Arguments& arguments, const Agent& agent, const setup::HookOptions& options) {
  Strings words{own_path(arguments.program), "hook", "--agent", std::string{agent.id}};
  // The agent's environment may not be this one. Settings for many users must leave each their own store.
  const auto store = store_path(arguments.text("--db"));
  if (arguments.has("--db") ||
      (!arguments.has("--print") && store != real_path(home_folder() + "/.local/share/cmdwake/audit.db"))) {
    words.insert(words.end(), {"--db", store});
  }
  if (!options.mirror.empty()) {
    words.insert(words.end(), {"--mirror", options.mirror});
  }
  if (options.guard) {
    words.emplace_back("--guard");
  }
  std::ranges::transform(words, words.begin(), shell::quote);
  return join(words, " ");
}

std::string file_for(const Arguments& arguments, const Agent& agent) {
  return arguments.has("--project") ? agent.project_file(setup::project_here())
                                    : resolve_path(current_folder(), agent.user_file());
}

// One agent's bad file does not stop the other's.
template <typename Step>
int for_each_agent(const Arguments& arguments, render::Terminal& out, Step step) {
  int status = 0;
  for (const auto& agent : setup::agents()) {
    try {
      if (!arguments.has("AGENT") || arguments.text("AGENT") == agent.id) {
        step(agent);
      }
    } catch (const Error& error) {
      out.flush();
      report(error);
      status = 2;
    }
  }
  return status;
}

void carry_out(const setup::SettingsEdit& edit, const std::string& done, const std::string& planned,
               bool dry_run, render::Terminal& out) {
  if (dry_run) {
    out.paragraph("", one_line(planned + (edit.text() ? ", leaving:"
                                                      : ", and remove the file, which holds nothing else.")));
    if (edit.text()) {
      out.line(render::block(*edit.text(), "  "));
    }
    return;
  }
  const auto backup = edit.save();
  out.paragraph("", one_line(done + (backup.empty() ? "." : format(" (backup: {}).", base_name(backup)))));
}

int print_snippet(const Arguments& arguments, render::Terminal& out) {
  if (!arguments.has("AGENT")) {
    note("This is for Claude Code; `cmdwake install codex --print` gives Codex's.");
  }
  const auto& agent = arguments.text("AGENT") == "codex" ? setup::agents()[1] : setup::agents()[0];
  out.write(setup::hooks_snippet(hook_line(arguments, agent, options_of(arguments)),
                                 setup::events_for(agent, std::nullopt)));
  out.flush();
  note(format("Merge it into {}. The program must be at that path on every machine.", agent.managed_file));
  return 0;
}

int install(const Arguments& given) {
  auto arguments = given;
  if (listed(given.text("--mirror"), "claude codex")) { // in `install --mirror claude` the word is not a file
    arguments.values["AGENT"] = std::exchange(arguments.values["--mirror"], {});
  }
  render::Terminal out{STDOUT_FILENO};
  if (arguments.has("--print")) {
    return print_snippet(arguments, out);
  }
  const bool dry_run = arguments.has("--dry-run");
  const int status = for_each_agent(arguments, out, [&](const Agent& agent) {
    auto client = agent.id == "claude" ? setup::client_version(agent) : std::nullopt;
    // A project's file is read by other people's clients too.
    client = arguments.has("--project") && client >= setup::Version{2, 0, 56} ? std::nullopt : client;
    const auto events = setup::events_for(agent, client);
    const auto path = file_for(arguments, agent);
    const auto options = options_of(arguments, setup::HookOptions::of(setup::installed_command(path)));
    const auto edit = setup::SettingsEdit::with_hooks(path, hook_line(arguments, agent, options), events);
    const auto what =
        format("{} in {}{}", counted(events.size(), "hook"), abbreviate_home(path), options.described());
    if (edit.changes()) {
      carry_out(edit, format("{}: installed {}", agent.title, what),
                format("{}: would install {}", agent.title, what), dry_run, out);
    } else {
      out.paragraph("", one_line(format("{}: already has {}; nothing changed.", agent.title, what)));
    }
    if (agent.id == "codex") {
      out.paragraph("  ",
                    format("Codex skips hooks, and says nothing, until you trust them: start `codex`, enter "
                           "/hooks, and trust the cmdwake ones.{}",
                           arguments.has("--project") ? " The project must be trusted too." : ""),
                    render::Style::yellow);
    }
  });
  if (arguments.has("--mirror") && !arguments.text("--mirror").empty() &&
      !arguments.text("--mirror").starts_with("syslog")) {
    out.paragraph("",
                  "An agent that runs as you can change a mirror file too. Only syslog is out of its reach.");
  }
  if (status == 0 && !dry_run) {
    out.line();
    out.paragraph("", "New sessions are recorded; `cmdwake doctor` checks that. Now run `cmdwake import` for "
                      "earlier ones: Claude Code deletes its transcripts after 30 days.");
  }
  out.flush();
  return status;
}

int uninstall(const Arguments& arguments) {
  render::Terminal out{STDOUT_FILENO};
  const int status = for_each_agent(arguments, out, [&](const Agent& agent) {
    const auto path = file_for(arguments, agent);
    const auto name = abbreviate_home(path);
    if (const auto edit = setup::SettingsEdit::without_hooks(path); edit.changes()) {
      carry_out(edit, format("{}: removed the hooks from {}", agent.title, name),
                format("{}: would remove the hooks from {}", agent.title, name), arguments.has("--dry-run"),
                out);
    } else {
      out.paragraph("", one_line(format("{}: {} has no cmdwake hook; nothing changed.", agent.title, name)));
    }
    if (const auto project = agent.project_file(setup::project_here());
        project != path && !setup::installed_command(project).empty()) {
      out.paragraph("  ", "This project's own settings still have them; --project removes those.");
    }
  });
  out.flush();
  return status;
}

} // namespace

Command install_command() {
  return {"install",
          "Add cmdwake's hooks to the agents' settings",
          "Everything else in the file stays, a backup is kept beside it, and a file that does not parse is "
          "left alone. An earlier --guard or --mirror stays; uninstall first to drop it.",
          {agent_operand(),
           {"--project", "", "Use this project's settings rather than your own"},
           {"--guard", "", "Have you asked before an install whose name looks like a popular one"},
           {"--mirror", "[PATH]", "Also send each event to syslog, or to this file, or to syslog:SOCKET"},
           {"--dry-run", "", "Print what the file would hold, and change nothing"},
           {"--print", "", "Print only the hooks, for an administrator's managed settings"}},
          {"cmdwake install", "cmdwake install claude --guard", "cmdwake install codex --print"},
          install};
}

Command uninstall_command() {
  return {"uninstall",
          "Remove cmdwake's hooks from the agents' settings",
          "What was recorded stays in the store.",
          {agent_operand(),
           {"--project", "", "Use this project's settings rather than your own"},
           {"--dry-run", "", "Print what the file would hold, and change nothing"}},
          {"cmdwake uninstall", "cmdwake uninstall codex --project"},
          uninstall};
}

} // namespace cmdwake::cli
