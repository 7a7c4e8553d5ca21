#include "cmdwake/agents/agent.hpp"
#include "cmdwake/cli/doctor.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/redact/redactor.hpp"
#include "cmdwake/render/difference.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::cli {
namespace {

std::vector<setup::CheckGroup> exposures_in(const Workspace& workspace) {
  auto groups = setup::examine(workspace.store_file, workspace.config);
  std::erase_if(groups, [](const setup::CheckGroup& group) {
    return group.topic != "exposure" || group.agent_is_absent;
  });
  return groups;
}

// A settings file may hold keys.
void print_edit(const agents::FileEdit& edit, std::string_view agent, Workspace& workspace) {
  const redact::Redactor redactor{workspace.config, {}};
  const auto masked = [&](const std::optional<std::string>& text) {
    return redactor.mask(text.value_or(""), redact::Syntax::text);
  };
  auto& out = workspace.out;
  out.paragraph(
      "", render::one_line(format("{}, in {}: {}", agent, abbreviate_home(edit.old.path), edit.installs)),
      render::Style::bold);
  render::print_difference(out, masked(edit.old.text), masked(edit.text));
  for (const auto& cost : edit.costs) {
    out.paragraph("  ", cost, render::Style::yellow);
  }
  out.line();
}

// The agent, or the person, may have written the file while the question stood.
void save_unless_changed(const agents::FileEdit& edit, render::Terminal& out) {
  const auto name = abbreviate_home(edit.old.path);
  if (agents::SavedFile::read(edit.old.path).text != edit.old.text) {
    throw Error{"cannot change " + name, "it has been written since it was read",
                "run `cmdwake doctor --fix` again"};
  }
  const auto backup = edit.save();
  out.paragraph("", render::one_line(backup.empty()
                                         ? format("Wrote {}.", name)
                                         : format("Changed {} (backup: {}).", name, base_name(backup))));
}

void print_what_is_left(Workspace& workspace) {
  for (auto& group : exposures_in(workspace)) {
    std::erase_if(group.checks,
                  [](const setup::Check& check) { return check.status != setup::Check::Status::warning; });
    if (!group.checks.empty()) {
      group.title = format("Left to you for {}", agents::facts_of(group.agent).title);
      workspace.out.line();
      print_checks({group}, workspace.out);
    }
  }
}

} // namespace

// One agent's bad file does not stop the others.
int fix_settings(const Arguments& arguments, Workspace& workspace) {
  auto& out = workspace.out;
  int status = 0;
  std::vector<agents::FileEdit> edits;
  for (const auto& group : exposures_in(workspace)) {
    const auto& agent = *agents::find(group.agent);
    try {
      for (auto& edit : agent.setup.safer_settings()) {
        if (edit.changes()) {
          print_edit(edit, agent.facts.title, workspace);
          edits.push_back(std::move(edit));
        }
      }
    } catch (const Error& error) {
      out.flush();
      report(error);
      status = 2;
    }
  }
  out.flush();
  if (edits.empty() && status != 0) {
    return status;
  }
  if (edits.empty()) {
    out.line("Nothing changed: there is no setting that cmdwake can make safer.");
  } else if (!arguments.has("--yes") && !confirm("Make these changes?")) {
    out.line("Nothing changed.");
    return status;
  }
  for (const auto& edit : edits) {
    save_unless_changed(edit, out);
  }
  print_what_is_left(workspace);
  out.flush();
  return status;
}

} // namespace cmdwake::cli
