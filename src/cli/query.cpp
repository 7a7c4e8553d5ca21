#include "cmdwake/cli/filters.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/render/coverage.hpp"
#include "cmdwake/render/markdown_views.hpp"
#include "cmdwake/render/table.hpp"
#include "cmdwake/render/views.hpp"
#include "cmdwake/report/sessions.hpp"
#include "cmdwake/timeline/follower.hpp"
#include "cmdwake/timeline/walk.hpp"
#include "cmdwake/util/format.hpp"

#include <thread>

namespace cmdwake::cli {
namespace {

using render::OutputFormat;
using timeline::Timeline;

constexpr std::size_t k_default_limit = 50;
constexpr std::size_t k_default_groups = 30;

// Passes a timeline on, and remembers what deserves a word on stderr.
class Watcher : public timeline::Listener {
public:
  explicit Watcher(timeline::Listener& next) : m_next(next) {}

  void on_call(const timeline::Entry& entry) override {
    sessions.insert(entry.call.session);
    m_next.on_call(entry);
  }
  void on_commit(const Commit& commit, bool opening) override { m_next.on_commit(commit, opening); }
  void on_gap(const Gap& gap) override {
    ++gaps;
    m_next.on_gap(gap);
  }

  std::set<std::string> sessions;
  std::uint64_t gaps = 0;

private:
  timeline::Listener& m_next;
};

std::optional<commits::Detail> commits_for(OutputFormat output_format) {
  switch (output_format) {
  case OutputFormat::table: return commits::Detail::with_files;
  case OutputFormat::csv: return std::nullopt;
  default: return commits::Detail::with_successor;
  }
}

bool asks_for_every_tool(const Arguments& arguments) {
  return arguments.has("--all") || arguments.has("--tool") || arguments.has("--file") ||
         arguments.has("--flagged") || arguments.has("--rule") || arguments.has("--running");
}

class Query {
public:
  explicit Query(const Arguments& arguments) : m_arguments(arguments), m_workspace(arguments) {
    m_workspace.out.stop_when_reader_goes();
    m_store.emplace(m_workspace.store_file);
    m_timeline.emplace(*m_store, m_workspace.config, render::progress_line("Reading"));
    m_question = question_of(arguments, *m_timeline);
    m_question.keep_old_hashes = true;
    m_question.filter.shell_only = !asks_for_every_tool(arguments);
  }

  void count() {
    m_workspace.out.line(std::to_string(m_timeline->count(m_question)));
    m_workspace.out.flush();
    note_missing_store(m_arguments, *m_store);
    note_unknown_outcomes();
  }

  void group() {
    auto& out = m_workspace.out;
    auto question = m_question;
    const bool limited_by_default = m_format == OutputFormat::table && !question.limit;
    if (limited_by_default) {
      question.limit = k_default_groups;
    }
    const auto [groups, total] = report::group_calls(question, *m_timeline);
    if (m_format == OutputFormat::markdown) {
      render::print_markdown(out, groups);
    } else if (m_format != OutputFormat::table) {
      render::write_records(out, m_format, groups);
    } else if (!groups.empty()) {
      render::print_groups(out, groups);
    }
    out.flush();
    if (total == 0) {
      explain_nothing_listed();
    } else if (limited_by_default && total > groups.size()) {
      note(format("These are the commonest {} of {} kinds. For all, give --limit {}.", groups.size(), total,
                  total));
    }
    note_unknown_outcomes();
  }

  void list() {
    auto& out = m_workspace.out;
    const auto last = m_store->journal().head().seq;
    const bool as_table = m_format == OutputFormat::table;
    const bool limited_by_default = as_table && filters_given(m_arguments).empty();
    if (limited_by_default) {
      m_question.limit = k_default_limit;
    }
    m_question.context = m_arguments.number("--context").value_or(0);
    auto selection = m_timeline->select(m_question);

    render::RecordWriter writer{out, m_format, render::record_of(timeline::Entry{})};
    const auto view = view_for(writer, last);
    Watcher watcher{*view};
    timeline::Follower follower{watcher};
    if (m_arguments.has("--follow")) {
      follower.start(*m_store, last, selection);
    }
    timeline::walk(*m_timeline, m_question, selection, commits_for(m_format), watcher);
    writer.finish();
    out.flush();
    if (m_arguments.has("--follow")) {
      follow(follower);
    }

    if (selection.moments.empty() && m_question.limit != 0) {
      explain_nothing_listed();
    }
    if (limited_by_default && selection.cut) {
      note(format("These are the newest {} commands. For more, give --since, --limit or any other filter.",
                  k_default_limit));
    }
    if (m_format == OutputFormat::csv && watcher.gaps > 0) {
      note(format("The record has {} here, which CSV cannot show.", counted(watcher.gaps, "gap")));
    }
    note_unknown_outcomes();
    note_git_failures(*m_timeline);
    for (const auto& [reason, labels] : report::partial_sessions(watcher.sessions, *m_store)) {
      note(render::partial_warning(reason, labels));
    }
  }

private:
  void explain_nothing_listed() {
    explain_empty(m_question.filter.shell_only ? "commands" : "calls", m_arguments, m_question, *m_timeline);
  }

  std::unique_ptr<timeline::Listener> view_for(render::RecordWriter& writer, Seq last_id) {
    if (m_format == OutputFormat::markdown) {
      return std::make_unique<render::MarkdownTimeline>(m_workspace.out,
                                                        m_store->tables().has_several_hosts());
    }
    if (m_format != OutputFormat::table) {
      return std::make_unique<render::RecordListener>(writer);
    }
    const auto label_of = [this](const std::string& session) {
      return m_store->tables().unique_prefix(session);
    };
    const render::TableExtras extras{
        .action = m_question.filter.pattern,
        .prompt = m_question.prompt,
        .output = m_question.filter.output,
        .output_of = [this](const Call& call) { return m_store->output_of(call); },
        .hosts = m_store->tables().has_several_hosts()};
    return std::make_unique<render::Table>(m_workspace.out, label_of, last_id, extras);
  }

  // The store is opened anew for each look, since it may be made or replaced between two.
  [[noreturn]] void follow(timeline::Follower& follower) {
    m_timeline.reset();
    for (;;) {
      m_store.emplace(m_workspace.store_file);
      const auto last = m_store->journal().head().seq;
      if (follower.has_work(last)) {
        Timeline timeline{*m_store, m_workspace.config};
        if (m_arguments.has("--session")) { // the session may not have existed at the start
          m_question.filter.session = question_of(m_arguments, timeline).filter.session;
        }
        follower.list_new(m_question, *m_store, timeline, last);
      }
      m_store.reset();
      std::this_thread::sleep_for(200ms);
      m_workspace.out.flush();
    }
  }

  // --failed leaves out calls whose outcome is unknown, though they may have failed.
  void note_unknown_outcomes() {
    if (!m_arguments.has("--failed")) {
      return;
    }
    auto question = m_question;
    question.filter.outcome = Outcome::unknown;
    question.limit.reset();
    question.context = 0;
    if (const auto calls = m_timeline->select(question).moments.size(); calls > 0) {
      note(format("{} an unknown outcome, and may have failed too: --outcome unknown lists them.",
                  calls == 1 ? "1 call has" : format("{} calls have", calls)));
    }
  }

  const Arguments& m_arguments;
  OutputFormat m_format = format_of(m_arguments);
  Workspace m_workspace;
  std::optional<store::Store> m_store; // these two are empty only while following
  std::optional<Timeline> m_timeline;
  timeline::Question m_question;
};

int run_query(const Arguments& arguments) {
  const bool needs_an_end =
      format_of(arguments) == OutputFormat::json || arguments.has("--count") || arguments.has("--context");
  if (arguments.has("--follow") && arguments.has("--running")) {
    throw Error{"cannot use --follow", "it lists calls as they end, so none would be --running",
                "give one of the two"};
  }
  if (arguments.has("--follow") && needs_an_end) {
    throw Error{"cannot use --follow", "it has no end, which --format json, --count and -C need",
                "leave them out, or use --format jsonl"};
  }
  const bool is_about_single_calls =
      arguments.has("--follow") || arguments.has("--count") || arguments.has("--context");
  if (arguments.has("--group") && is_about_single_calls) {
    throw Error{"cannot use --group", "--follow, --count and -C are about single calls", "leave them out"};
  }
  Query query{arguments};
  if (arguments.has("--count")) {
    query.count();
  } else if (arguments.has("--group")) {
    query.group();
  } else {
    query.list();
  }
  return 0;
}

} // namespace

Command query_command() {
  auto options = filter_options("Text that the command, a tool's target or an MCP call's arguments hold; "
                                "letter case counts only if it has a capital");
  options.insert(
      options.end(),
      {{"--all", "", "Every tool's calls, not only shell commands", "", false, "-a"},
       {"--context", "N", "Also N calls before and after each match, from the same session", "", false, "-C"},
       {"--follow", "", "Keep running, and list each call as it ends", "", false, "-f"},
       {"--group", "",
        "One row for each program and subcommand, the most frequent first, with the commonest last line of "
        "its failures; --limit counts rows"},
       {"--count", "", "Print only how many calls match"}});
  return {"query",
          "List what agents ran, between git commits, oldest first",
          "It lists shell commands; --all, --tool, --file, --running, --flagged and --rule open it to every "
          "tool. With "
          "no filter the table has the newest 50. "
          "A call's commit is the next one that its session had a part in; `cmdwake show ID` gives the "
          "evidence.\n"
          "In the table, ~ marks an estimated time, ? an unknown outcome, ↳ a sub-agent, ↵ a line break, … a "
          "cut, and ! a finding.",
          std::move(options),
          {"cmdwake query --since today", "cmdwake query pip install -C 2",
           "cmdwake query --output 'No module named'", "cmdwake query --commit HEAD --all",
           "cmdwake query --failed --group", "cmdwake query --failed --since 7d --format jsonl"},
          run_query};
}

} // namespace cmdwake::cli
