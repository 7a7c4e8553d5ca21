#include "cmdwake/render/review.hpp"

#include "cmdwake/cli/filters.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/render/coverage.hpp"
#include "cmdwake/render/html.hpp"
#include "cmdwake/render/markdown_review.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/timeline/no_match.hpp"
#include "cmdwake/timeline/walk.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <array>

namespace cmdwake::cli {
namespace {

using render::OutputFormat;
using rules::Severity;

// Passes a timeline on with only the findings that the question asks for.
class FindingFilter : public timeline::Listener {
public:
  FindingFilter(const timeline::Question& question, timeline::Listener& next)
      : m_question(question), m_next(next) {}

  void on_call(const timeline::Entry& entry) override {
    auto narrowed = entry;
    m_question.drop_other_findings(narrowed.assessment);
    m_next.on_call(narrowed);
  }
  void on_commit(const Commit& commit, bool opening) override { m_next.on_commit(commit, opening); }
  void on_gap(const Gap& gap) override { m_next.on_gap(gap); }

private:
  const timeline::Question& m_question;
  timeline::Listener& m_next;
};

void write_findings(render::RecordWriter writer, const timeline::Question& question,
                    const timeline::Selection& selection, timeline::Timeline& timeline) {
  std::vector<Moment> with_findings;
  timeline.for_each_reading(question, selection.moments, [&](const analysis::Reading& reading) {
    if (!reading.assessment.findings.empty()) {
      with_findings.push_back(reading.moment);
    }
  });
  timeline.for_each_page(question, with_findings, [&](std::vector<timeline::Entry>& page) {
    for (auto& entry : page) {
      question.drop_other_findings(entry.assessment);
      for (const auto& finding : entry.assessment.findings) {
        writer.write(render::record_of(entry, finding));
      }
    }
  });
  writer.finish();
}

// Empty if no finding is of that rule, or has that severity or a higher one.
std::string failure_for(std::string_view rule_or_severity, const report::Summary& summary) {
  const auto threshold = from_name<Severity>(rule_or_severity);
  std::uint64_t count = 0;
  for (const auto& [kind, times] : summary.counts) {
    if (threshold ? kind.severity >= *threshold : kind.rule->id == rule_or_severity) {
      count += times;
    }
  }
  if (count == 0) {
    return {};
  }
  if (!threshold) {
    return format("{} of the rule {}", counted(count, "finding"), rule_or_severity);
  }
  return format("{} of {} severity{}", counted(count, "finding"), rule_or_severity,
                threshold == Severity::high ? "" : " or higher");
}

// A gap has no repository, so it counts unless its session is known to have worked only in others.
std::size_t count_gaps_in_scope(const report::Summary& summary, const store::CallFilter& filter,
                                store::Store& store) {
  return static_cast<std::size_t>(std::ranges::count_if(summary.gaps, [&](const Gap& gap) {
    const auto repo = store.tables().session(gap.session).value_or(Session{}).repo;
    return filter.repo.empty() || repo.empty() || repo == filter.repo ||
           store.count({.session = gap.session, .repo = filter.repo}) > 0;
  }));
}

// Why the lack of a finding proves nothing.
Strings doubts_about(const Workspace& workspace, std::size_t gaps) {
  Strings doubts;
  if (gaps > 0) {
    doubts.push_back(format("the record has {} in this scope", counted(gaps, "gap")));
  }
  if (workspace.lacks_spooled_events) {
    doubts.emplace_back("events in the spool were left out");
  }
  if (workspace.config.rules_in_doubt) {
    doubts.emplace_back("a mistake in the settings may have cost a rule");
  }
  return doubts;
}

// The exit status for --fail-on.
int status_for(const Strings& conditions, const report::Summary& summary, bool anything_recorded,
               const Strings& doubts) {
  Strings failures;
  for (const auto& condition : conditions) {
    add_unique(failures, failure_for(condition, summary));
  }
  if (!failures.empty()) {
    note(format("Failing: {}.", join(failures, ", and ")));
    return 1;
  }
  if (!anything_recorded) {
    note("Failing: nothing was recorded in this scope, so nothing could be checked.");
    return 1;
  }
  return status_without_findings(doubts);
}

// A muted rule finds nothing, so the check would always pass.
void check_conditions(const Strings& conditions, const Config& config) {
  for (const auto& condition : conditions) {
    if (std::ranges::count(config.muted_rules, condition) != 0) {
      throw Error{"cannot use --fail-on " + condition, "the settings mute that rule",
                  "take it out of muted_rules in " + abbreviate_home(config_path())};
    }
  }
}

std::size_t count_rules_in_force(const Config& config) {
  const auto is_in_force = [&](const auto& rule) {
    return std::ranges::count(config.muted_rules, rule.id) == 0;
  };
  return static_cast<std::size_t>(std::ranges::count_if(rules::built_in(), is_in_force) +
                                  std::ranges::count_if(config.rules, is_in_force));
}

// How a filter reads in the review's title. `{}` stands for its values.
struct FilterPhrase {
  std::string_view option;
  std::string_view phrase;
};

constexpr auto k_filter_phrases = std::to_array<FilterPhrase>({
    {"PATTERN", "that match \"{}\""},
    {"--prompt", "whose prompt matches \"{}\""},
    {"--output", "whose output matches \"{}\""},
    {"--tool", "of the tool {}"},
    {"--agent", "by {}"},
    {"--session", "of session {}"},
    {"--repo", "in the repository at {}"},
    {"--branch", "on the branch {}"},
    {"--host", "on the machine {}"},
    {"--commit", "that led to {}"},
    {"--file", "that changed or name {}"},
    {"--outcome", "with the outcome {}"},
    {"--failed", "that failed"},
    {"--tests", "whose tests {}"},
    {"--running", "that are running"},
    {"--flagged", "that are flagged"},
    {"--rule", "with the finding {}"},
    {"--since", "since {}"},
    {"--until", "until {}"},
});

constexpr std::string_view k_whole_record = "everything recorded";

std::string scope_in_words(const Arguments& arguments, const timeline::Question& question) {
  Strings phrases;
  for (const auto& [option, phrase] : k_filter_phrases) {
    if (!arguments.declares(option) || !arguments.has(option)) {
      continue;
    }
    auto value = join(arguments.all(option), " or ");
    if (listed(option, "--since --until")) {
      value = render::date_and_time(option == "--since" ? question.filter.since : question.filter.until);
    } else if (option == "--repo") {
      value = abbreviate_home(question.filter.repo);
    }
    phrases.push_back(replace_all(phrase, "{}", value));
  }
  if (phrases.empty() && !question.limit) {
    return std::string{k_whole_record};
  }
  const auto calls = question.limit ? "the newest " + counted(*question.limit, "call") : "the calls";
  return std::string{trim(format("{} {}", calls, join(phrases, ", ")))};
}

void check_page(const std::string& path, std::size_t calls, const Workspace& workspace) {
  if (calls > render::k_max_page_calls) {
    throw Error{"cannot write the page",
                format("it would hold {} calls, and the limit is {}", calls, render::k_max_page_calls),
                "narrow it with --since, --session or --limit"};
  }
  const auto start = read_file(path, 16).value_or("");
  const bool holds_records = starts_with_any(start, {"SQLite format 3", "{\"cmdwake\":"});
  const bool is_side_file_of_store = real_path(path).starts_with(workspace.store_file + "-");
  if (holds_records || is_side_file_of_store) {
    throw Error{"cannot write the page to " + path, "that file is a database, a mirror or an export",
                "choose another name; it was not changed"};
  }
}

// For the page's reader, who may have neither the store nor the command line.
std::string why_page_is_empty(const timeline::Question& question, store::Store& store) {
  using Cause = timeline::NoMatch::Cause;
  const auto why = timeline::explain_no_match(question, store);
  switch (why.cause) {
  case Cause::nothing_recorded:
    return format("No call has been recorded in {}.", abbreviate_home(store.path()));
  case Cause::all_pruned:
    return format("The calls from before {} were pruned, and there is none since.",
                  render::date_and_time(why.time));
  case Cause::unknown_session: return "No recorded session has that id.";
  case Cause::unknown_branch: return "No recorded call names that branch.";
  case Cause::unknown_host: return "No call was recorded on that machine.";
  case Cause::since_too_late:
    return format("The newest recorded call is from {}.", render::date_and_time(why.time));
  default: return format("The record holds {}, but none in this scope.", counted(store.count({}), "call"));
  }
}

void write_page(const std::string& path, const std::string& page, const report::Summary& summary) {
  replace_file(path, page);
  note(format("Wrote {}, with {}. It holds commands and their output, so read it before you pass it on.",
              path, counted(summary.calls, "call")));
}

int run_review(const Arguments& arguments) {
  Workspace workspace{arguments};
  const auto conditions = arguments.all("--fail-on");
  check_conditions(conditions, workspace.config);
  auto& out = workspace.out;
  store::Store store{workspace.store_file};
  timeline::Timeline timeline{store, workspace.config, render::progress_line("Reviewing")};
  const auto question = question_of(arguments, timeline);
  const auto selection = timeline.select(question);
  const auto scope = scope_in_words(arguments, question);

  const bool wants_page = arguments.has("--html");
  if (wants_page) {
    check_page(arguments.text("--html"), selection.moments.size(), workspace);
  }
  if (conditions.empty() && !wants_page) { // those two matter even if nobody reads the output
    out.stop_when_reader_goes();
  }
  auto summary = report::summarise(question, selection, timeline);
  summary.muted_rules = workspace.config.muted_rules;
  summary.rules_checked = count_rules_in_force(workspace.config);
  if (scope != k_whole_record) {
    summary.other_calls = std::max(store.count({}), summary.calls) - summary.calls;
  }
  const auto walk_with = [&](timeline::Listener& listener) {
    FindingFilter filter{question, listener};
    timeline::walk(timeline, question, selection, commits::Detail::with_successor, filter);
  };

  const auto chosen = format_of(arguments);
  const bool wants_records = chosen != OutputFormat::table && chosen != OutputFormat::markdown;
  if (wants_records) {
    const rules::Finding any_finding{&rules::built_in().front(), ""};
    write_findings({out, chosen, render::record_of(timeline::Entry{}, any_finding)}, question, selection,
                   timeline);
  } else if (chosen == OutputFormat::markdown) {
    // That no call wrote a file of the commits can be said only if no other filter has left calls out.
    const bool has_other_filters = !options_for_hint(arguments, "--commit --repo --regex --db").empty();
    std::optional<std::vector<git::Change>> changes;
    if (!has_other_filters) {
      changes = timeline.changes_of(question);
    }
    render::MarkdownReview markdown{out, summary, std::move(changes), question.repo_of_commits};
    walk_with(markdown);
    markdown.print(scope);
  } else if (summary.calls > 0 && !wants_page) {
    const render::Review review{summary, scope,
                                [&](std::string_view except) { return options_for_hint(arguments, except); }};
    if (arguments.has("--full")) {
      render::print_full_review(out, review);
    } else {
      render::print_brief(out, review);
    }
  }
  out.flush();
  if (wants_page) {
    render::Page page{[&](const Call& call) { return store.output_of(call); }};
    walk_with(page);
    const auto why_empty = summary.calls == 0 ? why_page_is_empty(question, store) : "";
    write_page(arguments.text("--html"), page.finish(summary, scope, why_empty), summary);
  }

  const bool doubts_were_shown = !wants_records && summary.calls > 0;
  if (!doubts_were_shown && !summary.erasures.empty()) {
    note(render::erasure_warning(summary.erasures));
  }
  if (summary.calls == 0) {
    explain_empty("calls", arguments, question, timeline);
    if (!summary.gaps.empty()) {
      note(format("The record has {}; `cmdwake query` shows where.", counted(summary.gaps.size(), "gap")));
    }
  }
  if (conditions.empty()) {
    return 0;
  }
  const bool anything_recorded = summary.calls > 0 || timeline::was_recorded(question.filter, store);
  const auto doubts = doubts_about(workspace, count_gaps_in_scope(summary, question.filter, store));
  return status_for(conditions, summary, anything_recorded, doubts);
}

} // namespace

Command review_command() {
  auto options = filter_options("Text that a command or a tool's target holds");
  std::string conditions = "low medium high";
  for (const auto& rule : rules::built_in()) {
    conditions += format(" {}", rule.id);
  }
  options.insert(options.end(),
                 {{"--fail-on", "SEVERITY|RULE",
                   "Exit 1 if nothing was recorded, or for a finding this severe or worse, or of this rule; "
                   "3 if the record has a gap or a rule is broken",
                   conditions, true, "", own_rule_ids},
                  {"--full", "", "Print every group and table, and not only the brief"},
                  {"--html", "FILE", "Write the review as one page that needs nothing else"}});
  return {"review",
          "Report what deserves a look: findings, secrets and new packages",
          "It covers every tool in at most 60 lines, and opens with its scope and how complete the record "
          "is. A finding is a "
          "reason to look, not a verdict. JSON and CSV give one record for each finding.",
          std::move(options),
          {"cmdwake review --since 7d", "cmdwake review --commit HEAD --html review.html",
           "cmdwake review --commit HEAD~1..HEAD --format markdown", "cmdwake review --fail-on high"},
          run_review};
}

} // namespace cmdwake::cli
