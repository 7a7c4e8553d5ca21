#include "cmdwake/render/table.hpp"

#include "cmdwake/render/phrases.hpp"
#include "cmdwake/timeline/summary.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::render {
namespace {

constexpr std::size_t k_outcome_width = 8;

// The row shows the command, so a package's own name need not be said again.
std::string marks_of(const timeline::Entry& entry) {
  Strings marks;
  for (const auto& finding : entry.assessment.findings) {
    if (finding.rule->severity >= review::Severity::medium) {
      const bool named = finding.rule->id == "lookalike-package" && entry.assessment.packages.size() == 1 &&
                         entry.assessment.packages[0].requested;
      add_unique(marks, named ? after(finding.message, " ") : finding.message);
    }
  }
  return marks.empty() ? "" : "! " + one_line(join(marks, "; "));
}

} // namespace

Table::Table(Terminal& out, std::function<std::string(const std::string&)> label_of, Seq last_id)
    : m_out(out), m_label_of(std::move(label_of)),
      m_id_width(std::max<std::size_t>(5, std::to_string(last_id).size() + 1)) {}

void Table::print_heading(Time time, const std::string& place) {
  auto day = format_local(time, "%a %d %b %Y (%Z)");
  if (day != m_day || place != m_place) {
    m_out.write(m_day.empty() ? "" : "\n");
    m_out.line(m_out.styled(Style::bold, fitted(day + place, m_out.width())));
    m_day = std::move(day);
    m_place = place;
    m_prompt.reset();
  }
}

void Table::on_call(const timeline::Entry& entry) {
  const auto& call = entry.call;
  const auto& folder = call.repo.empty() ? entry.project : call.repo;
  // Not every route knows the branch, and that is no reason for a new heading.
  const bool same_place = call.branch.empty() && folder == m_repo;
  print_heading(call.time, same_place ? m_place
                                      : (folder.empty() ? "" : "  " + place_text(folder)) +
                                            (call.branch.empty() ? "" : "  " + one_line(call.branch)));
  m_repo = folder;
  if (const auto opening = std::exchange(m_opening, {})) {
    print_commit(*opening);
  }
  if (std::pair prompt{call.session, entry.prompt_id}; m_prompt != prompt) {
    m_prompt = std::move(prompt);
    const auto who =
        fitted(one_line(trim(format("{} {}", call.agent, m_label_of(call.session)))), m_out.room_after(3));
    const auto room =
        m_out.width() == npos ? npos : m_out.width() - std::min(m_out.width(), width_of(who) + 5);
    const auto why = room < 8                              ? ""
                     : call.description == k_typed_by_user ? fitted(format("({})", k_typed_by_user), room)
                                                           : quoted(entry.prompt, room);
    m_out.line(format("   {}{}{}", m_out.styled(Style::cyan, who), why.empty() ? "" : "  ", why));
  }
  print_row(entry);
}

void Table::print_row(const timeline::Entry& entry) {
  const auto& call = entry.call;
  const auto when = format("{:>{}} {}{}  ", call.id, m_id_width, call.time_estimated ? '~' : ' ',
                           format_local(call.time, "%H:%M:%S"));
  const auto outcome =
      padded(outcome_text(call.outcome, call.exit_code, call.background) + ' ', k_outcome_width);
  const auto room = m_out.room_after(when.size() + outcome.size());
  auto action = format("{}{}", call.subagent.empty() ? "" : "↳ ", one_line(timeline::action_of(call)));
  action += call.input.empty() ? "" : "  ⌨ " + one_line(call.input);
  action += call.understood ? "" : "  (not understood)";

  // A finding gets at least half the room, and the command the rest.
  auto marks = marks_of(entry);
  if (!marks.empty() && room != npos) {
    marks = fitted(marks, std::max(room / 2, room - std::min(room, width_of(action) + 2)));
  }
  action = fitted(action, marks.empty() || room == npos ? room : room - width_of(marks) - 2);
  m_out.line(
      m_out.styled(Style::faint, when) +
      m_out.styled(entry.neighbour ? Style::faint : outcome_style(call.outcome), outcome) +
      m_out.styled(entry.neighbour ? Style::faint : Style::plain, action) +
      (marks.empty()
           ? ""
           : "  " + m_out.styled(severity_style(entry.assessment.findings.front().rule->severity), marks)));
}

void Table::on_commit(const Commit& commit, bool opening) {
  if (opening) {
    m_opening = commit;
  } else {
    print_commit(commit);
  }
}

void Table::print_commit(const Commit& commit) {
  constexpr std::size_t k_piped_width = 72;
  Strings notes;
  add_unique(notes, commit.reachable == false ? "rewritten or dropped" : "");
  add_unique(notes, commit.repo == m_repo ? "" : "in " + place_text(commit.repo));
  add_unique(notes, one_line(commit.author));
  add_unique(notes, commit.files_changed ? counted(*commit.files_changed, "file") : "");
  const auto hash = short_hash(commit.hash);
  const auto note = notes.empty() ? "" : fitted(format("  ({})", join(notes, ", ")), m_out.width() / 2);
  const auto text =
      format("── {}  {}{} ", hash,
             fitted(one_line(commit.subject), m_out.room_after(width_of(note) + hash.size() + 8)), note);
  std::string rule;
  for (auto used = width_of(text);
       used < std::min<std::size_t>(m_out.is_terminal() ? m_out.width() : k_piped_width, 120); ++used) {
    rule += "─";
  }
  m_out.line(m_out.styled(Style::yellow,
                          fitted(rule.empty() ? std::string{trim(text)} : text + rule, m_out.width())));
  m_prompt.reset();
}

void Table::on_gap(const Gap& gap) {
  print_heading(gap.time, m_place);
  const auto when = format("{:>{}}  {}  ", "", m_id_width, format_local(gap.time, "%H:%M:%S"));
  m_out.line(m_out.styled(Style::faint, when) +
             m_out.styled(Style::red,
                          padded("GAP", k_outcome_width) +
                              fitted(one_line(gap.reason), m_out.room_after(when.size() + k_outcome_width))));
}

} // namespace cmdwake::render
