#include "cmdwake/render/fields.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/printable.hpp"
#include "cmdwake/render/show.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::render {

namespace {

void print_files(Terminal& out, const timeline::CommitReport& report) {
  constexpr std::size_t k_max_files = 40;
  const bool has_calls = !report.contributions.empty();
  const auto* const no_writer = report.unwatched_commands > 0 ? "no call is known" : "no call wrote it";
  Strings lines;
  for (const auto& [change, written_by] : report.files) {
    auto line = format("{:<8} {}", name_of(change.kind), one_line(change.path));
    if (has_calls) {
      line += "  " + (written_by.empty() ? out.styled(Style::yellow, no_writer)
                                         : out.styled(Style::faint, calls_text(written_by)));
    }
    lines.push_back(std::move(line));
  }
  if (out.is_terminal() && lines.size() > k_max_files) {
    lines.resize(k_max_files);
    lines.push_back(format("and {} more; pipe this to see all", report.files.size() - k_max_files));
  }
  print_fields(out, "Files", lines);
  const auto unexplained = std::ranges::count_if(
      report.files, [](const timeline::ChangedFile& file) { return file.written_by.empty(); });
  if (has_calls && unexplained > 0) {
    out.line();
    auto others = std::string{"a person, or by an agent that was not recorded"};
    if (report.unwatched_commands > 0) {
      others = format("a command that was not watched ({} here), by {}", report.unwatched_commands, others);
    }
    out.paragraph("",
                  format("{} may have been changed by {}.",
                         counted(static_cast<std::uint64_t>(unexplained), "file"), others),
                  Style::faint);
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

void print_session_line(Terminal& out, const timeline::Contribution& contribution,
                        const timeline::CommitReport& report) {
  const auto& first = contribution.first_call();
  out.line(out.styled(Style::cyan, one_line(format("{} {}", first.agent, first.session))));
  out.paragraph("",
                format("From {}{} ({}).", date_and_time(first.time), what_it_wrote(contribution, report),
                       evidence_text(contribution.evidence.value_or(CommitEvidence::time))),
                Style::faint);
}

std::string day_of(Time time) {
  return format_local(time, "%a %d %b %Y");
}

// Rows have no date, so it names each day other than that of `start`. Returns how many calls it left out.
std::size_t print_calls(Terminal& out, Table& table, const std::vector<timeline::Entry>& entries,
                        Time start) {
  auto day = day_of(start);
  std::size_t left_out = 0;
  std::optional<Seq> last_prompt;
  for (const auto& entry : entries) {
    if (is_routine(entry)) {
      ++left_out;
      continue;
    }
    if (day_of(entry.call.time) != day) {
      day = day_of(entry.call.time);
      out.line(out.styled(Style::faint, day));
    }
    if (last_prompt != entry.prompt_id && !entry.prompt.empty()) {
      out.line("   " + task_text(entry, out.room_after(3)));
    }
    last_prompt = entry.prompt_id;
    table.print_row(entry);
  }
  return left_out;
}

void print_title(Terminal& out, std::string_view title) {
  out.line();
  out.line(out.styled(Style::bold, title));
}

void print_contributions(Terminal& out, Table& table, const timeline::CommitReport& report) {
  const auto& contributions = report.contributions;
  const bool any_wrote = !contributions.front().writes.empty();
  if (any_wrote) {
    print_title(out, "Calls that wrote its files");
  }
  for (const auto& contribution : contributions) {
    if (!contribution.writes.empty()) {
      print_session_line(out, contribution, report);
      print_calls(out, table, contribution.writes, contribution.first_call().time);
    }
  }
  if (std::ranges::all_of(contributions,
                          [](const timeline::Contribution& one) { return one.others.empty(); })) {
    return;
  }
  print_title(out, any_wrote ? "Other calls that led to it" : "Calls that led to it");
  std::size_t left_out = 0;
  for (const auto& contribution : contributions) {
    const bool was_named_last = contributions.size() == 1 && any_wrote;
    if (!contribution.others.empty() && !was_named_last) {
      print_session_line(out, contribution, report);
    }
    left_out += print_calls(out, table, contribution.others, contribution.first_call().time);
  }
  if (left_out > 0) {
    out.paragraph(
        "",
        format("Not shown: {} to read, search or plan. `cmdwake query --all --commit {}` lists all.",
               counted(left_out, "call"), short_hash(report.commit.hash)),
        Style::faint);
  }
}

} // namespace

void print_commit(Terminal& out, Table& table, const timeline::CommitReport& report) {
  const auto& commit = report.commit;
  out.line(
      out.styled(Style::bold, format("Commit {}: {}", short_hash(commit.hash), one_line(commit.subject))));
  for (const auto& fact : facts_of(report)) {
    print_field(out, fact.label, fact.printable, fact.style);
  }
  print_files(out, report);
  if (!report.contributions.empty()) {
    print_contributions(out, table, report);
  }
}

} // namespace cmdwake::render
