// What `show FILE:LINE` says, for the terminal and for Markdown alike.

#include "cmdwake/render/fields.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/printable.hpp"
#include "cmdwake/render/show_facts.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::render {

namespace {

std::string what_is_known_instead(const timeline::LineReport& report) {
  std::vector<Seq> calls;
  for (auto entry = report.file_writers.rbegin(); entry != report.file_writers.rend(); ++entry) {
    calls.push_back(entry->call.id);
  }
  if (!calls.empty()) {
    return format("only the file is known: {} wrote to it", calls_text(calls));
  }
  if (report.commit) {
    return "only the commit is known: no recorded call is known to have written this line";
  }
  return "no recorded call is known to have written this line";
}

void add_facts_of_writer(const timeline::Entry& entry, std::size_t width, std::vector<Fact>& facts) {
  const auto& call = entry.call;
  facts.push_back({"", fitted(one_line(entry.action()), width), Style::plain, true});
  facts.push_back({"Time", full_time(call.time) + (call.time_estimated ? " (estimated)" : "")});
  facts.push_back({"Session", one_line(format("{} {}", call.agent, call.session))});
  facts.push_back({"Task", entry.task.empty() ? "no prompt was recorded" : task_text(entry, width)});
}

} // namespace

std::vector<Fact> facts_of(const timeline::LineReport& report, std::size_t width) {
  std::vector<Fact> facts;
  if (report.writer) {
    facts.push_back({"Written by", format("call {}", report.writer->call.id), Style::bold});
    add_facts_of_writer(*report.writer, width, facts);
  } else {
    facts.push_back({"Written by", what_is_known_instead(report), Style::yellow});
    if (report.file_writers.size() == 1) {
      add_facts_of_writer(report.file_writers.front(), width, facts);
    } else if (!report.can_be_traced && !report.file_writers.empty()) {
      facts.push_back({"", "the line is too short to be told from others; try one next to it", Style::faint});
    }
  }
  if (report.commit) {
    const auto& commit = *report.commit;
    const auto title = format("{}  {}", short_hash(commit.hash), one_line(commit.subject));
    facts.push_back({"Commit", fitted(title, width), Style::yellow});
    facts.push_back(
        {"", format("{}, {}", one_line(commit.author), date_and_time(commit.time)), Style::faint});
  } else {
    facts.push_back(
        {"Commit", report.repo.empty() ? "the file is in no git work tree" : "not committed yet"});
  }
  if (!report.earlier_path.empty()) {
    facts.push_back({"Moved from", one_line(report.earlier_path), Style::plain, true});
  }
  return facts;
}

} // namespace cmdwake::render
