#include "cmdwake/setup/doctor.hpp"

#include "cmdwake/cli/workspace.hpp"

namespace cmdwake::cli {
namespace {

int run_doctor(const Arguments& arguments) {
  using render::Style;
  constexpr std::array<std::pair<std::string_view, Style>, 4> k_marks{
      {{"ok", Style::green}, {"-", Style::faint}, {"warn", Style::yellow}, {"BROKEN", Style::red}}};
  Workspace workspace{arguments};
  auto& out = workspace.out;
  bool broken = false;
  std::string_view separator;
  for (const auto& group : setup::examine(workspace.store_file, workspace.config)) {
    out.write(std::exchange(separator, "\n"));
    out.line(out.styled(Style::bold, group.title));
    for (const auto& check : group.checks) {
      const auto& [mark, style] = k_marks[static_cast<std::size_t>(check.status)];
      out.paragraph("  " + out.styled(style, render::padded(std::string{mark}, 8)),
                    render::one_line(check.text));
      if (!check.remedy.empty()) {
        out.paragraph("          → ", render::one_line(check.remedy), Style::faint);
      }
      broken = broken || check.status == setup::Check::Status::broken;
    }
  }
  out.flush();
  return broken ? 1 : 0;
}

} // namespace

Command doctor_command() {
  return {"doctor",
          "Check that the agents are recorded, and how far they could reach",
          "It reads the settings that apply in this folder, and gives a remedy for each problem. It exits 1 "
          "only when recording is broken.",
          {},
          {"cmdwake doctor"},
          run_doctor};
}

} // namespace cmdwake::cli
