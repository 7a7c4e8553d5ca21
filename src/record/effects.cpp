#include "cmdwake/record/effects.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/model/line_hashes.hpp"
#include "cmdwake/rules/assess.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"

namespace cmdwake::record {

namespace {

bool is_secret_path(std::string_view path) {
  return rules::is_secret_file(path, {.agent_paths = &agents::paths()});
}

void add_line_hashes(Event& event, const redact::Redactor& redactor) {
  const auto masked = [&](std::string_view text) {
    return redactor.mask(head_of(text, redact::k_max_command), redact::Syntax::text);
  };
  for (const auto& writing : event.writings) {
    if (!is_secret_path(path_written_by(event, writing))) {
      add_hashes_of_new_lines({.text = masked(writing.text), .replaced = masked(writing.replaced)},
                              event.lines);
    }
  }
}

} // namespace

PrintedSecret Effects::add_to(Event& event, const redact::Redactor& redactor) {
  shell::CommandLine line;
  PrintedSecret printed;
  if (const auto& command = event.kind == EventKind::call_input ? event.text : event.command;
      !command.empty()) {
    const Call call{.agent = event.agent,
                    .tool = event.tool,
                    .kind = ToolKind::shell,
                    .command = command,
                    .cwd = event.cwd};
    const rules::Surroundings around{.home = home_around(event.cwd),
                                     .agent_paths = &agents::paths(),
                                     .powershell = agents::runs_powershell(call),
                                     .scripts = [&](const shell::ScriptUse& use) {
                                       return is_secret_path(use.path) ? ""
                                                                       : m_scripts.excerpt_for(event, use);
                                     }};
    line = rules::command_line_of(call, around);
    printed = rules::secret_printed_by(line, around);
  }
  // The hook after an edit is given its text again, and knows whether it was made.
  const bool end_will_tell = event.tool_kind == ToolKind::write && event.kind == EventKind::call_started &&
                             traits_of(event.route).from_hook;
  if (event.is_about_a_call() && !end_will_tell) {
    for (const auto& [use, excerpt] : line.scripts) {
      event.scripts.push_back(shell::kept_form_of(use, excerpt));
    }
    add_line_hashes(event, redactor);
    m_scripts.note(event, line.writings);
  }
  event.writings = {};
  if (event.happening && traits_of(event.route).from_hook) {
    m_watcher.note(event, line);
  }
  return printed;
}

} // namespace cmdwake::record
