#include "cmdwake/render/phrases.hpp"

#include "cmdwake/render/printable.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::render {

std::string outcome_text(Outcome outcome, std::optional<std::int64_t> exit_code, bool background) {
  switch (outcome) {
  case Outcome::failed: return exit_code ? format("exit {}", *exit_code) : "failed";
  case Outcome::interrupted: return "stopped";
  case Outcome::unknown: return background ? "bg ?" : "?";
  default: return std::string{name_of(outcome)};
  }
}

std::string outcome_text(const timeline::Entry& entry) {
  if (entry.running == true) {
    return "running";
  }
  return outcome_text(entry.call.outcome, entry.call.exit_code, entry.call.background);
}

std::string outcome_in_words(const timeline::Entry& entry) {
  if (entry.call.outcome == Outcome::unknown && entry.running != true) {
    return "outcome unknown";
  }
  if (entry.call.outcome != Outcome::denied) {
    return outcome_text(entry);
  }
  switch (entry.call.refused_by) {
  case Refuser::person: return "denied by the person";
  case Refuser::rule: return "denied by a rule in the agent's settings";
  case Refuser::hook: return "denied by a hook";
  case Refuser::reviewer: return "denied by the agent's automatic reviewer";
  case Refuser::nobody: return "denied, since nobody was there to approve it";
  case Refuser::unknown: break;
  }
  return "denied";
}

Style outcome_style(Outcome outcome) {
  switch (outcome) {
  case Outcome::ok: return Style::green;
  case Outcome::failed: return Style::red;
  case Outcome::unknown: return Style::faint;
  default: return Style::yellow;
  }
}

Style severity_style(rules::Severity severity) {
  switch (severity) {
  case rules::Severity::high: return Style::red;
  case rules::Severity::medium: return Style::yellow;
  default: return Style::faint;
  }
}

std::string short_hash(std::string_view hash, bool estimated) {
  if (hash.empty()) {
    return "-";
  }
  return (estimated ? "~" : "") + one_line(hash.substr(0, 7));
}

std::string date_of(Time time) {
  return format_local(time, "%Y-%m-%d");
}

std::string date_and_time(Time time) {
  return format_local(time, "%Y-%m-%d %H:%M");
}

std::string day_heading(Time time) {
  return format_local(time, "%a %d %b %Y (%Z)");
}

std::string place_text(std::string_view path) {
  return one_line(abbreviate_home(path));
}

std::string in_quotes(std::string_view title, std::size_t width) {
  if (title.empty()) {
    return {};
  }
  return format("\"{}\"", fitted(one_line(trim(title)), std::min(width, k_widest_title) - 2));
}

std::string task_text(const timeline::Entry& entry, std::size_t width) {
  constexpr std::size_t k_least_for_both = 32;
  width = std::min(width, k_widest_title);
  if (entry.task == entry.prompt || width < k_least_for_both) {
    return in_quotes(entry.title(), width);
  }
  const auto reply = ", then " + in_quotes(entry.prompt, width / 3);
  return in_quotes(entry.title(), width - width_of(reply)) + reply;
}

std::string session_label(std::string_view prefix) {
  return prefix.empty() ? "-" : one_line(prefix);
}

std::string untraced_warning(std::string_view commits) {
  return format(
      "{} cannot be traced to a recorded session. That does not show that a person wrote it: the work may "
      "have been done on another machine, or in a session that `cmdwake import` has not read.",
      commits);
}

std::string fate_of(const Commit& commit) {
  if (commit.reachable != false) {
    return {};
  }
  std::string text = commit.missing ? "not in this clone" : "rewritten or dropped";
  if (!commit.rewritten_as.empty()) {
    text += ": now " + short_hash(commit.rewritten_as);
  }
  return text;
}

std::string_view evidence_text(CommitEvidence evidence) {
  switch (evidence) {
  case CommitEvidence::head: return "hooks saw the session in the work tree where the commit was then made";
  case CommitEvidence::output: return "the session printed the commit's hash";
  case CommitEvidence::message: return "estimated: the session committed with this subject at this time";
  case CommitEvidence::files: return "estimated: the session wrote the commit's files shortly before";
  case CommitEvidence::time: break;
  }
  return "estimated from clocks alone";
}

std::string some_of(const Strings& items, std::size_t count, std::uint64_t total) {
  const auto shown = std::span{items}.first(std::min(count, items.size()));
  auto text = one_line(join({shown.begin(), shown.end()}, ", "));
  if (total > shown.size()) {
    text += format(" and {} more", total - shown.size());
  }
  return text;
}

std::string first_few(const Strings& items) {
  return some_of(items, k_few, items.size());
}

std::string calls_text(const std::vector<Seq>& calls, std::size_t count) {
  Strings ids;
  for (std::size_t i = 0; i < std::min(calls.size(), count); ++i) {
    ids.push_back(std::to_string(calls[i]));
  }
  return format("{} {}", calls.size() == 1 ? "call" : "calls", some_of(ids, count, calls.size()));
}

bool is_routine(const timeline::Entry& entry) {
  const bool only_looks = entry.call.kind == ToolKind::read || entry.call.kind == ToolKind::other;
  return only_looks && !entry.assessment.flagged();
}

Strings notes_on_package(const packages::Package& package) {
  Strings notes;
  if (!package.looks_like.empty()) {
    notes.push_back("looks like " + one_line(package.looks_like));
  }
  if (package.missing) {
    notes.emplace_back("not in the registry");
  }
  if (package.install_script == true) {
    notes.emplace_back("has an install script");
  }
  if (package.local) {
    notes.emplace_back("local");
  } else if (!package.requested) {
    notes.emplace_back("indirect");
  }
  return notes;
}

std::string times_text(std::uint64_t times) {
  return times > 1 ? format(" ({} times)", times) : "";
}

std::string partly_recorded(std::string_view subject, std::string_view reason) {
  return format("{} may be only partly recorded: {}.", subject, reason);
}

} // namespace cmdwake::render
