#include "cmdwake/render/fields.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/printable.hpp"
#include "cmdwake/render/show.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>
#include <utility>

namespace cmdwake::render {

namespace {

constexpr std::size_t k_max_files = 16;
constexpr std::size_t k_lines_for_files_and_calls = 27; // with the facts above and the hints below, about 40

// The files that no call accounts for are the ones to know of, so in a list that must be cut they come first.
// They leave half of it to the others.
void print_files(Terminal& out, const timeline::CommitReport& report, std::size_t limit) {
  const bool has_calls = !report.contributions.empty();
  const auto is_unexplained = [](const timeline::ChangedFile& file) { return file.written_by.empty(); };
  auto files = report.files;
  if (files.size() > limit) {
    const auto first_explained = std::stable_partition(files.begin(), files.end(), is_unexplained);
    const auto explained = static_cast<std::size_t>(files.end() - first_explained);
    const auto room = static_cast<std::ptrdiff_t>(limit - std::min(explained, limit / 2));
    files.erase(std::min(files.begin() + room, first_explained), first_explained);
    files.resize(limit);
  }
  Strings lines;
  for (const auto& file : files) {
    auto line = format("{:<8} {}", name_of(file.change.kind), one_line(file.change.path));
    if (has_calls) {
      line += "  " + out.styled(is_unexplained(file) ? Style::yellow : Style::faint,
                                writers_text(file, report.unwatched_commands));
    }
    lines.push_back(std::move(line));
  }
  if (files.size() < report.files.size()) {
    lines.push_back(format("and {} more", report.files.size() - files.size()));
  }
  print_fields(out, "Files", lines);
  if (const auto doubt = doubt_about_writers(report.files, report.unwatched_commands);
      has_calls && !doubt.empty()) {
    out.line();
    out.paragraph("", doubt, Style::faint);
  }
}

// A clause, which is empty if the commit's files are not known.
std::string what_it_wrote(const timeline::Contribution& contribution, const timeline::CommitReport& report) {
  constexpr std::size_t k_max_named = 3;
  if (report.files.empty()) {
    return {};
  }
  if (contribution.files.empty()) {
    return "; wrote none of its files";
  }
  if (contribution.files.size() > k_max_named) {
    return format("; wrote {} of its files", contribution.files.size());
  }
  return "; wrote " + one_line(join(contribution.files, ", "));
}

// Lays out some of a commit's calls, under their sessions and tasks.
class CallList {
public:
  CallList(const Terminal& out, const Table& table, const timeline::CommitReport& report, std::size_t widest)
      : m_out(out), m_table(table), m_report(report), m_widest(widest) {}

  Strings lines_for(const std::set<Seq>& chosen) {
    m_named.clear();
    Strings lines;
    add_part("Calls that wrote its files", &timeline::Contribution::writes, chosen, lines);
    const bool any_wrote = !m_report.contributions.front().writes.empty();
    add_part(any_wrote ? "Other calls that led to it" : "Calls that led to it",
             &timeline::Contribution::others, chosen, lines);
    return lines;
  }

private:
  void add_part(std::string_view title, std::vector<timeline::Entry> timeline::Contribution::*part,
                const std::set<Seq>& chosen, Strings& all) {
    Strings lines;
    for (const auto& contribution : m_report.contributions) {
      const auto rows = rows_for(contribution.*part, contribution.first_call().time, chosen);
      if (!rows.empty()) {
        append(lines, lines_on_session(contribution));
        append(lines, rows);
      }
    }
    if (!lines.empty()) {
      append(all, Strings{"", m_out.styled(Style::bold, title)});
      append(all, std::move(lines));
    }
  }

  // A session is described once, and named again if another came between.
  Strings lines_on_session(const timeline::Contribution& contribution) {
    const auto& first = contribution.first_call();
    if (!m_named.empty() && m_named.back() == &contribution) {
      return {};
    }
    Strings lines{m_out.styled(Style::cyan, one_line(format("{} {}", first.agent, first.session)))};
    if (std::ranges::count(m_named, &contribution) == 0) {
      append(lines, m_out.wrapped("",
                                  format("From {}{} ({}).", date_and_time(first.time),
                                         what_it_wrote(contribution, m_report),
                                         evidence_text(contribution.evidence.value_or(CommitEvidence::time))),
                                  Style::faint));
    }
    m_named.push_back(&contribution);
    return lines;
  }

  // Rows have no date, so it names each day other than that of `start`.
  Strings rows_for(const std::vector<timeline::Entry>& entries, Time start,
                   const std::set<Seq>& chosen) const {
    Strings lines;
    auto last_day = day_heading(start);
    std::optional<Seq> last_prompt;
    for (const auto& entry : entries) {
      if (!chosen.contains(entry.call.id)) {
        continue;
      }
      if (const auto day = day_heading(entry.call.time); std::exchange(last_day, day) != day) {
        lines.push_back(m_out.styled(Style::faint, day));
      }
      if (std::exchange(last_prompt, entry.prompt_id) != entry.prompt_id && !entry.prompt.empty()) {
        lines.push_back("   " + task_text(entry, m_out.room_after(3)));
      }
      lines.push_back(m_table.row_of(entry, m_widest));
    }
    return lines;
  }

  const Terminal& m_out;
  const Table& m_table;
  const timeline::CommitReport& m_report;
  std::size_t m_widest;
  std::vector<const timeline::Contribution*> m_named;
};

// How much a call deserves a place on the screen, least first.
enum class Weight { other, write, first_write_of_task, result, medium_finding, high_finding };

Weight weight_of(const timeline::Entry& entry, const timeline::CommitReport& report) {
  if (entry.assessment.flagged()) {
    const bool is_high = entry.assessment.findings.front().severity == rules::Severity::high;
    return is_high ? Weight::high_finding : Weight::medium_finding;
  }
  const bool is_last_test_run = report.last_tests && report.last_tests->call == entry.call.id;
  return is_last_test_run || report.commit.made_by == entry.call.id ? Weight::result : Weight::other;
}

// All but the routine ones. Of equals the newest comes first.
std::vector<const timeline::Entry*> weightiest_first(const timeline::CommitReport& report) {
  std::map<std::pair<Weight, Moment>, const timeline::Entry*, std::greater<>> by_weight;
  for (const auto& contribution : report.contributions) {
    std::set<std::string_view> tasks;
    for (const auto& entry : contribution.writes) {
      const auto as_write = tasks.insert(entry.task).second ? Weight::first_write_of_task : Weight::write;
      by_weight[{std::max(as_write, weight_of(entry, report)), moment_of(entry.call)}] = &entry;
    }
    for (const auto& entry : contribution.others) {
      if (!is_routine(entry)) {
        by_weight[{weight_of(entry, report), moment_of(entry.call)}] = &entry;
      }
    }
  }
  std::vector<const timeline::Entry*> entries;
  entries.reserve(by_weight.size());
  for (const auto& [weight, entry] : by_weight) {
    entries.push_back(entry);
  }
  return entries;
}

// As many as fit in so many lines, but at least one.
std::set<Seq> calls_that_fit(std::span<const timeline::Entry* const> candidates, std::size_t lines,
                             CallList& list) {
  std::set<Seq> chosen;
  for (const auto* entry : candidates) {
    chosen.insert(entry->call.id);
    if (lines != npos && chosen.size() > 1 && list.lines_for(chosen).size() > lines) {
      chosen.erase(entry->call.id);
      break;
    }
  }
  return chosen;
}

// `cut` are the calls that did not fit.
std::string what_is_not_shown(const timeline::CommitReport& report, std::size_t shown,
                              std::span<const timeline::Entry* const> cut) {
  std::size_t routine = 0;
  for (const auto& contribution : report.contributions) {
    routine += contribution.writes.size() + contribution.others.size();
  }
  routine -= shown + cut.size();
  Strings parts;
  if (!cut.empty()) {
    parts.push_back(counted(cut.size(), "more call"));
  }
  if (const auto flagged =
          std::ranges::count_if(cut, [](const auto* entry) { return entry->assessment.flagged(); });
      flagged > 0) {
    parts.push_back(format("{} of them flagged", flagged));
  }
  if (routine > 0) {
    parts.push_back(
        format("{}{} to read, search or plan", parts.empty() ? "" : "and ", counted(routine, "call")));
  }
  return join(parts, ", ");
}

} // namespace

void print_commit(Terminal& out, const Table& table, const timeline::CommitReport& report,
                  std::string_view options, bool in_full) {
  const auto hash = short_hash(report.commit.hash);
  out.line(out.styled(Style::bold, format("Commit {}: {}", hash, one_line(report.commit.subject))));
  for (const auto& fact : facts_of(report)) {
    print_wrapped_field(out, fact.label, fact.printable, fact.style);
  }
  print_files(out, report, in_full ? npos : k_max_files);

  // Not wrapped, so that the command can be copied.
  const auto hint = [&](const std::string& text) { out.line(out.styled(Style::faint, one_line(text))); };
  bool is_cut = !in_full && report.files.size() > k_max_files;
  if (!report.contributions.empty()) {
    CallList list{out, table, report, in_full ? npos : k_widest_line};
    const auto candidates = weightiest_first(report);
    const auto room = k_lines_for_files_and_calls - std::min(report.files.size(), k_max_files);
    const auto chosen = calls_that_fit(candidates, in_full ? npos : room, list);
    out.lines(list.lines_for(chosen));
    const auto cut = std::span{candidates}.subspan(chosen.size());
    is_cut = is_cut || !cut.empty();
    if (const auto rest = what_is_not_shown(report, chosen.size(), cut); !rest.empty()) {
      out.paragraph("", format("Not shown: {}.", rest), Style::faint);
      hint(format("`cmdwake query --all --commit {}{}` lists all calls.", hash, options));
    }
  }
  if (is_cut) {
    hint(format("`cmdwake show --commit {} --full{}` shows this uncut.", hash, options));
  }
}

} // namespace cmdwake::render
