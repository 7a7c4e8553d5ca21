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
  const auto chosen = format_of(arguments);
  const bool as_table = chosen == render::OutputFormat::table;
  if (as_table && filters_given(arguments).empty()) {
    question.limit = k_default_sessions;
  }
  const bool is_for_people = as_table || chosen == render::OutputFormat::markdown;
  const auto list = report::list_sessions(
      question, timeline, is_for_people ? report::IdleSessions::left_out : report::IdleSessions::listed);

  if (!is_for_people) {
    render::write_records(workspace.out, chosen, list.sessions);
  } else if (!as_table) {
    render::print_markdown(workspace.out, list.sessions);
  } else if (!list.sessions.empty()) {
    render::print_sessions(workspace.out, list.sessions);
  }
  workspace.out.flush();
  if (list.idle > 0 && !list.cut) {
    note(format("Left out: {} that made no call here; --format jsonl has all.",
                counted(list.idle, "session")));
  }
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
      "List sessions with their titles, oldest first",
      "The table leaves out those that made no call. With a filter on calls it lists the sessions that have "
      "such calls, and counts only those. --limit "
      "counts sessions. A + marks a session that is running, and a * one that may be only partly recorded.",
      filter_options("Text that a command or a tool's target holds"),
      {"cmdwake sessions --since monday", "cmdwake sessions --flagged"},
      run_sessions};
}

} // namespace cmdwake::cli
