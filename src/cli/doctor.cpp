#include "cmdwake/cli/doctor.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"

namespace cmdwake::cli {
namespace {

struct StatusName {
  std::string_view in_json;
  std::string_view mark;
  render::Style style;
};

StatusName name_of_status(setup::Check::Status status) {
  using enum setup::Check::Status;
  switch (status) {
  case ok: return {"ok", "ok", render::Style::green};
  case note: return {"note", "-", render::Style::faint};
  case warning: return {"warning", "warn", render::Style::yellow};
  case broken: break;
  }
  return {"broken", "BROKEN", render::Style::red};
}

void print_check(const setup::Check& check, render::Terminal& out) {
  const auto name = name_of_status(check.status);
  out.paragraph("  " + out.styled(name.style, render::padded(std::string{name.mark}, 8)),
                render::one_line(check.text));
  if (!check.remedy.empty()) {
    out.paragraph("          → ", render::one_line(check.remedy), render::Style::faint);
  }
}

std::optional<std::string_view> null_if_empty(std::string_view text) {
  if (text.empty()) {
    return std::nullopt;
  }
  return text;
}

// See schema/doctor.schema.json.
Strings checks_as_json(const std::vector<setup::CheckGroup>& groups) {
  Strings records;
  for (const auto& group : groups) {
    for (const auto& check : group.checks) {
      JsonWriter record;
      record.add("topic", group.topic).add("agent", null_if_empty(group.agent));
      record.add("status", name_of_status(check.status).in_json).add("message", check.text);
      record.add("remedy", null_if_empty(check.remedy));
      records.push_back(record.finish());
    }
  }
  return records;
}

int run_doctor(const Arguments& arguments) {
  if (arguments.has("--yes") && !arguments.has("--fix")) {
    throw Error{"cannot use --yes", "only --fix asks a question", "add --fix, or leave it out"};
  }
  if (arguments.has("--fix") && arguments.text("--format").starts_with("json")) {
    throw Error{"cannot use --fix", "it shows a difference and asks, which is no JSON", "leave --format out"};
  }
  Workspace workspace{arguments};
  if (arguments.has("--fix")) {
    return fix_settings(arguments, workspace);
  }
  auto& out = workspace.out;
  const auto groups = setup::examine(workspace.store_file, workspace.config);
  if (arguments.text("--format") == "json") {
    out.line("[\n" + join(checks_as_json(groups), ",\n") + "\n]");
  } else if (arguments.text("--format") == "jsonl") {
    out.line(join(checks_as_json(groups), "\n"));
  } else {
    print_checks(groups, out);
  }
  out.flush();
  return std::ranges::any_of(groups, agents::any_is_broken, &setup::CheckGroup::checks) ? 1 : 0;
}

} // namespace

void print_checks(const std::vector<setup::CheckGroup>& groups, render::Terminal& out) {
  Strings absent;
  for (const auto& group : groups) {
    if (group.agent_is_absent) {
      add_unique(absent, agents::facts_of(group.agent).title);
      continue;
    }
    if (&group != &groups.front()) {
      out.line();
    }
    out.line(out.styled(render::Style::bold, group.title));
    for (const auto& check : group.checks) {
      print_check(check, out);
    }
  }
  if (!absent.empty()) {
    out.line();
    out.paragraph("", format("Not found on this machine: {}.", join(absent, ", ")), render::Style::faint);
  }
}

Command doctor_command() {
  return {"doctor",
          "Check that the agents are recorded, and how far they could reach",
          "It reads the settings that an agent started in this folder would use, compares the agents' newest "
          "sessions with "
          "the store, and gives a remedy for each problem. It exits 1 only when recording is broken.",
          {{"--fix", "",
            "Show the changes to your own settings that switch the sandbox on, close credentials and ask "
            "before installs; then ask, and make them"},
           {"--yes", "", "With --fix, do not ask"},
           {"--format", "NAME", "What to print", "table json jsonl"}},
          {"cmdwake doctor", "cmdwake doctor --fix", "cmdwake doctor --format json"},
          run_doctor};
}

} // namespace cmdwake::cli
