#include "cmdwake/render/table.hpp"

#include "cmdwake/render/excerpt.hpp"
#include "cmdwake/render/local_paths.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::render {
namespace {

constexpr std::size_t k_time_width = 12; // with the gaps around it
constexpr std::size_t k_outcome_width = 8;

// The findings that a row shows; empty if there are none.
std::string marks_of(const timeline::Entry& entry) {
  const auto& packages = entry.assessment.packages;
  // The row shows the command, so the name of its one package need not be said again.
  const bool name_is_shown = packages.size() == 1 && packages[0].requested;
  Strings marks;
  for (const auto& finding : entry.assessment.findings) {
    if (finding.severity < rules::Severity::medium) {
      continue;
    }
    if (finding.rule->id == "lookalike-package" && name_is_shown) {
      add_unique(marks, after(finding.message, " "));
    } else {
      add_unique(marks, finding.message);
    }
  }
  return marks.empty() ? "" : "! " + one_line(join(marks, "; "));
}

// As it was recorded, and so not yet safe to print.
std::string action_with_input(const timeline::Entry& entry) {
  const auto& call = entry.call;
  auto text = entry.action();
  if (!call.input.empty()) {
    text += "  ⌨ " + call.input;
  }
  if (!call.understood) {
    text += "  (not understood)";
  }
  return text;
}

// What says least is cut first: in a command the path of the work tree, and in a file's path the folders.
std::string action_in(std::size_t room, const Terminal& out, const timeline::Entry& entry,
                      const std::optional<Pattern>& searched) {
  const auto style = entry.neighbour ? Style::faint : Style::plain;
  const auto action = action_with_input(entry);
  const auto printable = one_line(action);
  if (width_of(printable) <= room) {
    return excerpt(out, action, searched, room, style);
  }
  const auto& call = entry.call;
  const bool ends_in_path = call.kind != ToolKind::shell && !call.targets.empty() &&
                            action.ends_with(base_name(call.targets.back()));
  if (ends_in_path && !searched) {
    const auto tool = fitted(one_line(call.tool), room / 2) + " …";
    return out.styled(style, tool + last_columns(printable, room - width_of(tool)));
  }
  const auto shorter = with_folder_as("…", entry.root, action);
  const bool loses_match = searched && !searched->found_in(shorter);
  return excerpt(out, loses_match ? action : shorter, searched, room, style);
}

// What follows the day in a heading.
std::string place_in_heading(const std::string& host, const std::string& folder, const std::string& branch) {
  std::string text;
  if (!host.empty()) {
    text += "  on " + one_line(host);
  }
  if (!folder.empty()) {
    text += "  " + place_text(folder);
  }
  if (!branch.empty()) {
    text += "  " + one_line(branch);
  }
  return text;
}

// Why the call was made, in at most `room` columns; empty if that is not known or does not fit.
std::string reason_text(const Terminal& out, const timeline::Entry& entry,
                        const std::optional<Pattern>& searched, std::size_t room) {
  constexpr std::size_t k_least_room = 8;
  room = std::min(room, k_widest_title);
  if (room < k_least_room) {
    return {};
  }
  if (entry.call.description == k_typed_by_user) {
    return fitted(format("({})", k_typed_by_user), room);
  }
  if (searched && !entry.prompt.empty()) {
    const auto& text = searched->found_in(entry.task) ? entry.task : entry.prompt;
    return format("\"{}\"", excerpt(out, trim(text), searched, room - 2));
  }
  return task_text(entry, room);
}

// What follows a commit's subject. Its repository is named only if that is not the current one.
std::string notes_on(const Commit& commit, const std::string& current_repo) {
  Strings notes;
  add_unique(notes, fate_of(commit));
  if (commit.repo != current_repo) {
    add_unique(notes, "in " + place_text(commit.repo));
  }
  add_unique(notes, one_line(commit.author));
  if (commit.files_changed) {
    add_unique(notes, counted(*commit.files_changed, "file"));
  }
  return notes.empty() ? "" : format("  ({})", join(notes, ", "));
}

} // namespace

Table::Table(Terminal& out, std::function<std::string(const std::string&)> label_of, Seq last_id,
             TableExtras extras)
    : m_out(out), m_label_of(std::move(label_of)),
      m_id_width(std::max<std::size_t>(5, std::to_string(last_id).size() + 1)), m_extras(std::move(extras)) {}

void Table::print_heading(Time time, const std::string& place) {
  auto day = day_heading(time);
  if (day != m_day || place != m_place) {
    if (!m_day.empty()) {
      m_out.line();
    }
    m_out.line(m_out.styled(Style::bold, fitted(day + place, m_out.width())));
    m_day = std::move(day);
    m_place = place;
    m_prompt.reset();
  }
}

void Table::on_call(const timeline::Entry& entry) {
  const auto& call = entry.call;
  const auto& folder = call.repo.empty() ? entry.project : call.repo;
  // Not every source knows the branch, and that is no reason for a new heading.
  const auto host = m_extras.hosts ? call.host : std::string{};
  const bool same_place = call.branch.empty() && folder == m_repo && host == m_host;
  print_heading(call.time, same_place ? m_place : place_in_heading(host, folder, call.branch));
  m_repo = folder;
  m_host = host;
  if (m_opening) {
    print_commit(*m_opening);
    m_opening.reset();
  }
  if (std::pair prompt{call.session, entry.prompt_id}; m_prompt != prompt) {
    m_prompt = std::move(prompt);
    print_prompt(entry);
  }
  m_out.line(row_of(entry));
  if (m_extras.output && !entry.neighbour) {
    print_matching_output(call);
  }
}

void Table::print_prompt(const timeline::Entry& entry) {
  constexpr std::string_view k_margin = "   ";
  constexpr std::string_view k_gap = "  ";
  const auto session = format("{} {}", entry.call.agent, m_label_of(entry.call.session));
  const auto who = fitted(one_line(trim(session)), m_out.room_after(k_margin.size()));
  const auto room = m_out.width() - std::min(m_out.width(), k_margin.size() + width_of(who) + k_gap.size());
  auto line = std::string{k_margin} + m_out.styled(Style::cyan, who);
  if (const auto why = reason_text(m_out, entry, m_extras.prompt, room); !why.empty()) {
    line.append(k_gap).append(why);
  }
  m_out.line(line);
}

std::string Table::row_of(const timeline::Entry& entry, std::size_t widest) const {
  const auto& call = entry.call;
  const auto when = format("{:>{}} {}{}  ", call.id, m_id_width, call.time_estimated ? '~' : ' ',
                           format_local(call.time, "%H:%M:%S"));
  const auto outcome = padded(outcome_text(entry) + ' ', k_outcome_width);
  const std::string_view subagent_mark = call.subagent.empty() ? "" : "↳ ";
  const auto tests = call.tests == TestResult::none ? "" : format("[tests {}] ", name_of(call.tests));
  const auto used = when.size() + outcome.size() + tests.size() + width_of(subagent_mark);
  const auto room = std::min(m_out.room_after(used), widest);
  auto marks = marks_of(entry);

  // The findings get at least half the room, and the command the rest.
  auto room_for_action = room;
  if (!marks.empty() && room != npos) {
    const auto left_by_action = room - std::min(room, width_of(one_line(action_with_input(entry))) + 2);
    marks = fitted(marks, std::max(room / 2, left_by_action));
    room_for_action = room - width_of(marks) - 2;
  }
  auto line = m_out.styled(Style::faint, when);
  line += m_out.styled(entry.neighbour ? Style::faint : outcome_style(call.outcome), outcome);
  if (!tests.empty()) {
    line +=
        m_out.styled(call.tests == TestResult::failed && !entry.neighbour ? Style::red : Style::faint, tests);
  }
  line += subagent_mark;
  line += action_in(room_for_action, m_out, entry, m_extras.action);
  if (!marks.empty()) {
    const auto worst = entry.assessment.findings.front().severity;
    line += "  " + m_out.styled(severity_style(worst), marks);
  }
  return line;
}

void Table::print_matching_output(const Call& call) {
  constexpr std::size_t k_max_width = 400; // a minified file is one line
  const auto line = matching_line(m_extras.output_of(call), m_extras.output.value());
  const auto margin =
      std::string(m_id_width + k_time_width + k_outcome_width, ' ') + m_out.styled(Style::faint, "│ ");
  const auto room = std::min(m_out.room_after(width_of(margin)), k_max_width);
  m_out.line(margin + excerpt(m_out, trim(line), m_extras.output, room));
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
  constexpr std::size_t k_max_width = 120;
  const auto hash = short_hash(commit.hash);
  const auto notes = fitted(notes_on(commit, m_repo), m_out.width() / 2);
  const auto subject = fitted(one_line(commit.subject), m_out.room_after(width_of(notes) + hash.size() + 8));
  auto text = format("── {}  {}{} ", hash, subject, notes);

  // The rest of the row is filled with a horizontal line.
  const auto full_width = m_out.is_terminal() ? std::min(m_out.width(), k_max_width) : k_piped_width;
  const auto used = width_of(text);
  if (used >= full_width) {
    text = std::string{trim(text)};
  }
  for (auto column = used; column < full_width; ++column) {
    text += "─";
  }
  m_out.line(m_out.styled(Style::yellow, fitted(text, m_out.width())));
  m_prompt.reset();
}

void Table::on_gap(const Gap& gap) {
  print_heading(gap.time, m_place);
  const auto when = format("{:>{}}  {}  ", "", m_id_width, format_local(gap.time, "%H:%M:%S"));
  const auto reason = fitted(one_line(gap.reason), m_out.room_after(when.size() + k_outcome_width));
  m_out.line(m_out.styled(Style::faint, when) +
             m_out.styled(Style::red, padded("GAP", k_outcome_width) + reason));
}

} // namespace cmdwake::render
