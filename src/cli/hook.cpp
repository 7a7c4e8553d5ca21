#include "cmdwake/cli/hook.hpp"

#include "cmdwake/cli/command.hpp"
#include "cmdwake/cli/guard.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/cli/notifier.hpp"
#include "cmdwake/record/live.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/report/summary.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <unistd.h>

namespace cmdwake::cli {
namespace {

void for_each_piece(bool tee, const std::function<void(std::string_view)>& use) {
  std::array<char, 65536>
      buffer; // NOLINT(*-member-init): clearing it would touch pages that most payloads never reach
  for (;;) {
    const auto bytes = read_some(STDIN_FILENO, buffer, "stdin");
    if (bytes.empty()) {
      return;
    }
    use(bytes);
    tee = tee && write_all(STDOUT_FILENO, bytes); // the recording goes on without its reader
  }
}

// Shows a stream's commands on a terminal as they end.
class Echo {
public:
  void operator()(const Event& event) {
    if (!traits_of(event.route).from_stream || !m_err.is_terminal()) {
      return;
    }
    if (event.kind == EventKind::call_started && event.tool_kind == ToolKind::shell) {
      m_running[event.call] = event.command;
    } else if (event.kind == EventKind::call_ended) {
      const auto started = m_running.extract(event.call);
      if (const auto& command = started ? started.mapped() : event.command; !command.empty()) {
        const auto outcome =
            render::padded(render::outcome_text(event.outcome, event.exit_code, event.background) + " ", 8);
        m_err.line(format("{}  {}{}",
                          m_err.styled(render::Style::faint, format_local(event.time, "%H:%M:%S")),
                          m_err.styled(render::outcome_style(event.outcome), outcome),
                          render::fitted(render::one_line(command), m_err.room_after(10 + outcome.size()))));
        m_err.flush();
      }
    }
  }

private:
  render::Terminal m_err{STDERR_FILENO};
  std::map<std::string, std::string> m_running;
};

// The command of one agent that prints a stream, for examples.
std::string a_stream_command() {
  return agents::each(&agents::Agent::Traits::stream_command).front();
}

// Catching up with the agent's log and the notice share the time at the end of a turn.
bool finish(record::LiveRecording& recording, Notifier& notifier) {
  constexpr Duration k_time_for_both = 500ms;
  const Duration kept_for_notice = notifier.is_asked_for() ? 200ms : 0ms;
  const Deadline deadline{k_time_for_both};
  const bool recorded = recording.finish(k_time_for_both - kept_for_notice);
  if (recording.store_works()) {
    notifier.finish(Deadline{std::max(deadline.left(), kept_for_notice)});
  }
  return recorded;
}

int run_hook(const Arguments& arguments) {
  if (isatty(STDIN_FILENO) != 0) {
    throw Error{"hook", "it reads an agent's JSON from stdin, and stdin is a terminal",
                format("run `cmdwake install`, or `{} ... | cmdwake hook`", a_stream_command())};
  }
  if (arguments.has("--tee") && arguments.has("--guard")) {
    throw Error{"hook", "--tee and --guard both need stdout", "use --guard in a hook, and --tee in a pipe"};
  }
  auto config = load_config();
  if (arguments.has("--guard")) {
    rules::check_rule_ids(config);
  }
  std::ranges::for_each(config.problems, note);

  // A bad option is reported and fails the hook, but does not cost the event.
  // So does a mistake that may have weakened the guard, since agents show only a failed hook's stderr.
  bool failed = arguments.has("--guard") && config.rules_in_doubt;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      report(error);
      failed = true;
    }
  };
  record::LiveRecording::Options options{
      .agent = arguments.text("--agent"), .repo = arguments.text("--repo"), .on_problem = report};
  attempt([&] {
    if (arguments.has("--mirror")) {
      config.mirror = mirror_destination(arguments.text("--mirror"));
      config.mirror_is_managed = true;
    }
  });
  attempt([&] { options.store = store_path(expand_home(arguments.text("--db"))); });
  Echo echo;
  Notifier notifier{config, options.store, arguments.has("--notify")};
  options.on_event = [&](const Event& event) {
    echo(event);
    notifier.hear(event);
  };
  std::optional<record::LiveRecording> recording;
  if (!options.store.empty()) {
    attempt([&] { recording.emplace(options, config); });
    if (!recording && !options.repo.empty()) { // try once more without --repo
      options.repo.clear();
      attempt([&] { recording.emplace(options, config); });
    }
  }
  std::optional<Guard> guard;
  if (arguments.has("--guard")) {
    guard.emplace(config, options.agent, options.store);
  }
  for_each_piece(arguments.has("--tee"), [&](std::string_view bytes) {
    if (guard) {
      guard->feed(bytes);
    }
    if (recording) {
      recording->feed(bytes);
    }
  });
  const bool recorded = recording && finish(*recording, notifier);
  if ((guard && guard->gave_verdict()) ||
      notifier.gave_reply()) { // the agent reads a reply only from a hook that succeeded
    return 0;
  }
  return recorded && !failed ? 0 : 1;
}

} // namespace

void drain_stdin(bool tee) {
  try {
    if (isatty(STDIN_FILENO) == 0) {
      for_each_piece(tee, [](std::string_view /*bytes*/) {});
    }
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): then there is nothing to drain
  }
}

Command hook_command() {
  return {
      "hook",
      "Record a hook's payload, or an agent's JSON stream, from stdin",
      "`cmdwake install` sets the agents up to call this. It prints nothing unless something is wrong or has "
      "been found, "
      "and never exits 2, which would block the agent. "
      "Secrets are masked before anything is written; what --tee passes on is not masked.",
      {{"--agent", "NAME", "Whose payloads these are, if not told by content",
        join(agents::each(&agents::Agent::Traits::id), " ")},
       {"--repo", "DIR", "The repository that the agent works in; for a stream, by default this folder"},
       {"--tee", "", "Pass the input on to stdout, byte for byte"},
       {"--guard", "",
        "Have the user asked before a call that breaks one of guard_rules; by default, a look-alike install"},
       {"--notify", "", "Tell the user of a turn's high findings when it ends; in a pipe, on stderr"},
       {"--no-guard", "", "Does nothing here; it tells a later `install` to leave the guard off"},
       {"--no-notify", "", "The same for the notices"},
       {"--mirror", "PATH", "Also send each event to this file, to syslog, or to syslog:SOCKET"}},
      {a_stream_command() + " 'fix the tests' | cmdwake hook",
       a_stream_command() + " 'fix the tests' | cmdwake hook --tee | jq ."},
      run_hook};
}

} // namespace cmdwake::cli
