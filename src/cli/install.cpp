#include "cmdwake/agents/agent.hpp"
#include "cmdwake/cli/command.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/config/config.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"
#include "cmdwake/util/system_log.hpp"

#include <unistd.h>

namespace cmdwake::cli {
namespace {

using agents::Agent;
using agents::HookOptions;
using agents::Scope;
using render::one_line;

Option agent_operand() {
  return {"AGENT", "", "Only this agent", join(agents::each(&Agent::Traits::id), " ")};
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

std::string mirror_of(const std::string& given) {
  if (given.empty()) {
    return "syslog";
  }
  if (starts_with_any(given, {"syslog", "~/"})) {
    return mirror_destination(given);
  }
  return mirror_destination(resolve_path(current_folder(), given));
}

// What is given, or else what was chosen before, or else on.
bool is_chosen(const std::string& name, const Arguments& arguments, std::optional<bool> earlier) {
  const bool on = arguments.has("--" + name);
  const bool off = arguments.has("--no-" + name);
  if (on && off) {
    throw Error{format("cannot use --{}", name), format("--no-{} asks for the opposite", name),
                "give one of the two"};
  }
  if (on || off) {
    return on;
  }
  return earlier.value_or(true);
}

// Those given, on top of the ones that are installed already.
HookOptions options_of(const Arguments& arguments, HookOptions options = {}) {
  options.guard = is_chosen("guard", arguments, options.guard);
  options.notify = is_chosen("notify", arguments, options.notify);
  if (arguments.has("--mirror")) {
    options.mirror = mirror_of(arguments.text("--mirror"));
    if (is_unusable_mirror(options.mirror)) {
      throw Error{"cannot mirror to syslog", std::string{k_no_system_log},
                  std::string{k_instead_of_system_log}};
    }
  }
  return options;
}

HookOptions options_for(const Agent& agent, const Arguments& arguments, const HookOptions& installed = {}) {
  auto options = options_of(arguments, installed);
  if (agent.facts.notices == agents::NoticeForm::none) {
    options.notify.reset();
  }
  return options;
}

// The store's path has its links followed, and the home folder may lie behind one.
std::string from_home(const std::string& path) {
  const auto real_home = real_path(home_folder());
  if (!home_folder().empty() && real_home != "/" && is_within(path, real_home)) {
    return "~" + path.substr(real_home.size());
  }
  return abbreviate_home(path);
}

// A team shares a project's file, so there the program is found on PATH, and paths start from `~`.
std::string hook_line(const Arguments& arguments, const Agent& agent, const HookOptions& options) {
  const bool is_shared = arguments.has("--project");
  const auto spelled = [&](const std::string& path) { return is_shared ? from_home(path) : path; };
  Strings words{is_shared ? "cmdwake" : own_path(arguments.program), "hook", "--agent",
                std::string{agent.facts.id}};

  // The agent's environment may not be this one. Settings for many users must leave each their own store.
  const auto store = store_path(arguments.text("--db"));
  const bool is_for_many = is_shared || arguments.has("--print");
  if (arguments.has("--db") || (!is_for_many && store != usual_store_path())) {
    words.insert(words.end(), {"--db", spelled(store)});
  }
  if (!options.mirror.empty()) {
    words.insert(words.end(), {"--mirror", spelled(options.mirror)});
  }
  words.emplace_back(options.guard == true ? "--guard" : "--no-guard");
  if (options.notify) {
    words.emplace_back(*options.notify ? "--notify" : "--no-notify");
  }
  std::ranges::transform(words, words.begin(), shell::quote);
  return join(words, " ");
}

Scope scope_of(const Arguments& arguments) {
  return arguments.has("--project") ? Scope::project : Scope::user;
}

// The one that is named, or else those that the command has something to do for.
std::vector<const Agent*> chosen_agents(const Arguments& arguments, bool also_present) {
  if (const auto* named = agents::find(arguments.text("AGENT"))) {
    return {named};
  }
  std::vector<const Agent*> chosen;
  for (const auto* agent : agents::all()) {
    const auto settings = read_file(agent->setup.file(scope_of(arguments))).value_or("");
    if (agent->facts.is_always_installed || contains(settings, "cmdwake") ||
        (also_present && agent->is_present())) {
      chosen.push_back(agent);
    }
  }
  return chosen;
}

// One agent's bad file does not stop the others.
int for_each_agent(const std::vector<const Agent*>& chosen, const Arguments& arguments, render::Terminal& out,
                   void (*step)(const Arguments&, const Agent&, render::Terminal&)) {
  int status = 0;
  for (const auto* agent : chosen) {
    try {
      step(arguments, *agent, out);
    } catch (const Error& error) {
      out.flush();
      report(error);
      status = 2;
    }
  }
  return status;
}

void describe_plan(const agents::FileEdit& edit, const std::string& plan, render::Terminal& out) {
  if (!edit.text) {
    out.paragraph("", one_line(plan + ", and remove the file, which holds nothing else."));
    return;
  }
  out.paragraph("", one_line(plan + ", leaving:"));
  out.line(render::block(*edit.text, "  "));
}

void carry_out(const agents::FileEdit& edit, std::string report, render::Terminal& out) {
  if (const auto backup = edit.save(); !backup.empty()) {
    report += format(" (backup: {})", base_name(backup));
  }
  out.paragraph("", one_line(report + "."));
}

int print_snippet(const Arguments& arguments, render::Terminal& out) {
  const auto* agent = agents::find(arguments.text("AGENT"));
  if (agent == nullptr) {
    agent = agents::all().front();
    note(
        format("This is for {}; `cmdwake install AGENT --print` gives another agent's.", agent->facts.title));
  }
  out.write(agent->setup.managed_snippet(hook_line(arguments, *agent, options_for(*agent, arguments))));
  out.flush();
  note(format("Merge it into {}. The program must be at that path on every machine.",
              agent->setup.files.managed));
  if (const auto step = agent->setup.step_after_managed_install(); !step.empty()) {
    note(step);
  }
  return 0;
}

void install_for(const Arguments& arguments, const Agent& agent, render::Terminal& out) {
  const auto& setup = agent.setup;
  const auto scope = scope_of(arguments);
  const auto options = options_for(agent, arguments, HookOptions::of(setup.installed_command(scope)));
  const auto edit = setup.install(scope, hook_line(arguments, agent, options));
  const auto title = agent.facts.title;
  const auto what = format("{} in {}{}", edit.installs, abbreviate_home(edit.old.path), options.described());
  if (!edit.changes()) {
    out.paragraph("", one_line(format("{}: already has {}; nothing changed.", title, what)));
  } else if (arguments.has("--dry-run")) {
    describe_plan(edit, format("{}: would install {}", title, what), out);
  } else {
    carry_out(edit, format("{}: installed {}", title, what), out);
  }
  if (const auto step = setup.step_after_install(scope); !step.empty()) {
    out.paragraph("  ", step, render::Style::yellow);
  }
}

void uninstall_for(const Arguments& arguments, const Agent& agent, render::Terminal& out) {
  const auto& setup = agent.setup;
  const auto edit = setup.uninstall(scope_of(arguments));
  const auto title = agent.facts.title;
  const auto name = abbreviate_home(edit.old.path);
  if (!edit.changes()) {
    out.paragraph("", one_line(format("{}: {} has no cmdwake hook; nothing changed.", title, name)));
  } else if (arguments.has("--dry-run")) {
    describe_plan(edit, format("{}: would remove the hooks from {}", title, name), out);
  } else {
    carry_out(edit, format("{}: removed the hooks from {}", title, name), out);
  }
  const bool project_is_apart =
      scope_of(arguments) == Scope::user && setup.file(Scope::project) != edit.old.path;
  if (project_is_apart && !setup.installed_command(Scope::project).empty()) {
    out.paragraph("  ", "This project's own settings still have them; --project removes those.");
  }
}

void list_absent_agents(const std::vector<const Agent*>& chosen, render::Terminal& out) {
  Strings absent;
  for (const auto* agent : agents::all()) {
    if (std::ranges::count(chosen, agent) == 0) {
      absent.emplace_back(agent->facts.id);
    }
  }
  if (!absent.empty()) {
    out.paragraph("", format("Not found on this machine: {}. `cmdwake install AGENT` adds one anyway.",
                             join(absent, ", ")));
  }
}

std::string log_lifetimes_of(const std::vector<const Agent*>& chosen) {
  Strings warnings;
  for (const auto* agent : chosen) {
    add_unique(warnings, agent->facts.log_lifetime);
  }
  return warnings.empty() ? "" : ": " + join(warnings, "; ");
}

void describe_sharing(const Arguments& arguments, render::Terminal& out) {
  out.paragraph("", "Your team shares these files, so the hooks look for `cmdwake` on PATH.");
  if (find_program("cmdwake").empty()) {
    out.paragraph("  ", "It is not on yours, and nothing is recorded until it is.", render::Style::yellow);
  }
  Strings given{options_of(arguments).mirror};
  if (arguments.has("--db")) {
    given.push_back(store_path(arguments.text("--db")));
  }
  for (const auto& path : given) {
    if (starts_with_any(from_home(path), {"/", "syslog:"})) {
      out.paragraph("  ", one_line(format("They name {}, which has to work on every machine.", path)),
                    render::Style::yellow);
    }
  }
}

int install(const Arguments& given) {
  auto arguments = given;
  // In `install --mirror AGENT` the word is not a file.
  if (agents::find(given.text("--mirror")) != nullptr && !given.has("AGENT")) {
    arguments.values["AGENT"] = std::exchange(arguments.values["--mirror"], {});
  }
  render::Terminal out{STDOUT_FILENO};
  if (arguments.has("--print")) {
    return print_snippet(arguments, out);
  }
  const auto mirror = options_of(arguments).mirror; // throws before any file is changed
  const auto chosen = chosen_agents(arguments, true);
  const int status = for_each_agent(chosen, arguments, out, install_for);
  if (!arguments.has("AGENT")) {
    list_absent_agents(chosen, out);
  }
  if (mirror.starts_with('/')) {
    out.paragraph("",
                  "An agent that runs as you can change a mirror file too. Only syslog is out of its reach.");
  }
  if (arguments.has("--project")) {
    describe_sharing(arguments, out);
  }
  if (status == 0 && !arguments.has("--dry-run")) {
    out.line();
    out.paragraph("", format("New sessions are recorded; `cmdwake doctor` checks that. Now run `cmdwake "
                             "import` for earlier ones{}.",
                             log_lifetimes_of(chosen)));
  }
  out.flush();
  return status;
}

int uninstall(const Arguments& arguments) {
  render::Terminal out{STDOUT_FILENO};
  const int status = for_each_agent(chosen_agents(arguments, false), arguments, out, uninstall_for);
  out.flush();
  return status;
}

} // namespace

Command install_command() {
  return {
      "install",
      "Add cmdwake's hooks to the agents' settings",
      "With no AGENT, that is the first two in the list below, and the others if they are on this machine. "
      "Everything else in the file stays, a backup is kept beside it, and a file that does not parse is "
      "left alone. The guard and the notices are on unless you switch them off. An earlier choice stays; to "
      "drop a mirror, uninstall first.",
      {agent_operand(),
       {"--project", "", "Use this project's settings rather than your own"},
       {"--no-guard", "",
        "Do not hold up an install of a look-alike, or a call that breaks one of guard_rules"},
       {"--no-notify", "", "Do not tell of a turn's high findings when it ends"},
       {"--guard", "", "Switch the guard on again"},
       {"--notify", "", "Switch the notices on again"},
       {"--mirror", "[PATH]", "Also send each event to syslog, or to this file, or to syslog:SOCKET"},
       {"--dry-run", "", "Print what the file would hold, and change nothing"},
       {"--print", "", "Print only the hooks, for an administrator's managed settings"}},
      {"cmdwake install", format("cmdwake install {} --no-guard", agents::all().front()->facts.id),
       format("cmdwake install {} --print", agents::all()[1]->facts.id)},
      install};
}

Command uninstall_command() {
  return {"uninstall",
          "Remove cmdwake's hooks from the agents' settings",
          "What was recorded stays in the store.",
          {agent_operand(),
           {"--project", "", "Use this project's settings rather than your own"},
           {"--dry-run", "", "Print what the file would hold, and change nothing"}},
          {"cmdwake uninstall", format("cmdwake uninstall {} --project", agents::all()[1]->facts.id)},
          uninstall};
}

} // namespace cmdwake::cli
