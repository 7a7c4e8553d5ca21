// What the reading commands say when they have nothing to show.
#include "cmdwake/timeline/no_match.hpp"

#include "cmdwake/cli/filters.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::cli {
namespace {

// Empty if no one filter is to blame.
std::string blame_for(const timeline::NoMatch& why) {
  using Cause = timeline::NoMatch::Cause;
  const auto names = why.names.empty() ? "none" : render::first_few(why.names);
  switch (why.cause) {
  case Cause::unknown_session: return "No session's id starts with that; `cmdwake sessions` lists them.";
  case Cause::unknown_branch: return format("The recorded branches are: {}.", names);
  case Cause::unknown_host: return format("The recorded hosts are: {}.", names);
  case Cause::since_too_late:
    return format("The newest call is from {}; try an earlier --since.", render::date_and_time(why.time));
  default: return {};
  }
}

std::string what_was_searched(const timeline::Question& question, const timeline::Elsewhere& elsewhere) {
  Strings parts;
  if (question.filter.pattern) {
    parts.emplace_back(question.filter.shell_only ? "text" : "commands, paths, addresses and MCP arguments");
  }
  if (question.filter.output) {
    parts.emplace_back("kept output");
  }
  if (question.prompt) {
    parts.emplace_back("prompts");
  }
  if (parts.empty() || elsewhere.searched == 0) {
    return {};
  }
  auto text = format("Searched the {} of {}.", join(parts, " and the "),
                     counted(elsewhere.searched, question.filter.shell_only ? "command" : "call"));
  if (question.filter.output) {
    text += " Of a long output only the start and the end are kept.";
  }
  return text;
}

Strings places_that_hold_it(const timeline::Question& question, const timeline::Elsewhere& elsewhere) {
  const auto hold = [&](std::uint64_t count, std::string_view noun) {
    return format("{}{} {} it", elsewhere.only_newest ? "At least " : "", counted(count, noun),
                  count == 1 ? "holds" : "hold");
  };
  const std::string_view verb = question.filter.pattern ? "add" : "use";
  Strings hints;
  if (elsewhere.other_tools > 0) {
    hints.push_back(format("{} of other tools {}: add --all.", counted(elsewhere.other_tools, "call"),
                           elsewhere.other_tools == 1 ? "matches" : "match"));
  }
  if (elsewhere.unwatched > 0) {
    hints.push_back(
        format("{} not watched, and may have changed it without naming it.",
               counted(elsewhere.unwatched, "call") + (elsewhere.unwatched == 1 ? " was" : " were")));
  }
  if (elsewhere.commands > 0) {
    hints.push_back(hold(elsewhere.commands, "command") + ": give the text by itself.");
  }
  if (elsewhere.outputs > 0) {
    hints.push_back(format("{}: {} --output.", hold(elsewhere.outputs, "output"), verb));
  }
  if (elsewhere.prompts > 0) {
    hints.push_back(
        format("The prompt behind {} holds it: {} --prompt.", counted(elsewhere.prompts, "call"), verb));
  }
  return hints;
}

std::string last_resort(const Arguments& arguments, const timeline::Question& question,
                        const timeline::Elsewhere& elsewhere) {
  const auto texts = arguments.text("PATTERN") + arguments.text("--output") + arguments.text("--prompt");
  const bool looks_like_regex = texts.find_first_of("*|^$\\[") != npos;
  if (looks_like_regex && elsewhere.searched > 0 && !arguments.has("--regex")) {
    return "PATTERN is literal text; add --regex for a regular expression.";
  }
  if (!question.filter.tools.empty()) {
    return "--tool takes a tool's name, such as Bash or Edit, or a kind: shell, read, write, web, mcp, "
           "other.";
  }
  if (elsewhere.only_newest && question.filter.pattern) {
    return "--output searches what they printed, and --prompt what was asked.";
  }
  return elsewhere.searched > 0 ? "" : "Try fewer filters.";
}

std::string hints_for(const timeline::NoMatch& why, const Arguments& arguments,
                      const timeline::Question& question, timeline::Timeline& timeline) {
  if (auto blame = blame_for(why); !blame.empty()) {
    return blame;
  }
  const auto elsewhere = timeline::look_elsewhere(question, timeline);
  auto hints = places_that_hold_it(question, elsewhere);
  if (hints.empty()) {
    add_unique(hints, last_resort(arguments, question, elsewhere));
  }
  Strings sentences;
  add_unique(sentences, what_was_searched(question, elsewhere));
  append(sentences, hints);
  return join(sentences, " ");
}

} // namespace

bool note_missing_store(const Arguments& arguments, const store::Store& store) {
  const bool is_missing = !store.exists() && arguments.has("--db");
  if (is_missing) {
    note(format("There is no store at {}. Check --db, or make one there with `cmdwake import`.",
                abbreviate_home(store.path())));
  }
  return is_missing;
}

void explain_empty(std::string_view what, const Arguments& arguments, const timeline::Question& question,
                   timeline::Timeline& timeline) {
  auto& store = timeline.store();
  if (note_missing_store(arguments, store)) {
    return;
  }
  using Cause = timeline::NoMatch::Cause;
  const auto why = timeline::explain_no_match(question, store);
  const auto given = filters_given(arguments);
  if (why.cause == Cause::all_pruned) {
    note(format("No call is left: those from before {} were pruned.", render::date_and_time(why.time)));
  } else if (why.cause == Cause::nothing_recorded) {
    note(format("No call has been recorded in {}. Run `cmdwake install` to record from now on, and `cmdwake "
                "import` for what the agents' own logs hold.",
                abbreviate_home(store.path())));
  } else if (!given.empty()) {
    note(format("No {} match {}. {}", what, given, hints_for(why, arguments, question, timeline)));
  } else if (question.filter.shell_only) {
    note(format("No {} match. {}", what, hints_for(why, arguments, question, timeline)));
  } else {
    note(format("No {} among the recorded calls.", what));
  }
}

} // namespace cmdwake::cli
