#include "cmdwake/cli/filters.hpp"

#include "cmdwake/cli/messages.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/time_spec.hpp"

namespace cmdwake::cli {
namespace {

constexpr std::string_view k_filters = "PATTERN --since --until --tool --agent --session --outcome --failed "
                                       "--flagged --rule --repo --commit --file --limit --all";

std::string session_of(const std::string& prefix, store::Store& store) {
  constexpr int k_listed = 5;
  auto ids = store.tables().sessions_starting(prefix, k_listed);
  if (ids.size() <= 1 || ids[0] == prefix) {
    return ids.empty() ? prefix : ids[0];
  }
  std::ranges::transform(ids, ids.begin(),
                         [&](const std::string& id) { return store.tables().unique_prefix(id); });
  throw Error{"cannot use --session " + prefix, "it is ambiguous: several sessions start so",
              format("give more of it, such as {}", join(ids, " or "))};
}

void read_times(const Arguments& arguments, store::CallFilter& filter) {
  filter.since =
      arguments.has("--since") ? parse_time_spec(arguments.text("--since"), now()).first : k_earliest;
  filter.until = arguments.has("--until") ? parse_time_spec(arguments.text("--until"), now()).last : k_latest;
  if (filter.since > filter.until) {
    throw Error{"cannot use these times",
                format("--since ({}) is later than --until ({})", render::date_and_time(filter.since),
                       render::date_and_time(filter.until)),
                "swap them"};
  }
}

} // namespace

std::vector<Option> filter_options(std::string_view pattern_help, std::string_view more_formats) {
  Strings rules;
  std::ranges::transform(review::rules(), std::back_inserter(rules),
                         [](const review::Rule& rule) { return std::string{rule.id}; });
  return {{"PATTERN", "", pattern_help},
          {"--regex", "", "Read PATTERN as an RE2 regular expression"},
          {"--since", "TIME",
           "From this time on: 2h, 3d, \"2 hours ago\", today, yesterday, 14:30, 2026-10-06, \"6 Oct 2026\" "
           "or RFC 3339; local unless it has an offset"},
          {"--until", "TIME", "Up to this time; a day is included whole"},
          {"--tool", "NAME", "Only this tool, or this kind of tool: shell, read, write, web, mcp, other", "",
           true},
          {"--agent", "NAME", "Only this agent", "claude codex"},
          {"--session", "PREFIX", "Only the session whose id starts so"},
          {"--outcome", "NAME", "Only calls that ended so", "ok failed denied interrupted unknown"},
          {"--failed", "", "The same as --outcome failed"},
          {"--flagged", "", "Only calls with a finding of medium or high severity"},
          {"--rule", "ID", "Only calls with this finding", join(rules, " "), true},
          {"--repo", "DIR", "Only this repository; by default all"},
          {"--commit", "REV", "Only the calls that led to this commit, or to those of a range A..B"},
          {"--file", "PATH", "Only calls that name this path or one under it"},
          {"--limit", "N", "Only the newest N", "", false, "-n"},
          {"--format", "NAME", "What to print",
           std::string{trim(format("table json jsonl csv {}", more_formats))}}};
}

render::Format format_of(const Arguments& arguments) {
  return from_name<render::Format>(arguments.text("--format")).value_or(render::Format::table);
}

std::string filters_given(const Arguments& arguments) {
  Strings words;
  for (const auto name : split(k_filters, ' ')) {
    for (const auto& value : arguments.all(name)) {
      words.push_back(name == "PATTERN" ? format("\"{}\"", value)
                      : listed(name, "--failed --flagged --all")
                          ? std::string{name}
                          : format("{} {}", name, shell::quote(value)));
    }
  }
  return join(words, " ");
}

std::string repo_of(const Arguments& arguments, store::Store& store) {
  auto folder = real_path(arguments.has("--repo") ? arguments.text("--repo") : ".");
  if (!store.tables().workplaces(folder).empty()) {
    return folder;
  }
  const auto tree = is_folder(folder) ? git::WorkTree::find(folder) : std::nullopt;
  if (!tree && arguments.has("--repo")) {
    throw Error{"cannot use --repo " + arguments.text("--repo"),
                "it is not in a git work tree, and nothing was recorded in one there",
                "`cmdwake sessions` shows where agents have worked"};
  }
  return tree ? tree->root() : "";
}

Revision resolve_revision(const std::string& text, const std::string& repo, store::Store& store) {
  std::optional<Error> failure;
  try {
    if (timeline::repository_exists(repo)) {
      return {repo, git::Repository{repo}.resolve(text)};
    }
  } catch (const Error& error) {
    failure = error;
  }
  for (const auto& place :
       text.size() >= 7 && is_hex(text) ? store.tables().workplaces({}) : std::vector<Workplace>{}) {
    if (const auto moves = store.tables().moves_to(place, lower(text)); !moves.empty()) {
      return {place.repo, {moves.front().to}};
    }
  }
  throw failure.value_or(Error{format("cannot find the commit \"{}\"", text),
                               repo.empty() ? "this folder is not in a git work tree"
                                            : "its repository is gone, and no hook saw it",
                               "run this in the repository, or name it with --repo"});
}

timeline::Question question_of(const Arguments& arguments, store::Store& store,
                               timeline::Timeline& timeline) {
  timeline::Question question{.flagged = arguments.has("--flagged"),
                              .rules = arguments.all("--rule"),
                              .limit = arguments.number("--limit")};
  auto& filter = question.filter;
  read_times(arguments, filter);
  for (const auto& tools : arguments.all("--tool")) {
    std::ranges::transform(split(tools, ','), std::back_inserter(filter.tools), lower);
  }
  filter.agent = arguments.text("--agent");
  filter.session = arguments.has("--session") ? session_of(arguments.text("--session"), store) : "";
  filter.repo = arguments.has("--repo") ? repo_of(arguments, store) : "";
  filter.outcome = from_name<Outcome>(arguments.text("--outcome"));
  if (arguments.has("--failed") &&
      std::exchange(filter.outcome, Outcome::failed).value_or(Outcome::failed) != Outcome::failed) {
    throw Error{"cannot use --failed", "--outcome asks for another outcome", "give one of the two"};
  }
  if (!arguments.text("PATTERN").empty()) {
    filter.pattern.emplace(arguments.text("PATTERN"),
                           arguments.has("--regex") ? Pattern::Syntax::regex : Pattern::Syntax::literal,
                           Pattern::Case::blind_unless_capital);
  }
  if (const auto file = arguments.text("--file"); !file.empty()) {
    const auto path = file.starts_with("~/") ? home_folder() + file.substr(1) : file;
    question.paths = {resolve_path(current_folder(), path)};
    add_unique(question.paths, real_path(path));
    add_unique(
        question.paths,
        resolve_path(filter.repo, path)); // also as the call itself spelled it, if its folder is not known
  }
  if (arguments.has("--commit")) {
    const auto revision = resolve_revision(arguments.text("--commit"), repo_of(arguments, store), store);
    const auto untraced = timeline.restrict_to_commits(question, revision.repo, revision.hashes);
    if (!untraced.empty()) {
      note(format("{} cannot be traced to a commit made in this work tree: a pull, a squash or a reworded "
                  "rebase may have brought {}.",
                  untraced.size() == 1 ? render::short_hash(untraced[0]) : counted(untraced.size(), "commit"),
                  untraced.size() == 1 ? "it" : "them"));
    }
  }
  return question;
}

void explain_empty(std::string_view what, const Arguments& arguments, const timeline::Question& question,
                   store::Store& store) {
  const auto newest = store.select({}, 1);
  if (const auto pruned = store.tables().pruned_before(); pruned && newest.empty()) {
    note(format("No call is left: those from before {} were pruned.", render::date_and_time(*pruned)));
    return;
  }
  if (!store.exists() && arguments.has("--db")) {
    note(format("There is no store at {}. Check --db, or make one there with `cmdwake import`.",
                abbreviate_home(store.path())));
    return;
  }
  if (newest.empty()) {
    note(format("No call has been recorded in {}. Run `cmdwake install` to record from now on, and `cmdwake "
                "import` for what the agents' own logs hold.",
                abbreviate_home(store.path())));
    return;
  }
  const auto given = filters_given(arguments);
  auto wider = question.filter;
  wider.shell_only = false;
  std::string hint = "Try fewer filters.";
  if (question.filter.shell_only && !question.needs_judging() && !store.select(wider, 1).empty()) {
    hint = "Calls of other tools do: add --all.";
  } else if (!wider.session.empty() && !store.tables().session(wider.session)) {
    hint = "No session's id starts so; `cmdwake sessions` lists them.";
  } else if (!question.commits && wider.since > newest[0].time) {
    hint =
        format("The newest call is from {}; try an earlier --since.", render::date_and_time(newest[0].time));
  } else if (wider.pattern && !arguments.has("--regex") &&
             arguments.text("PATTERN").find_first_of("*|^$\\[") != npos) {
    hint = "PATTERN is literal text; add --regex for a regular expression.";
  } else if (!wider.tools.empty()) {
    hint =
        "--tool takes a tool's name, such as Bash or Edit, or a kind: shell, read, write, web, mcp, other.";
  }
  note(given.empty() && !question.filter.shell_only
           ? format("No {} among the recorded calls.", what)
           : format("No {} match{}{}. {}", what, given.empty() ? "" : " ", given, hint));
}

} // namespace cmdwake::cli
