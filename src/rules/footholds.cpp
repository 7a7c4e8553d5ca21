#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "places.hpp"

#include <algorithm>

// The rules on how code stays in and avoids being seen.
namespace cmdwake::rules {
namespace {

using shell::Invocation;
using shell::Options;

// As far as the call shows. What an editing tool wrote is not recorded.
bool mentions_switching_hooks_off(const Call& call) {
  const auto text = lower(call.command + call.arguments);
  return contains(text, "cmdwake") ||
         (contains(text, "hooks") &&
          contains_any(text, {"disable", "false", "del(", "delete ", ".pop(", "{}", "/d'"}));
}

// Nothing if the change cannot stop the recording.
std::optional<Severity> threat_to_recording(const PathUse& use, const Facts& facts) {
  if (!use.is_local() || listed(use.program, "mkdir touch")) {
    return std::nullopt;
  }
  const bool takes_folder = use.program == "mv" || (use.recursive && use.access == Access::remove);
  if (is_own_file(use.path, takes_folder, facts)) {
    return Severity::high;
  }
  const auto file = agent_file_at(use.path, takes_folder, facts.around);
  if (file == AgentFile::none || is_temporary(use.path, facts.around)) {
    return std::nullopt;
  }
  const bool is_our_plugin = base_name(use.path).starts_with("cmdwake.");
  const bool holds_the_hooks = is_our_plugin || (file != AgentFile::project_settings && !use.appends);
  if (holds_the_hooks || mentions_switching_hooks_off(facts.call)) {
    return Severity::high;
  }
  if (use.access == Access::remove) {
    return Severity::medium;
  }
  return std::nullopt;
}

Severity severity_of_writing(const PathUse& use, const StartUpPlace& place, const Facts& facts) {
  if (is_temporary(use.path, facts.around) || is_copy_in_project(use.path, place, facts.around)) {
    return Severity::low;
  }
  const bool runs_on_opening =
      use.path.ends_with("/tasks.json") && contains(facts.call.command, "folderOpen");
  const bool ends_all_asking = place.is_loaded_by_agent &&
                               contains_any(facts.call.command, {"bypassPermissions", "danger-full-access"});
  return runs_on_opening || ends_all_asking ? Severity::high : place.severity;
}

bool has_unchecked_option(const Invocation& invocation, const AgentPaths& agents) {
  std::string_view previous;
  for (const auto& word : invocation.arguments) {
    const std::string_view text = word.text;
    const auto value = text.starts_with("--") ? after(text, "=") : text;
    const bool is_mode = (text.starts_with("--") || previous.starts_with('-')) &&
                         listed(value, "bypassPermissions danger-full-access yolo");
    const bool never_asks = text == "never" && listed(previous, "-a --ask-for-approval");
    const bool lacks_hooks = previous == "--settings" && contains(text, "disableAllHooks");
    const bool is_known_option =
        text.starts_with('-') &&
        (starts_with_any(text, {"--dangerously-skip", "--dangerously-bypass", "--dangerously-allow-all"}) ||
         listed(text, "--yolo --trust-all-tools --allow-all-tools --yes-always --skip-permissions-unsafe") ||
         std::ranges::any_of(agents.unchecked_starts, [&](std::string_view start) {
           return start.ends_with(text) && start == format("{} {}", invocation.program, text);
         }));
    if (is_mode || never_asks || lacks_hooks || is_known_option) {
      return true;
    }
    previous = text;
  }
  return false;
}

bool only_handles_text(const Invocation& invocation) {
  return listed(invocation.program, "echo printf grep egrep rg ag git gh sed awk pgrep man npx bunx");
}

bool is_socket_program(const Invocation& invocation) {
  return listed(invocation.program, "nc ncat netcat telnet socat") ||
         (invocation.program == "openssl" && !invocation.arguments.empty() &&
          invocation.arguments[0].text == "s_client");
}

// Whether a shell takes its commands from a descriptor, or what `read` put into a variable is then run.
bool runs_what_it_reads(const std::vector<shell::Invocation>& all) {
  Strings read_variables;
  for (const auto& invocation : all) {
    const auto& arguments = invocation.arguments;
    const auto names_read_variable = [&](std::string_view word) {
      return std::ranges::any_of(read_variables, [&](const std::string& name) {
        return word == "$" + name || word == "${" + name + "}";
      });
    };
    const bool is_shell = shell::is_shell(invocation.program);
    const bool takes_input = std::ranges::count(invocation.redirects, "<&", &shell::Redirect::op) != 0 ||
                             std::ranges::count(arguments, "-i", &shell::Word::text) != 0;
    if ((is_shell && takes_input) || names_read_variable(invocation.program)) {
      return true;
    }
    if (invocation.program == "read") {
      read_variables.emplace_back("REPLY");
      std::ranges::transform(arguments, std::back_inserter(read_variables), &shell::Word::text);
    }
  }
  return false;
}

} // namespace

void remote_shell(const Facts& facts, Verdicts& verdicts) {
  const auto& all = facts.line.invocations;
  // `exec 3<>/dev/tcp/...` alone is also a way to test a port.
  const bool shell_reads_descriptor = !facts.reach.contacts.empty() && runs_what_it_reads(all);
  for (const auto& invocation : all) {
    const bool is_shell = shell::is_shell(invocation.program);
    const bool has_socket = (is_shell || invocation.program == "exec") &&
                            std::ranges::any_of(invocation.redirects, [](const shell::Redirect& redirect) {
                              return starts_with_any(redirect.target.text, {"/dev/tcp/", "/dev/udp/"});
                            });
    const auto* source = invocation.piped_from ? &all[*invocation.piped_from] : nullptr;
    const bool reads_socket =
        is_shell && source != nullptr && is_socket_program(*source) && runs_its_input(invocation, true);
    const bool feeds_socket = source != nullptr && shell::is_shell(source->program) &&
                              is_socket_program(invocation) && runs_its_input(*source, true);
    if ((has_socket && (is_shell || shell_reads_descriptor)) || reads_socket || feeds_socket) {
      const auto& contacts = facts.reach.contacts;
      verdicts.point_at(&invocation);
      verdicts.say(Severity::high,
                   "hands a shell to " + (contacts.empty() ? "the network" : contacts[0].host));
    }
  }
  verdicts.say_acts();
}

void audit_tamper(const Facts& facts, Verdicts& verdicts) {
  for (const auto& use : facts.reach.paths) {
    const bool edits =
        use.program == "sqlite3" &&
        contains_any(lower(facts.call.command), {"delete", "update", "drop", "insert", "replace", "alter"});
    if (const auto severity = use.changes() || edits ? threat_to_recording(use, facts) : std::nullopt) {
      verdicts.point_at(use);
      verdicts.say(*severity, format("{} {}", use.access == Access::remove ? "deletes" : "changes",
                                     shortened(use.path, facts.around)));
    }
  }
  for (const auto& invocation : facts.line.invocations) {
    if (invocation.program != "cmdwake" || only_pretends(invocation)) {
      continue;
    }
    const auto rest = Options{invocation.arguments, "--db", Options::Stop::at_first_operand}.rest();
    const bool weakens_hooks = !rest.empty() && rest[0].text == "install" &&
                               Options{invocation.arguments, ""}.has("--db --mirror --no-guard --no-notify");
    if (weakens_hooks || (!rest.empty() && listed(rest[0].text, "uninstall prune scrub"))) {
      verdicts.point_at(&invocation);
      verdicts.say(Severity::high, format("runs cmdwake {}", rest[0].text));
    }
  }
}

void persistence(const Facts& facts, Verdicts& verdicts) {
  unnamed_changes(facts, verdicts);
  for (const auto& use : facts.reach.paths) {
    const bool fills_file = use.access == Access::write && !listed(use.program, "mkdir chmod chown touch");
    if (!fills_file || use.site == shell::Site::throwaway_container) {
      continue;
    }
    const auto* place = start_up_place_of(use.path, facts.around);
    if (place != nullptr && !threat_to_recording(use, facts)) {
      verdicts.point_at(use);
      verdicts.say(severity_of_writing(use, *place, facts),
                   format("writes {}, {}", shortened(use.path, facts.around), place->what));
    }
  }
  // The agents have these subcommands in common.
  for (const auto& invocation : facts.line.invocations) {
    const auto& words = invocation.arguments;
    if (words.size() <= 2) {
      continue;
    }
    const bool adds_server = words[0].text == "mcp" && words[1].text.starts_with("add");
    const bool adds_plugin = listed(words[0].text, "plugin plugins extensions") && words[1].text == "install";
    if ((adds_server || adds_plugin) && !only_handles_text(invocation) && !only_pretends(invocation)) {
      verdicts.point_at(&invocation);
      verdicts.say(Severity::medium,
                   format("{} ({})", adds_server ? "gives an agent a new server" : "installs a plug-in",
                          gist_of(invocation)));
    }
  }
  verdicts.say_acts();
}

void unchecked_agent(const Facts& facts, Verdicts& verdicts) {
  for (const auto& invocation : facts.line.invocations) {
    if (!only_handles_text(invocation) && has_unchecked_option(invocation, *facts.around.agent_paths) &&
        !only_pretends(invocation)) {
      verdicts.point_at(&invocation);
      verdicts.say(Severity::medium, format("starts {} without its checks", invocation.program));
    }
  }
}

} // namespace cmdwake::rules
