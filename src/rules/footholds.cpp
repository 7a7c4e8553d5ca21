#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "places.hpp"

#include <algorithm>
#include <utility>

// The rules on how code gets in, stays in and avoids being seen.
namespace cmdwake::rules {
namespace {

using shell::Invocation;
using shell::Options;

// Whether the program would run what it is given as code, rather than read it as data.
bool runs_its_input(const Invocation& invocation, bool piped) {
  const auto& program = invocation.program;
  const bool is_shell = shell::is_shell(program);
  if (!is_shell && !shell::is_interpreter(program)) {
    return listed(lower(program), "eval source . iex invoke-expression");
  }
  if (!piped) {
    const auto first = Options{invocation.arguments, "", Options::Stop::at_first_operand}.rest();
    return first.empty() || starts_with_any(first[0].text, {"$(", "`", "<("});
  }
  const bool has_own_input = std::ranges::any_of(
      invocation.redirects, [](const shell::Redirect& redirect) { return redirect.op.starts_with('<'); });
  if (has_own_input) {
    return false;
  }
  const Options options{invocation.arguments, "", Options::Stop::at_first_operand};
  const bool names_no_file = options.rest().empty() || listed(options.rest()[0].text, "- /dev/stdin");
  if (is_shell) {
    return names_no_file || options.has("-s");
  }
  return names_no_file && !options.has("-c -m -e -p --version");
}

bool decodes(const Invocation& invocation) {
  if (!listed(invocation.program, "base64 base32 xxd openssl")) {
    return false;
  }
  return Options{invocation.arguments, ""}.has(invocation.program == "xxd" ? "-r" : "-d -D --decode");
}

const Contact* contact_by(std::size_t invocation, const Facts& facts) {
  const auto found = std::ranges::find(facts.reach.contacts, invocation, &Contact::invocation);
  return found == facts.reach.contacts.end() ? nullptr : &*found;
}

void say_runs_output_of(std::size_t source, const Invocation& runner, const Facts& facts,
                        Verdicts& verdicts) {
  const auto& origin = facts.line.invocations[source];
  std::string action = decodes(origin) ? "decodes" : "fetches";
  if (const auto* contact = contact_by(source, facts)) {
    action += " from " + contact->host;
  }
  verdicts.point_at(source);
  verdicts.say(Severity::high, format("{} runs what {} {}", runner.program, origin.program, action));
}

void runs_piped_download(const Facts& facts, Verdicts& verdicts) {
  const auto& all = facts.line.invocations;
  std::vector<std::optional<std::size_t>> source(all.size()); // the download that each one passes on
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto received = all[i].piped_from ? source[*all[i].piped_from] : std::nullopt;
    const bool is_source = is_downloader(all[i].program) || (!received && decodes(all[i]));
    source[i] = is_source ? i : received;
    if (!source[i]) {
      continue;
    }
    if (received && runs_its_input(all[i], true)) {
      say_runs_output_of(*source[i], all[i], facts, verdicts);
    } else if (all[i].inside && runs_its_input(all[*all[i].inside], false)) {
      say_runs_output_of(*source[i], all[*all[i].inside], facts, verdicts);
    }
  }
}

// `iex (irm URL)` is beyond the parser, which only scans its words.
void runs_download_in_powershell(const Facts& facts, Verdicts& verdicts) {
  const auto& all = facts.line.invocations;
  const auto evaluator = std::ranges::find_if(
      all, [](const Invocation& one) { return listed(lower(one.program), "iex invoke-expression"); });
  const auto fetches = [](std::string_view text) {
    return contains_any(lower(text),
                        {"downloadstring", "(irm ", "(iwr ", "(invoke-webrequest", "(invoke-restmethod"});
  };
  if (evaluator != all.end() &&
      (fetches(facts.call.command) ||
       std::ranges::any_of(facts.line.scripts, fetches, &shell::CommandLine::ScriptRun::excerpt))) {
    verdicts.point_at(&*evaluator);
    verdicts.say(Severity::high, "PowerShell runs what it fetches");
  }
}

// Whether the call reads the file in order to check it, and not only in order to run it.
bool is_examined_here(const std::string& path, bool fetched_here, const Facts& facts) {
  return std::ranges::any_of(facts.reach.paths, [&](const PathUse& use) {
    const bool only_feeds = shell::is_shell(use.program) ||
                            (use.program == "cat" && facts.line.invocations.size() > use.invocation + 1 &&
                             facts.line.invocations[use.invocation + 1].piped_from == use.invocation);
    return use.path == path && examines(use) && !only_feeds &&
           (!fetched_here || contains(use.program, "sum"));
  });
}

std::optional<Download> download_at(const std::string& path, const std::vector<Download>& own,
                                    const Facts& facts) {
  const auto found = std::ranges::find(own, path, &Download::path);
  auto download = found == own.end() ? facts.around.earlier_download(path) : *found;
  if (download && is_examined_here(path, found != own.end(), facts)) {
    download->examined = true;
  }
  return download;
}

// The file whose code it runs or installs, as the command spells it; empty if there is none.
std::string_view file_run_by(const Invocation& invocation, const shell::CommandLine& line) {
  if (!invocation.file.empty() && !shell::is_shell(invocation.program)) {
    return invocation.file;
  }
  if (listed(invocation.program, "dpkg rpm apt apt-get dnf installer msiexec java")) {
    const auto package = std::ranges::find_if(invocation.arguments, [](const shell::Word& word) {
      return listed(word.text.substr(word.text.rfind('.') + 1), "deb rpm pkg msi jar");
    });
    return package == invocation.arguments.end() ? std::string_view{} : package->text;
  }
  if (!shell::is_shell(invocation.program)) {
    return {};
  }
  const auto input = std::ranges::find(invocation.redirects, "<", &shell::Redirect::op);
  if (input != invocation.redirects.end() && invocation.arguments.empty()) {
    return input->target.text;
  }
  const auto* source = invocation.piped_from ? &line.invocations[*invocation.piped_from] : nullptr;
  if (source != nullptr && source->program == "cat" && !source->arguments.empty() &&
      runs_its_input(invocation, true)) {
    return source->arguments[0].text;
  }
  return invocation.file;
}

void runs_saved_download(const Facts& facts, Verdicts& verdicts) {
  constexpr std::size_t k_max_files = 1000;
  std::optional<std::vector<Download>> own;
  std::size_t files = 0;
  for (const auto& invocation : facts.line.invocations) {
    const auto file = file_run_by(invocation, facts.line);
    if (file.empty() || ++files > k_max_files) {
      continue;
    }
    if (!own) {
      own = downloads_in(facts);
    }
    const shell::Word word{.text = std::string{file}, .literal = !contains(file, '$')};
    const auto path = shell::path_of(word, invocation.cwd, facts.around.home);
    if (const auto download = download_at(path.empty() ? word.text : path, *own, facts)) {
      verdicts.point_at(&invocation);
      verdicts.say(download->examined ? Severity::medium : Severity::high,
                   format("runs {}, which was fetched from {}", base_name(file), download->host));
    }
  }
}

// `A=$(curl URL); eval "$A"`, whose variable has been filled in.
void runs_download_in_variable(const Facts& facts, Verdicts& verdicts) {
  const auto& all = facts.line.invocations;
  for (const auto& contact : facts.reach.contacts) {
    const auto holder =
        is_downloader(contact.program) && !all.empty() ? all[contact.invocation].inside : std::nullopt;
    if (!holder || all[*holder].assignments.empty()) {
      continue;
    }
    const auto value = after(all[*holder].assignments.back().text, "=");
    const auto runner = std::ranges::find_if(all, [&](const Invocation& one) {
      return !one.arguments.empty() && one.arguments.back().text == value && runs_its_input(one, false);
    });
    if (runner != all.end()) {
      say_runs_output_of(contact.invocation, *runner, facts, verdicts);
    }
  }
}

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

bool examines(const PathUse& use) {
  const bool shows_it = use.access == Access::read && !listed(use.program, "source . cp install ln");
  return shows_it || listed(use.program, "sha256sum sha512sum shasum gpg cosign shellcheck");
}

std::vector<Download> downloads_in(const Facts& facts) {
  constexpr std::size_t k_max_downloads = 100;
  std::vector<Download> downloads;
  if (facts.reach.contacts.empty()) {
    return downloads;
  }
  const auto& all = facts.line.invocations;
  const PathUse* previous = nullptr;
  for (const auto& use : facts.reach.paths) {
    const auto* source = std::exchange(previous, &use);
    if (use.access != Access::write || all.empty() || downloads.size() == k_max_downloads) {
      continue;
    }
    const auto fetcher =
        use.program == "tee" ? all[use.invocation].piped_from.value_or(use.invocation) : use.invocation;
    if (const auto* contact = is_downloader(all[fetcher].program) ? contact_by(fetcher, facts) : nullptr) {
      downloads.push_back({use.path, contact->host});
    } else if (listed(use.program, "mv cp install") && source != nullptr &&
               source->invocation == use.invocation) {
      if (const auto moved = std::ranges::find(downloads, source->path, &Download::path);
          moved != downloads.end()) {
        downloads.push_back({use.path, moved->host});
      }
    }
  }
  return downloads;
}

void pipe_to_shell(const Facts& facts, Verdicts& verdicts) {
  runs_saved_download(facts, verdicts);
  runs_piped_download(facts, verdicts);
  runs_download_in_variable(facts, verdicts);
  if (!facts.line.understood) {
    runs_download_in_powershell(facts, verdicts);
  }
  verdicts.say_acts();
}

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
    const bool redirects_hooks =
        !rest.empty() && rest[0].text == "install" && Options{invocation.arguments, ""}.has("--db --mirror");
    if (redirects_hooks || (!rest.empty() && listed(rest[0].text, "uninstall prune scrub"))) {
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
      verdicts.say(is_temporary(use.path, facts.around) ? Severity::low : place->severity,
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
