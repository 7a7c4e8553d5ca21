#include "cmdwake/cli/help.hpp"

#include "cmdwake/util/format.hpp"

namespace cmdwake::cli {

using render::padded;
using render::Style;

std::string spelling_of(const Option& option) {
  if (option.is_operand()) {
    return format("{}{}", option.name, option.repeats ? "..." : "");
  }
  return std::string{
      trim(format("{}{}{} {}", option.letter, option.letter.empty() ? "" : ", ", option.name, option.value))};
}

std::string explanation_of(const Option& option) {
  return format("{}{}{}", option.help,
                option.choices.empty() ? "" : ": " + replace_all(option.choices, " ", ", "),
                option.repeats && !option.is_operand() ? " (repeatable)" : "");
}

std::string usage_of(const Command& command) {
  const auto& first = command.options.front();
  const auto operand = !first.is_operand()   ? ""
                       : first.value.empty() ? format(" [{}]", spelling_of(first))
                                             : format(" {}", first.value);
  return format("cmdwake {}{} [options]", command.name, operand);
}

void print_overview(render::Terminal& out) {
  out.line(format("cmdwake: {}\n\nUsage: cmdwake COMMAND [options]\n", k_tagline));
  for (const auto& entry : commands()) {
    out.paragraph("  " + padded(std::string{entry.name}, 11), entry.define().summary);
  }
  out.line("\nEach command has --help; `cmdwake --version` prints the version.\n");
  out.line(out.styled(Style::bold, "Examples:"));
  out.line("  cmdwake install\n  cmdwake import\n  cmdwake query --since today\n  cmdwake review --since 7d");
}

void print_help(render::Terminal& out, const Command& command) {
  constexpr std::size_t k_name_width = 21;
  out.line(format("{} {}\n", out.styled(Style::bold, "Usage:"), usage_of(command)));
  out.paragraph("", format("{}.", command.summary));
  for (const auto paragraph : split(command.description, '\n')) {
    out.line();
    out.paragraph("", paragraph);
  }
  out.line("\n" + out.styled(Style::bold, "Options:"));
  for (const auto& option : command.options) {
    out.paragraph("  " + padded(spelling_of(option) + " ", k_name_width), explanation_of(option));
  }
  out.line("\n" + out.styled(Style::bold, "Examples:"));
  for (const auto example : command.examples) {
    out.line(format("  {}", example));
  }
}

} // namespace cmdwake::cli
