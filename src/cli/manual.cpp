#include "cmdwake/agents/agent.hpp"
#include "cmdwake/cli/help.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"

#include <unistd.h>

namespace cmdwake::cli {
namespace {

using render::Terminal;

std::vector<Command> all_commands() {
  std::vector<Command> all;
  std::ranges::transform(commands(), std::back_inserter(all), definition_of);
  return all;
}

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  while (!text.empty()) {
    const auto [code, size, valid] = first_character(text);
    const auto special = std::string_view{"\\-'`"}.find(text[0]);
    if (special != npos) {
      escaped += std::array{"\\e", "\\-", "\\(aq", "\\(ga"}[special];
    } else if (size > 1) {
      escaped += format("\\[u{:04X}]", static_cast<std::uint32_t>(code));
    } else {
      escaped += text[0];
    }
    text.remove_prefix(size);
  }
  return escaped;
}

void print_man_page(Terminal& out) {
  out.line(format(".TH CMDWAKE 1 \"\" \"cmdwake {}\"\n.SH NAME\ncmdwake \\- {}\n.SH SYNOPSIS\n.B cmdwake\n.I "
                  "command\n.RI [ options ]",
                  CMDWAKE_VERSION, k_tagline));
  out.line(format(".SH DESCRIPTION\ncmdwake records what coding agents run, in one SQLite file, and lists it "
                  "between git commits. It knows {}.\n.SH COMMANDS",
                  join(agents::each(&agents::Agent::Traits::title), ", ")));
  for (const auto& command : all_commands()) {
    out.line(format(".SS \"{}\"\n{}.", roff(usage_of(command)), roff(command.summary)));
    for (const auto paragraph : split(command.description, '\n')) {
      out.line(".PP\n" + roff(paragraph));
    }
    for (const auto& option : command.options) {
      out.line(format(".TP\n.B \"{}\"\n{}", roff(spelling_of(option)), roff(explanation_of(option))));
    }
    out.line(".PP\nExamples:\n.RS\n.nf");
    std::ranges::for_each(command.examples, [&](std::string_view example) { out.line(roff(example)); });
    out.line(".fi\n.RE");
  }
  out.line(".SH \"EXIT STATUS\"\n" + roff(k_exit_statuses));
  out.line(format(".SH ENVIRONMENT\n.TP\n.B CMDWAKE_DB\nThe store.\n.TP\n.B {}\nThe agents' folders.\n"
                  ".TP\n.B NO_COLOR\nTurns colour off.",
                  join(agents::each(&agents::Agent::Traits::folder_variable), ", ")));
  out.line(
      ".SH FILES\n.TP\n.I $XDG_DATA_HOME/cmdwake/audit.db\nThe store. Files beside it with the same "
      "start belong to it.\n.TP\n.I $XDG_CONFIG_HOME/cmdwake/config.toml\n"
      "Settings: secret_patterns, trusted_packages, muted_rules, guard_rules, rules, output_bytes, mirror.");
}

void print_bash(Terminal& out) {
  Strings names;
  out.line("_cmdwake() {\n  local cur=${COMP_WORDS[COMP_CWORD]} prev=${COMP_WORDS[COMP_CWORD-1]} words=\n  "
           "case ${COMP_WORDS[1]}:$prev in");
  for (const auto& command : all_commands()) {
    names.emplace_back(command.name);
    Strings options;
    std::string operands;
    for (const auto& option : command.options) {
      if (option.is_operand()) {
        operands = option.choices;
        continue;
      }
      options.emplace_back(option.name);
      if (!option.value.empty()) { // with no words, bash completes file names
        out.line(format("    {}:{}) words='{}' ;;", command.name, option.name, option.choices));
      }
    }
    out.line(format("    {}:*) if [[ $cur == -* ]]; then words='{}'; else words='{}'; fi ;;", command.name,
                    join(options, " "), operands));
  }
  out.line(format("  esac\n  [[ $COMP_CWORD == 1 ]] && words='{}'", join(names, " ")));
  out.line("  # shellcheck disable=SC2207\n  COMPREPLY=($(compgen -W \"$words\" -- \"$cur\"))\n}\ncomplete "
           "-o default -F _cmdwake cmdwake");
}

// The first clause, without what the shells' syntax gives a meaning.
std::string brief(std::string_view help) {
  std::string text{help.substr(0, help.find_first_of(";:("))};
  std::erase_if(text, [](char c) { return contains("'`[]$\\", c); });
  return std::string{trim(text)};
}

std::string zsh_specification(const Option& option) {
  std::string action = option.takes_path() ? "_files" : " ";
  if (!option.choices.empty()) {
    action = format("({})", option.choices);
  }
  const std::string_view repeats = option.repeats ? "*" : "";
  if (option.is_operand()) {
    return format("{}:{}:{}", repeats, option.name, action);
  }
  auto text = format("{}{}[{}]", repeats, option.name, brief(option.help));
  if (!option.value.empty()) {
    text += format(":{}:{}", brief(option.value), action);
  }
  return text;
}

void print_zsh(Terminal& out) {
  const auto all = all_commands();
  out.line("#compdef cmdwake\nif (( CURRENT == 2 )); then\n  local -a names=(");
  for (const auto& command : all) {
    out.line(format("    '{}:{}'", command.name, brief(command.summary)));
  }
  out.line("  )\n  _describe command names\n  return\nfi\nshift words\n(( CURRENT-- ))\ncase $words[1] in");
  for (const auto& command : all) {
    out.write(format("  {}) _arguments", command.name));
    for (const auto& option : command.options) {
      out.write(format(" \\\n    '{}'", zsh_specification(option)));
    }
    out.line(" ;;");
  }
  out.line("esac");
}

void print_fish(Terminal& out) {
  out.line("complete -c cmdwake -f");
  for (const auto& command : all_commands()) {
    out.line(format("complete -c cmdwake -n __fish_use_subcommand -a {} -d '{}'", command.name,
                    brief(command.summary)));
    for (const auto& option : command.options) {
      const auto name = option.is_operand()
                            ? ""
                            : format(" -l {}{}", option.name.substr(2), option.value.empty() ? "" : " -r");
      const auto values = !option.choices.empty() ? format(" -f -a '{}'", option.choices)
                          : option.takes_path()   ? " -F"
                                                  : " -f";
      out.line(format("complete -c cmdwake -n '__fish_seen_subcommand_from {}'{}{} -d '{}'", command.name,
                      name, values, brief(option.help)));
    }
  }
}

int run_manual(const Arguments& arguments) {
  Terminal out{STDOUT_FILENO};
  const auto form = arguments.text("FORM");
  if (form.empty()) {
    throw Error{"manual", "it needs to know which form to print", "give man, bash, zsh or fish"};
  }
  (form == "man"    ? print_man_page
   : form == "bash" ? print_bash
   : form == "zsh"  ? print_zsh
                    : print_fish)(out);
  out.flush();
  return 0;
}

} // namespace

Command manual_command() {
  return {"manual",
          "Print the man page, or completions for a shell",
          "The packages install these already.",
          {{"FORM", "FORM", "What to print", "man bash zsh fish"}},
          {"cmdwake manual man | man -l -", "source <(cmdwake manual bash)"},
          run_manual};
}

} // namespace cmdwake::cli
