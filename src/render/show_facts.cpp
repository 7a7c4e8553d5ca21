#include "cmdwake/render/show_facts.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/render/fields.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/printable.hpp"
#include "cmdwake/timeline/liveness.hpp"
#include "cmdwake/util/colours.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::render {

namespace {

std::string ending_of(const timeline::Entry& entry) {
  const auto& call = entry.call;
  Strings parts{entry.running == true ? "running" : std::string{name_of(call.outcome)}};
  if (call.outcome == Outcome::denied) {
    parts = {outcome_in_words(entry)};
  }
  if (call.exit_code) {
    parts.push_back(format("exit code {}", *call.exit_code));
  }
  if (call.duration_ms) {
    parts.push_back(format("{:.2f} s", static_cast<double>(*call.duration_ms) / 1000));
  }
  if (call.tests != TestResult::none) {
    parts.push_back(format("tests {}", name_of(call.tests)));
  }
  if (call.background) {
    parts.emplace_back("in the background");
  }
  return join(parts, ", ");
}

std::string session_of(const Call& call) {
  auto text = format("{} {}", call.agent, call.session);
  if (!call.subagent.empty()) {
    text += ", sub-agent " + call.subagent;
  }
  return one_line(text);
}

std::string state_of(const Session& session) {
  if (const auto ended = session.ended()) {
    return "ended " + full_time(*ended);
  }
  if (timeline::is_live(session, now())) {
    return "running";
  }
  return "last heard from " + full_time(session.last);
}

std::string repository_of(const Call& call) {
  auto text = place_text(call.repo);
  if (!call.branch.empty()) {
    text += ", branch " + one_line(call.branch);
  }
  return text;
}

std::string permissions_of(const Call& call) {
  Strings parts;
  add_unique(parts, one_line(call.permission_mode));
  if (call.asked == true) {
    parts.emplace_back("the person was asked");
  }
  return join(parts, "; ");
}

std::string sandbox_of(const timeline::Entry& entry) {
  auto text = entry.call.sandbox;
  if (!entry.network.empty()) {
    text += ", network " + entry.network;
  }
  return one_line(text);
}

std::string with_fate(std::string text, const Commit& commit) {
  if (const auto fate = fate_of(commit); !fate.empty()) {
    text += format(" ({})", fate);
  }
  return text;
}

void add_session_facts(const CallDetails& details, std::vector<Fact>& facts) {
  facts.push_back({"Session", session_of(details.entry.call)});
  if (details.session) {
    facts.push_back({"", state_of(*details.session), Style::faint});
    facts.push_back({"Resume with", one_line(agents::resume_command(*details.session)), Style::plain, true});
  }
  facts.push_back({"Saved log", place_text(details.saved_log), Style::plain, true});
}

void add_commit_facts(const CallDetails& details, std::vector<Fact>& facts) {
  const auto& entry = details.entry;
  if (entry.call.repo.empty()) {
    return;
  }
  facts.push_back({"Repository", repository_of(entry.call)});
  if (!details.commit) {
    facts.push_back({"Commit", "none yet, or none that can be tied to this session"});
    return;
  }
  const auto& commit = *details.commit;
  const auto title = format("{}  {}", short_hash(commit.hash), one_line(commit.subject));
  facts.push_back({"Commit", with_fate(title, commit), Style::yellow});
  facts.push_back(
      {"", std::string{evidence_text(entry.commit_evidence.value_or(CommitEvidence::time))}, Style::faint});
}

void add_changes(const CallDetails& details, std::vector<Fact>& facts) {
  const auto& changes = details.entry.call.changes;
  std::string_view label = "Files";
  const auto say = [&](std::string text, Style style, bool is_code = false) {
    facts.push_back({std::exchange(label, {}), std::move(text), style, is_code});
  };
  if (changes.count) {
    const auto count = static_cast<std::uint64_t>(*changes.count);
    say(format("{} changed during this call, {}", count == 0 ? "no watched file" : std::to_string(count),
               changes.evidence == ChangeEvidence::watched ? "as hooks saw" : "as the agent reports"),
        Style::plain);
  } else if (details.entry.assessment.may_have_changed_more) {
    say(changes.listed() == 0 ? "its changes are not known"
                              : "its changes to the work tree are not known; elsewhere:",
        Style::faint);
  }
  for (const auto& [path, kind] : changes.by_path()) {
    say(format("{:<8} {}", name_of(kind), place_text(path)), Style::plain, true);
  }
  if (changes.count && !changes.is_complete()) {
    say(format("and {} more, whose names were not kept",
               *changes.count - static_cast<std::int64_t>(changes.listed())),
        Style::faint);
  }
  if (!details.overlapping.empty()) {
    say(format("{} overlapped with it, and may have made some of these changes",
               calls_text(details.overlapping)),
        Style::yellow);
  }
}

std::string tests_text(const timeline::CommitReport& report) {
  if (!report.last_tests) {
    return report.contributions.empty() ? "" : "no test run is known";
  }
  const auto& run = *report.last_tests;
  auto text = format("{} in the last run with a known result (call {})", name_of(run.result), run.call);
  if (run.later_writes > 0) {
    text += format(", after which {} wrote its files", counted(run.later_writes, "call"));
  }
  return text;
}

void add_assessment(const rules::Assessment& assessment, std::vector<Fact>& facts) {
  std::string_view label = "Names";
  for (const auto& target : assessment.targets) {
    facts.push_back({std::exchange(label, {}), place_text(target), Style::plain, true});
  }
  label = "Findings";
  for (const auto& finding : assessment.findings) {
    const auto reason = finding.repeats == 0 ? "" : format(" as a repeat of call {}", finding.repeats);
    facts.push_back({std::exchange(label, {}),
                     format("{} ({}, {}{})", one_line(finding.message), finding.rule->id,
                            name_of(finding.severity), reason),
                     severity_style(finding.severity)});
  }
}

std::vector<Fact> without_empty(std::vector<Fact> facts) {
  std::erase_if(facts, [](const Fact& fact) { return fact.printable.empty(); });
  return facts;
}

} // namespace

std::vector<Fact> facts_of(const CallDetails& details) {
  const auto& entry = details.entry;
  const auto& call = entry.call;
  std::vector<Fact> facts{{"Time", full_time(call.time) + (call.time_estimated ? " (estimated)" : "")},
                          {"Outcome", ending_of(entry), outcome_style(call.outcome)},
                          {"Description", one_line(call.description)}};
  add_session_facts(details, facts);
  facts.push_back({"Host", one_line(call.host)});
  facts.push_back({"Folder", place_text(call.cwd), Style::plain, true});
  add_commit_facts(details, facts);
  facts.push_back({"Permissions", permissions_of(call)});
  facts.push_back({"Sandbox", sandbox_of(entry)});
  facts.push_back({"Sources", one_line(join(call.sources, ", "))});
  if (!call.understood) {
    facts.push_back({"Note", "the command was not fully understood, so findings may be missing"});
  }
  add_changes(details, facts);
  add_assessment(entry.assessment, facts);
  return without_empty(std::move(facts));
}

std::vector<Fact> facts_of(const timeline::CommitReport& report) {
  const auto& commit = report.commit;
  Strings earlier;
  for (const auto& hash : report.earlier_versions) {
    earlier.push_back(short_hash(hash));
  }
  const bool tests_failed = report.last_tests && report.last_tests->result == TestResult::failed;
  const bool was_written_earlier = report.authored && *report.authored < commit.time - 1min;
  return without_empty({{"Hash", with_fate(one_line(commit.hash), commit)},
                        {"Earlier", join(earlier, ", ")},
                        {"Time", full_time(commit.time)},
                        {"Written", was_written_earlier ? full_time(*report.authored) : ""},
                        {"Author", one_line(commit.author)},
                        {"Repository", place_text(commit.repo), Style::plain, true},
                        {"Made by", commit.made_by ? format("call {}", *commit.made_by) : ""},
                        {"Tests", tests_text(report), tests_failed ? Style::red : Style::plain}});
}

std::string writers_text(const timeline::ChangedFile& file, std::uint64_t unwatched_commands) {
  if (!file.written_by.empty()) {
    return calls_text(file.written_by);
  }
  return unwatched_commands > 0 ? "no call is known" : "no call wrote it";
}

std::string doubt_about_writers(std::span<const timeline::ChangedFile> files,
                                std::uint64_t unwatched_commands) {
  const auto unexplained =
      std::ranges::count_if(files, [](const timeline::ChangedFile& file) { return file.written_by.empty(); });
  if (unexplained == 0) {
    return {};
  }
  std::string others = "a person, or by an agent that was not recorded";
  if (unwatched_commands > 0) {
    others = format("a command that was not watched ({} here), by {}", unwatched_commands, others);
  }
  return format("{} may have been changed by {}.", counted(static_cast<std::uint64_t>(unexplained), "file"),
                others);
}

std::vector<std::pair<std::string_view, std::string>> texts_of(const CallDetails& details) {
  const auto& entry = details.entry;
  std::vector<std::pair<std::string_view, std::string>> texts{
      {"Task", entry.task == entry.prompt ? "" : entry.task},
      {"Prompt", entry.prompt},
      {"Command", entry.call.command},
      {"What was kept of its scripts", join(details.scripts, "\n")},
      {"Arguments", entry.call.arguments},
      {"Typed into it", entry.call.input},
      {"Output", without_colours(details.output)}};
  std::erase_if(texts, [](const auto& text) { return text.second.empty(); });
  return texts;
}

} // namespace cmdwake::render
