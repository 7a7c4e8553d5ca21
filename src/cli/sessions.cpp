#include "cmdwake/report/sessions.hpp"

#include "cmdwake/cli/filters.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/render/markdown_views.hpp"
#include "cmdwake/render/views.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::cli {
namespace {

constexpr std::size_t k_default_sessions = 50;

int run_sessions(const Arguments& arguments) {
  Workspace workspace{arguments};
  workspace.out.stop_when_reader_goes();
  store::Store store{workspace.store_file};
  timeline::Timeline timeline{store, workspace.config, render::progress_line("Reading")};
  auto question = question_of(arguments, timeline);
  const bool as_table = format_of(arguments) == render::OutputFormat::table;
  if (as_table && filters_given(arguments).empty()) {
    question.limit = k_default_sessions;
  }
  const auto list = report::list_sessions(question, timeline);

  if (format_of(arguments) == render::OutputFormat::markdown) {
    render::print_markdown(workspace.out, list.sessions);
  } else if (!as_table) {
    render::RecordWriter writer{workspace.out, format_of(arguments),
                                render::record_of(report::SessionSummary{})};
    for (const auto& session : list.sessions) {
      writer.write(render::record_of(session));
    }
    writer.finish();
  } else if (!list.sessions.empty()) {
    render::print_sessions(workspace.out, list.sessions);
  }
  workspace.out.flush();
  if (!list.any_matched) {
    explain_empty("sessions", arguments, question, timeline);
  } else if (list.cut && !arguments.has("--limit")) {
    note(format("These are the newest {} sessions. For more, give --since, --limit or any other filter.",
                k_default_sessions));
  }
  return 0;
}

} // namespace

Command sessions_command() {
  return {
      "sessions",
      "List sessions, oldest first",
      "With a filter on calls it lists the sessions that have such calls, and counts only those. --limit "
      "counts sessions. A + marks a session that is running, and a * one that may be only partly recorded.",
      filter_options("Text that a command or a tool's target holds"),
      {"cmdwake sessions --since 7d", "cmdwake sessions --flagged"},
      run_sessions};
}

} // namespace cmdwake::cli
