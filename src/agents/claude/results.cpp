#include "results.hpp"

#include "../common/writings.hpp"
#include "tools.hpp"

#include <array>

namespace cmdwake::agents::claude {
namespace {

constexpr std::string_view k_notification = "<task-notification>";

struct Refusal {
  std::string_view start; // of the message
  std::string_view part;  // that it also holds
  Refuser by;
};

// The first row that fits counts. A call that was invalid was refused by no one in particular.
constexpr auto k_refusals = std::to_array<Refusal>({
    {"Permission to use ", "don't ask mode", Refuser::nobody},
    {"Permission to use ", "prompts unavailable", Refuser::nobody},
    {"Permission to use ", "", Refuser::rule},
    {"Permission for this action ", "", Refuser::reviewer},
    {"Permission for this ", "", Refuser::unknown},
    {"The user doesn't want to ", "", Refuser::person},
    {"This command requires approval", "", Refuser::nobody},
    {"This Bash command contains multiple operations", "", Refuser::nobody},
    {"Claude requested permissions to", "", Refuser::nobody},
    {"", " needs approval. The path is ", Refuser::nobody},
    {"", "' was blocked. For security, Claude Code", Refuser::rule},
    {"PreToolUse:", "", Refuser::hook},
    {"Hook PreToolUse:", "", Refuser::hook},
    {"Bash operation blocked by hook", "", Refuser::hook},
    {"<tool_use_error>Blocked:", "", Refuser::rule},
    {"<tool_use_error>InputValidationError", "", Refuser::unknown},
    {"<tool_use_error>Error: No such tool", "", Refuser::unknown},
    {"InputValidationError", "", Refuser::unknown},
});

// Old clients put a failed command's bare output in the same place, so only the first line counts.
const Refusal* refusal_in(std::string_view text) {
  const auto line = before(text, "\n");
  for (const auto& refusal : k_refusals) {
    if (line.starts_with(refusal.start) && contains(line, refusal.part)) {
      return &refusal;
    }
  }
  return nullptr;
}

// `files` has the hunks of the first few, and `changedFiles` the paths of many more.
void read_changed_files(Event& end, Json diff) {
  auto created = diff["createdFiles"].texts();
  auto deleted = diff["deletedFiles"].texts();
  auto paths = diff["changedFiles"].texts();
  for (const auto file : diff["files"].items()) {
    const auto path = file["filePath"].text();
    add_unique(paths, path);
    if (file["created"].is_true()) {
      add_unique(created, path);
    }
    if (file["deleted"].is_true()) {
      add_unique(deleted, path);
    }
    for (const auto hunk : file["hunks"].items()) {
      const auto lines = hunk["lines"].texts();
      add_writings_of_diff(end, path, {lines.begin(), lines.end()});
    }
    if (paths.size() > FileChanges::k_max_listed) {
      break;
    }
  }
  const auto stated =
      static_cast<std::int64_t>(diff["files"].size()) + diff["moreFiles"].amount().value_or(0);
  end.changes = {.count = std::max<std::int64_t>(stated, std::ssize(paths)),
                 .evidence = ChangeEvidence::client};
  paths.resize(std::min(paths.size(), FileChanges::k_max_listed));
  for (const auto& path : paths) {
    auto kind = ChangeKind::changed;
    if (std::ranges::count(created, path) != 0) {
      kind = ChangeKind::added;
    } else if (std::ranges::count(deleted, path) != 0) {
      kind = ChangeKind::deleted;
    }
    end.changes.add({path, kind});
  }
}

} // namespace

void read_success(Event& event, Json response) {
  event.outcome = Outcome::ok;
  if (event.tool_kind != ToolKind::shell) {
    return;
  }
  if (response.is_object()) {
    const auto errors = response["stderr"].text();
    event.output = response.any({"stdout", "output"}).text();
    event.output.append(errors.empty() || event.output.empty() ? "" : "\n").append(errors);
  } else if (response) {
    event.output = text_of(response);
  }
  if (const auto diff = response["bashEditDiff"]; diff["files"].size() + diff["changedFiles"].size() > 0) {
    read_changed_files(event, diff);
  }
  if (const auto stated = response.any({"exit_code", "exitCode", "returnCode"}).integer()) {
    set_exit_code(event, stated);
  } else if (response["interrupted"].is_true()) {
    event.outcome = Outcome::interrupted;
  } else if (event.background || response.any({"backgroundTaskId", "taskId"})) {
    event.background = true;
    event.outcome = Outcome::unknown;
    event.duration_ms.reset();
  } else if (listed(response["exitMeaning"].text(), "no_match files_differ condition_false")) {
    event.exit_code = 1; // what grep, diff and test mean by it
  } else if (response.any({"stdout", "output"}) &&
             !response.any({"returnCodeInterpretation", "exitMeaning"})) {
    event.exit_code = 0;
  }
}

void read_error(Event& event, std::string_view text) {
  constexpr std::string_view k_exit = "Exit code ";
  const auto whole = text;
  text = text.starts_with("Error: ") ? after(text, " ") : text;
  event.outcome = Outcome::failed;
  event.background = false;
  event.exit_code =
      text.starts_with(k_exit) ? whole_integer(trim(before(text.substr(k_exit.size()), "\n"))) : std::nullopt;
  if (starts_with_any(text, {"[Request interrupted by user", "Interrupted by user",
                             "<tool_use_error>Sibling tool call errored", "<tool_use_error>Cancelled: "})) {
    event.outcome = Outcome::interrupted;
  } else if (const auto* refusal = refusal_in(text)) {
    if (contains(text, "this call was stopped while running")) {
      event.outcome = Outcome::interrupted;
    } else {
      event.outcome = Outcome::denied;
      event.refused_by = refusal->by;
    }
  }
  if (event.tool_kind == ToolKind::shell) { // the error of a file tool may quote the file
    event.output = event.exit_code ? after(text, "\n") : whole;
  }
}

void read_permission(Event& end, Json record) {
  const auto notes = record["tool_result_meta"]; // a stream's form of the same fields
  const auto note = notes.size() == 1 ? notes.at(0) : Json{};
  const auto decision =
      record["permissionDecision"] ? record["permissionDecision"] : note["permission_decision"];
  const auto decider = decision["source"].text();
  const auto denial = record["toolDenialKind"] ? record["toolDenialKind"] : note["non_execution_kind"];
  if (!decider.empty()) {
    end.asked = decider.starts_with("user");
  }
  if (denial && end.outcome == Outcome::failed && !end.exit_code) {
    end.outcome = Outcome::denied;
  }
  if (end.outcome != Outcome::denied) {
    return;
  }
  if (record["toolDenialByPerson"].is_true() || decider.starts_with("user")) {
    end.refused_by = Refuser::person;
  } else if (decider == "hook") {
    end.refused_by = Refuser::hook;
  } else if (denial.text().starts_with("automode")) {
    end.refused_by = Refuser::reviewer;
  } else if (denial.text() == "permission-rule" && end.refused_by == Refuser::unknown) {
    end.refused_by = Refuser::rule;
  }
}

void read_task_end(Event& event, std::string_view status, std::string_view summary) {
  // The summary quotes the command, so only what follows the quote counts.
  const auto verdict = summary.substr(summary.rfind('"') + 1);
  set_exit_code(event, leading_integer(after(verdict, "exit code ")));
  if (!event.exit_code) {
    event.outcome = status == "completed"              ? Outcome::ok
                    : status == "failed"               ? Outcome::failed
                    : listed(status, "killed stopped") ? Outcome::interrupted
                                                       : Outcome::unknown;
  }
}

bool is_notification(std::string_view text) {
  return trim(text).starts_with(k_notification);
}

std::vector<Event> read_notification(const Event& blank, std::string_view text) {
  std::vector<Event> ends;
  while (is_notification(text)) {
    // A monitor's events and an agent's answer follow the summary, and may say anything.
    const auto notice = before(before(text, "</task-notification>"), "</summary>");
    const auto header = before(notice, "<summary>");
    auto event = blank;
    event.kind = EventKind::call_ended;
    event.turn.clear();
    event.cwd.clear();
    event.call = between(header, "<tool-use-id>", "</tool-use-id>");
    read_task_end(event, between(header, "<status>", "</status>"), after(notice, "<summary>"));
    if (!event.call.empty() && event.outcome != Outcome::unknown) {
      ends.push_back(std::move(event));
    }
    text = after(text, "</task-notification>");
  }
  return ends;
}

} // namespace cmdwake::agents::claude
