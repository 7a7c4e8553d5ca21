#include "cmdwake/record/effects.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/model/line_hashes.hpp"
#include "cmdwake/record/lookalikes.hpp"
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

void keep_files_used(const shell::CommandLine& line, Event& event) {
  for (const auto& [use, excerpt] : line.scripts) {
    event.scripts.push_back(shell::kept_form_of(use, excerpt));
  }
  if (event.happening) {
    event.lookalikes = new_lookalikes_used_by(line, event);
  }
}

} // namespace

Effects::Command Effects::read_command(const Event& event) const {
  const auto& text = event.kind == EventKind::call_input ? event.text : event.command;
  if (text.empty()) {
    return {};
  }
  const Call call{
      .agent = event.agent, .tool = event.tool, .kind = ToolKind::shell, .command = text, .cwd = event.cwd};
  const rules::Surroundings around{.home = home_around(event.cwd),
                                   .agent_paths = &agents::paths(),
                                   .powershell = agents::runs_powershell(call),
                                   .scripts = [&](const shell::ScriptUse& use) {
                                     return is_secret_path(use.path) ? "" : m_scripts.excerpt_for(event, use);
                                   }};
  Command command{.line = rules::command_line_of(call, around)};
  command.printed = rules::secret_printed_by(command.line, around);
  return command;
}

void Effects::add_files_used(Event& event) const {
  keep_files_used(read_command(event).line, event);
}

PrintedSecret Effects::add_to(Event& event, const redact::Redactor& redactor) {
  const auto [line, printed] = read_command(event);
  // The hook after an edit is given its text again, and knows whether it was made.
  const bool end_will_tell = event.tool_kind == ToolKind::write && event.kind == EventKind::call_started &&
                             traits_of(event.route).from_hook;
  if (event.is_about_a_call() && !end_will_tell) {
    keep_files_used(line, event);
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
