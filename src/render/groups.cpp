#include "cmdwake/render/columns.hpp"
#include "cmdwake/render/markdown.hpp"
#include "cmdwake/render/views.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::render {
namespace {

// The table and Markdown have the same cells.
Strings cells_of(const report::CommandGroup& group) {
  std::string last_line;
  if (group.last_line_calls > 0) {
    last_line = format("{}× {}", group.last_line_calls, fitted(one_line(group.last_line), k_widest_line));
  }
  return {std::to_string(group.calls),
          std::to_string(group.failed),
          std::to_string(group.sessions),
          std::to_string(group.newest),
          group.command.empty() ? "(no program)" : one_line(group.command),
          last_line};
}

} // namespace

void print_groups(Terminal& out, std::span<const report::CommandGroup> groups) {
  const bool all_failed =
      std::ranges::all_of(groups, [](const auto& group) { return group.failed == group.calls; });
  Columns columns{{"CALLS", "FAILED", "SESSIONS", "NEWEST", "COMMAND", "FAILURES MOST OFTEN END WITH"}};
  if (all_failed) {
    columns.leave_out(1);
  }
  for (const auto& group : groups) {
    const auto cells = cells_of(group);
    columns.add({{cells[0]},
                 {cells[1], group.failed == 0 ? Style::faint : Style::red},
                 {cells[2]},
                 {cells[3], Style::faint},
                 {cells[4], Style::bold},
                 {cells[5]}});
  }
  columns.print(out);
}

void print_markdown(Terminal& out, std::span<const report::CommandGroup> groups) {
  std::vector<Strings> rows{
      {"Calls", "Failed", "Sessions", "Newest", "Command", "Failures most often end with"}};
  for (const auto& group : groups) {
    rows.push_back(cells_of(group));
  }
  print_markdown_table(out, rows);
}

} // namespace cmdwake::render
