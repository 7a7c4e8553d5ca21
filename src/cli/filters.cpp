#include "cmdwake/cli/filters.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/timeline/resolve.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/time_spec.hpp"

namespace cmdwake::cli {
namespace {

constexpr std::string_view k_filters = "PATTERN --prompt --output --since --until --tool --agent --session "
                                       "--outcome --failed --tests --running --flagged "
                                       "--rule --repo --branch --host --commit --file --limit";

bool is_flag(std::string_view name) {
  return listed(name, "--failed --running --flagged --all --regex");
}

// An option as a shell would need it.
std::string as_typed(std::string_view name, const std::string& value) {
  if (name == "PATTERN") {
    return format("\"{}\"", value);
  }
  if (is_flag(name) || value.empty()) {
    return std::string{name};
  }
  return format("{} {}", name, shell::quote(value));
}

std::optional<Pattern> pattern_of(const std::string& text, const Arguments& arguments) {
  if (text.empty()) {
    return std::nullopt;
  }
  const auto syntax = arguments.has("--regex") ? Pattern::Syntax::regex : Pattern::Syntax::literal;
  return Pattern{text, syntax, Pattern::Case::blind_unless_capital};
}

// Given without a text of its own, --output or --prompt moves the search for PATTERN there.
void read_texts(const Arguments& arguments, timeline::Question& question) {
  const auto bare_words = arguments.text("PATTERN");
  bool bare_words_are_taken = false;
  const auto pattern_for = [&](std::string_view option) {
    auto text = arguments.text(option);
    if (arguments.has(option) && text.empty()) {
      if (bare_words.empty() || bare_words_are_taken) {
        throw Error{format("cannot use {}", option), "it has no text to look for",
                    format("give one, as in {} 'No module named'", option)};
      }
      text = bare_words;
      bare_words_are_taken = true;
    }
    return pattern_of(text, arguments);
  };
  question.filter.output = pattern_for("--output");
  question.prompt = pattern_for("--prompt");
  if (!bare_words_are_taken) {
    question.filter.pattern = pattern_of(bare_words, arguments);
  }
}

void read_times(const Arguments& arguments, store::CallFilter& filter) {
  if (arguments.has("--since")) {
    filter.since = parse_time_spec(arguments.text("--since"), now()).first;
  }
  if (arguments.has("--until")) {
    filter.until = parse_time_spec(arguments.text("--until"), now()).last;
  }
  if (filter.since > filter.until) {
    throw Error{"cannot use these times",
                format("--since ({}) is later than --until ({})", render::date_and_time(filter.since),
                       render::date_and_time(filter.until)),
                "swap them"};
  }
}

std::optional<Outcome> outcome_of(const Arguments& arguments) {
  const auto outcome = from_name<Outcome>(arguments.text("--outcome"));
  if (!arguments.has("--failed")) {
    return outcome;
  }
  if (outcome && *outcome != Outcome::failed) {
    throw Error{"cannot use --failed", "--outcome asks for another outcome", "give one of the two"};
  }
  return Outcome::failed;
}

store::CallFilter filter_of(const Arguments& arguments, store::Store& store) {
  auto filter = scope_of(arguments, store);
  for (const auto& tools : arguments.all("--tool")) {
    for (const auto tool : split(tools, ',')) {
      filter.tools.push_back(lower(tool));
    }
  }
  filter.agent = arguments.text("--agent");
  filter.branch = arguments.text("--branch");
  filter.host = arguments.text("--host");
  filter.outcome = outcome_of(arguments);
  filter.tests = from_name<TestResult>(arguments.text("--tests")).value_or(TestResult::none);
  return filter;
}

void note_untraced(const Strings& hashes) {
  if (hashes.empty()) {
    return;
  }
  note(render::untraced_warning(hashes.size() == 1 ? render::short_hash(hashes[0])
                                                   : counted(hashes.size(), "commit")));
}

} // namespace

std::vector<Option> scope_options() {
  static const auto k_since_help =
      format("From this time on: {}; local unless it has an offset", k_time_spellings);
  return {{"--since", "TIME", k_since_help},
          {"--until", "TIME", "Up to this time; a day is included whole"},
          {"--session", "PREFIX", "Only the session whose id starts with this"},
          {"--repo", "DIR", "Only this repository; by default all"}};
}

store::CallFilter scope_of(const Arguments& arguments, store::Store& store) {
  store::CallFilter filter;
  read_times(arguments, filter);
  if (arguments.has("--session")) {
    filter.session = timeline::resolve_session(arguments.text("--session"), store);
  }
  if (arguments.has("--repo")) {
    filter.repo = repo_of(arguments, store);
  }
  return filter;
}

Option no_pager_option() {
  return {"--no-pager", "", "Print straight to the terminal"};
}

std::vector<Option> filter_options(std::string_view pattern_help, std::string_view more_formats) {
  Strings rules;
  for (const auto& rule : rules::built_in()) {
    rules.emplace_back(rule.id);
  }
  std::vector<Option> options{
      {"PATTERN", "", pattern_help, "", true},
      {"--output", "[TEXT]", "Only commands whose kept output holds this text, or else PATTERN"},
      {"--prompt", "[TEXT]", "Only calls whose prompt or task holds this text, or else PATTERN"},
      {"--regex", "", "Read PATTERN and those texts as RE2 regular expressions"}};
  append(options, scope_options());
  options.insert(
      options.end(),
      {{"--branch", "NAME", "Only calls that ran on this branch"},
       {"--host", "NAME", "Only calls that ran on this machine"},
       {"--agent", "NAME", "Only this agent", join(agents::recorded_ids(), " ")},
       {"--tool", "NAME", "Only this tool, or this kind of tool: shell, read, write, web, mcp, other", "",
        true},
       {"--outcome", "NAME", "Only calls with this outcome", "ok failed denied interrupted unknown"},
       {"--failed", "", "The same as --outcome failed"},
       {"--tests", "NAME", "Only test runs that ended so, whatever the exit code", "passed failed"},
       {"--running", "", "Only calls that are running now"},
       {"--flagged", "", "Only calls with a finding of medium or high severity"},
       {"--rule", "ID", "Only calls with this finding", join(rules, " "), true, "", own_rule_ids},
       {"--commit", "REV", "Only the calls that led to this commit, or to those of a range A..B"},
       {"--file", "PATH", "Only calls that changed or name this path or one under it; may be a glob"},
       {"--limit", "N", "Only the newest N", "", false, "-n"},
       {"--format", "NAME", "What to print",
        std::string{trim(format("table json jsonl csv markdown {}", more_formats))}},
       no_pager_option()});
  return options;
}

render::OutputFormat format_of(const Arguments& arguments) {
  return from_name<render::OutputFormat>(arguments.text("--format")).value_or(render::OutputFormat::table);
}

std::string filters_given(const Arguments& arguments) {
  auto names = split(k_filters, ' ');
  if (arguments.declares("--all")) { // only `query` has it
    names.emplace_back("--all");
  }
  Strings words;
  for (const auto name : names) {
    for (const auto& value : arguments.all(name)) {
      words.push_back(as_typed(name, value));
    }
  }
  return join(words, " ");
}

std::string store_option_of(const Arguments& arguments) {
  return arguments.has("--db") ? " --db " + shell::quote(arguments.text("--db")) : "";
}

std::string options_for_hint(const Arguments& arguments, std::string_view except) {
  Strings words;
  auto names = split(k_filters, ' ');
  names.insert(names.end(), {"--regex", "--db"});
  for (const auto name : names) {
    if (listed(name, except)) {
      continue;
    }
    for (const auto& value : arguments.all(name)) {
      words.push_back(name == "PATTERN" ? shell::quote(value) : as_typed(name, value));
    }
  }
  return join(words, " ");
}

std::string repo_of(const Arguments& arguments, store::Store& store) {
  if (!arguments.has("--repo")) {
    return timeline::resolve_repo(".", store);
  }
  auto repo = timeline::resolve_repo(arguments.text("--repo"), store);
  if (repo.empty()) {
    throw Error{"cannot use --repo " + arguments.text("--repo"),
                "it is not in a git work tree, and nothing was recorded in one there",
                "`cmdwake sessions` shows where agents have worked"};
  }
  return repo;
}

timeline::Question question_of(const Arguments& arguments, timeline::Timeline& timeline) {
  auto& store = timeline.store();
  timeline::Question question{.running = arguments.has("--running"),
                              .flagged = arguments.has("--flagged"),
                              .rules = arguments.all("--rule"),
                              .limit = arguments.number("--limit")};
  question.filter = filter_of(arguments, store);
  read_texts(arguments, question);
  if (arguments.has("--file")) {
    question.file.emplace(arguments.text("--file"), question.filter.repo);
  }
  if (arguments.has("--commit")) {
    const auto revision =
        timeline::resolve_revision(arguments.text("--commit"), repo_of(arguments, store), store);
    timeline.restrict_to_commits(question, revision.repo, revision.hashes);
    note_untraced(question.commits->untraced);
  }
  return question;
}

void note_git_failures(timeline::Timeline& timeline) {
  for (const auto& [repo, failure] : timeline.analysis().git_failures()) {
    note(format("Commits in {} may be missing or out of date here, since git fails: {}",
                abbreviate_home(repo), failure));
  }
}

} // namespace cmdwake::cli
