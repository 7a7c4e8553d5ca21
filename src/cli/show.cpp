#include "cmdwake/render/show.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/cli/filters.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/record/saved_logs.hpp"
#include "cmdwake/redact/redactor.hpp"
#include "cmdwake/render/coverage.hpp"
#include "cmdwake/render/markdown_views.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/printable.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/store/files.hpp"
#include "cmdwake/timeline/resolve.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::cli {
namespace {

using render::OutputFormat;

struct FileLine {
  std::string file;
  std::int64_t line = 0;
};

// Reads FILE:LINE, or FILE:LINE:COLUMN as compilers print it.
std::optional<FileLine> parse_file_line(const std::string& text) {
  const auto colon = text.rfind(':');
  if (colon == npos || text.starts_with(':')) {
    return std::nullopt;
  }
  const auto line = whole_integer(text.substr(colon + 1));
  if (!line) {
    return std::nullopt;
  }
  FileLine place{text.substr(0, colon), *line};
  const auto without_column = path_exists(place.file) ? std::nullopt : parse_file_line(place.file);
  return without_column.value_or(std::move(place));
}

class Show {
public:
  explicit Show(const Arguments& arguments) : m_arguments(arguments), m_workspace(arguments) {}

  void run() {
    const auto what = m_arguments.text("WHAT");
    const auto id = whole_integer(what);
    note_missing_store(m_arguments, m_store);
    if (m_arguments.has("--commit")) {
      const auto revision = m_arguments.text("--commit");
      show_revision(revision.empty() ? what : revision);
    } else if (what == "last") {
      show_last();
    } else if (id && !what.starts_with('0')) { // only a hash starts with 0
      show_number(what, *id);
    } else if (const auto place = parse_file_line(what)) {
      show_line(*place);
    } else {
      refuse_session_or_path(what);
      show_revision(what);
    }
    m_workspace.out.flush();
    note_git_failures(m_timeline);
  }

private:
  std::string repo() { return repo_of(m_arguments, m_store); }

  std::string options_for_hints_on(const std::string& root) {
    const bool is_here = root == timeline::resolve_repo(".", m_store);
    return store_option_of(m_arguments) + (is_here ? "" : " --repo " + shell::quote(root));
  }

  void refuse_session_or_path(const std::string& text) {
    const bool is_session = timeline::is_session(text, m_store);
    if (!is_session && !path_exists(text)) {
      return;
    }
    if (timeline::is_commit(text, repo())) { // a branch may have a folder's name
      return;
    }
    if (is_session) {
      throw Error{
          "cannot show " + text, "it is a session",
          format("`cmdwake query --session {}{}` lists its calls", text, store_option_of(m_arguments))};
    }
    throw Error{"cannot show " + text, "it is a path, without a line's number",
                format("`cmdwake query --file {}{}` lists its calls", shell::quote(text),
                       store_option_of(m_arguments))};
  }

  void show_last() {
    store::CallFilter filter;
    if (m_arguments.has("--repo")) {
      filter.repo = repo();
    }
    filter.shell_only = m_arguments.has("--raw"); // other calls have no command to print
    const auto newest = m_store.select(filter, 1);
    auto call = newest.empty() ? std::nullopt : m_store.tables().call(newest.front().id);
    if (!call) {
      throw Error{"cannot show the last call", "none has been recorded",
                  "start with `cmdwake install` and `cmdwake import`"};
    }
    show_call(std::move(*call));
  }

  // A number is a call's id, or else a hash that happens to have only digits.
  void show_number(const std::string& text, Seq id) {
    constexpr std::size_t k_shortest_hash = 4;
    constexpr std::size_t k_usual_hash = 7;
    const auto root = repo();
    const auto is_hash = [&] {
      return text.size() >= k_shortest_hash && !root.empty() && timeline::is_commit(text, root);
    };
    if (auto call = m_store.call_with_event(id)) {
      show_call(std::move(*call));
      m_workspace.out.flush();
      if (is_hash()) {
        note(format("{0} is also a commit: `cmdwake show --commit {0}` shows that.", text));
      }
    } else if (is_hash() || text.size() >= k_usual_hash) {
      show_revision(text);
    } else {
      throw Error{format("cannot show call {}", id), timeline::why_no_call(id, m_store),
                  "the first column of `cmdwake query` has the ids"};
    }
  }

  void warn_if_erased(std::span<const Seq> events) {
    const auto erasure = m_store.tables().erasure_of(events);
    if (!erasure) {
      return;
    }
    const auto warning = render::erasure_warning({&*erasure, 1});
    if (m_format == OutputFormat::table && !m_arguments.has("--raw")) {
      m_workspace.out.paragraph("WARNING: ", warning, render::Style::red);
    } else {
      note(warning);
    }
  }

  // A pipe gets the very bytes. A terminal does not, since they could control it.
  void print_bare_command(const Call& call) {
    if (call.command.empty()) {
      throw Error{format("cannot use --raw for call {}", call.id), format("{} runs no command", call.tool),
                  "leave --raw out"};
    }
    auto& out = m_workspace.out;
    out.line(out.is_terminal() ? render::block(call.command, "") : call.command);
    out.flush();
    if (contains_any(call.command, {k_mask_start, k_cut_start})) {
      note("This is not quite the command that ran: a secret is masked, or a long part is left out.");
    }
  }

  render::CallDetails details_of(Call call) {
    render::CallDetails details{.output = m_store.output_of(call),
                                .session = m_store.tables().session(call.session),
                                .saved_log = record::saved_log_of(call.session, m_store)};
    details.scripts = m_store.text_event_of(call).scripts;
    details.overlapping = m_store.tables().calls_overlapping(call);
    details.entry = m_timeline.entry_for(std::move(call));
    details.aftermath = report::aftermath_of(details.entry, m_arguments.all("--package"), m_timeline);
    if (!details.entry.commit.empty()) {
      details.commit = m_timeline.commit_named({details.entry.place, details.entry.commit});
    }
    return details;
  }

  void show_call(Call call) {
    warn_if_erased(call.events);
    auto& out = m_workspace.out;
    if (m_arguments.has("--raw")) {
      print_bare_command(call);
    } else if (m_format == OutputFormat::table) {
      render::print_call(out, details_of(std::move(call)));
    } else if (m_format == OutputFormat::markdown) {
      render::print_markdown(out, details_of(std::move(call)));
    } else {
      const auto output = m_store.output_of(call);
      const auto record = render::full_record_of(m_timeline.entry_for(std::move(call)), output);
      render::RecordWriter writer{out, m_format, record};
      writer.write(record);
      writer.finish();
    }
  }

  void show_line(const FileLine& place) {
    auto path = place.file;
    if (m_arguments.has("--repo") && !path_exists(path)) {
      path = resolve_path(repo(), path);
    }
    if (m_arguments.has("--raw")) {
      throw Error{"cannot use --raw", "it prints one call's command, and this is a line", "give a call's id"};
    }
    const auto line = timeline::report_on_line(m_timeline, path, place.line, place.file, mask_for(path));
    if (line.writer) {
      warn_if_erased(line.writer->call.events);
    }
    if (m_format == OutputFormat::table) {
      render::print_line(m_workspace.out, line, options_for_hints_on(line.repo));
    } else if (m_format == OutputFormat::markdown) {
      render::print_markdown(m_workspace.out, line);
    } else {
      write_records(line);
    }
  }

  timeline::Mask mask_for(const std::string& file) {
    if (rules::is_secret_file(real_path(file), {.agent_paths = &agents::paths()})) {
      return [](std::string_view /*line*/) { return format("{}secret-file]", k_mask_start); };
    }
    auto scrubbed = redact::load_scrubbed(store::scrubbed_file(m_store.path()));
    const redact::Redactor redactor{m_workspace.config,
                                    std::move(scrubbed).value_or(std::vector<redact::Scrubbed>{})};
    return [redactor](std::string_view line) {
      return redactor.mask(line, redact::Syntax::text, redact::k_max_arguments);
    };
  }

  // The line, then its commit with all the calls that led to it.
  void write_records(const timeline::LineReport& line) {
    render::RecordWriter writer{m_workspace.out, m_format, render::record_of(timeline::Entry{})};
    writer.write(render::record_of(line));
    std::set<Seq> written;
    if (line.commit) {
      written = write_commit(timeline::report_on_commit(m_timeline, line.repo, line.commit->hash), writer);
    }
    for (const auto& entry : line.writer ? std::vector{*line.writer} : line.file_writers) {
      if (!written.contains(entry.call.id)) {
        writer.write(render::record_of(entry));
      }
    }
    writer.finish();
  }

  void show_revision(const std::string& text) {
    constexpr auto k_needs = "it needs one call's id, one commit, or FILE:LINE";
    if (text.empty()) {
      throw Error{"show", k_needs, "see `cmdwake show --help`"};
    }
    if (contains(text, "..")) {
      throw Error{"show", k_needs, format("`cmdwake query --commit {}` takes a range", text)};
    }
    show_commit(timeline::resolve_revision(text, repo(), m_store));
  }

  // Returns the ids of its calls.
  static std::set<Seq> write_commit(const timeline::CommitReport& report, render::RecordWriter& writer) {
    std::set<Seq> calls;
    writer.write(render::record_of(report.commit));
    for (const auto& contribution : report.contributions) {
      for (const auto& entry : contribution.in_order()) {
        writer.write(render::record_of(entry));
        calls.insert(entry.call.id);
      }
    }
    return calls;
  }

  void show_commit(const timeline::Revision& revision) {
    if (m_arguments.has("--raw")) {
      throw Error{"cannot use --raw", "it prints one call's command, and this is a commit",
                  "give a call's id"};
    }
    const auto report = timeline::report_on_commit(m_timeline, revision.repo, revision.hashes.front());
    warn_if_erased(report.events());
    auto& out = m_workspace.out;
    if (m_format == OutputFormat::table) {
      const render::Table table{out, {}, m_store.journal().head().seq};
      render::print_commit(out, table, report, options_for_hints_on(revision.repo),
                           m_arguments.has("--full"));
    } else if (m_format == OutputFormat::markdown) {
      render::print_markdown(out, report);
    } else {
      render::RecordWriter writer{out, m_format, render::record_of(timeline::Entry{})};
      write_commit(report, writer);
      writer.finish();
    }
    out.flush();
    if (report.is_cut) {
      note("This clone is shallow and starts here, so the commit's files are not known; "
           "`git fetch --unshallow` brings them.");
    }
    if (report.is_merge) {
      note(format(
          "This is a merge. `cmdwake review --commit {0}~1..{0}{1}` covers the commits that it brought in.",
          render::short_hash(report.commit.hash), options_for_hints_on(revision.repo)));
    }
    if (report.is_merge || !report.contributions.empty()) {
      return;
    }
    if (report.surely_no_call) {
      note(
          "No recorded call lies between this commit and the one before it, though hooks were at work there. "
          "`cmdwake import` reads the logs of agents that have none.");
    } else {
      note(render::untraced_warning("This commit"));
    }
  }

  const Arguments& m_arguments;
  OutputFormat m_format = format_of(m_arguments);
  Workspace m_workspace;
  store::Store m_store{m_workspace.store_file};
  timeline::Timeline m_timeline{m_store, m_workspace.config, render::progress_line("Reading")};
};

int run_show(const Arguments& arguments) {
  if (arguments.has("--raw") && arguments.has("--format")) {
    throw Error{"cannot use --raw", "--format asks for another form", "give one of the two"};
  }
  const auto what = arguments.text("WHAT");
  const bool is_for_people = !arguments.has("--raw") && !listed(arguments.text("--format"), "json jsonl csv");
  if (arguments.has("--package") && !(is_for_people && (whole_integer(what) || what == "last"))) {
    throw Error{"cannot use --package", "it adds to one call's table or Markdown",
                "give a call's id, and no other format"};
  }
  Show{arguments}.run();
  return 0;
}

} // namespace

Command show_command() {
  return {
      "show",
      "Show one call in full, a commit with the calls that led to it, or the call that wrote a line",
      "A line is followed through renames, moves and reformatting, and need not be committed. Of a "
      "commit's calls, those that wrote its files come first.",
      {{"WHAT", "ID|last|REV|FILE:LINE", "A call's id, the newest call, a commit, or a line of a file"},
       {"--commit", "[REV]", "Take it as a commit, even if it is also a call's id"},
       {"--repo", "DIR", "The commit's repository; by default this one"},
       {"--package", "NAME",
        "Say what to do about this package of the call, as for a look-alike; may end in @VERSION", "", true},
       {"--full", "", "For a commit, list more files and calls than fit a screen"},
       {"--raw", "", "Print only the call's command, to copy or to run again"},
       {"--format", "NAME", "What to print", "table json jsonl csv markdown"},
       no_pager_option()},
      {"cmdwake show 7", "cmdwake show last --raw", "cmdwake show HEAD", "cmdwake show mailer.py:1"},
      run_show};
}

} // namespace cmdwake::cli
