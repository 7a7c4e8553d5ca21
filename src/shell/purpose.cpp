#include "cmdwake/shell/purpose.hpp"

#include "cmdwake/shell/options.hpp"

#include <algorithm>

namespace cmdwake::shell {

namespace {

constexpr std::string_view k_reading_programs =
    "ls cat head tail grep egrep fgrep wc cut tr nl tac diff cmp comm stat file du df jq echo printf pwd cd "
    "which type test [ true false sleep date whoami uname basename dirname realpath readlink ps pgrep lsof "
    "column";
constexpr std::string_view k_reading_git_verbs = "status log diff show blame grep ls-files ls-tree rev-parse "
                                                 "rev-list describe shortlog merge-base cat-file";

// As in `sed -n 10,20p`. Any other script may hold a command that writes.
bool prints_a_range(const Options& options) {
  const auto& operands = options.operands();
  return !options.has("-i --in-place -e -f") && !operands.empty() &&
         operands[0]->text.find_first_not_of("0123456789,;$pq ") == npos;
}

bool writes_a_file(const Redirect& redirect) {
  const auto& target = redirect.target.text;
  const bool names_descriptor = redirect.op.ends_with('&') && whole_integer(target);
  return contains(redirect.op, '>') && !names_descriptor && target != "/dev/null";
}

} // namespace

bool only_reads(const Invocation& invocation) {
  const auto& program = invocation.program;
  const auto has_word = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(invocation.arguments,
                               [&](const Word& word) { return starts_with_any(word.text, starts); });
  };
  if (!invocation.file.empty()) { // such as scripts/test
    return false;
  }
  if (program == "git") {
    const auto words = git_subcommand(invocation.arguments);
    return !words.empty() && listed(words[0].text, k_reading_git_verbs) && !has_word({"--output", "-c"});
  }
  if (program == "find") {
    return !has_word({"-delete", "-exec", "-ok", "-fprint", "-fls"});
  }
  if (program == "sed") {
    return prints_a_range({invocation.arguments, ""});
  }
  if (program == "rg") {
    return !has_word({"--pre"});
  }
  if (program == "sort") {
    return !Options{invocation.arguments, ""}.has("-o --output");
  }
  if (program == "uniq") { // its second operand is a file to write
    return Options{invocation.arguments, ""}.operands().size() < 2;
  }
  return program.empty() || listed(program, k_reading_programs);
}

bool only_reads(const CommandLine& line) {
  return line.understood && std::ranges::all_of(line.invocations, [](const Invocation& invocation) {
           return only_reads(invocation) && std::ranges::none_of(invocation.redirects, writes_a_file);
         });
}

bool brings_other_versions(const CommandLine& line) {
  return std::ranges::any_of(line.invocations, [](const Invocation& invocation) {
    const auto& arguments = invocation.arguments;
    if (invocation.program == "gh") {
      return arguments.size() > 1 && listed(arguments[1].text, "checkout merge sync");
    }
    const auto words = invocation.program == "git" ? git_subcommand(arguments) : std::span<const Word>{};
    if (words.empty()) {
      return false;
    }
    const Options options{words, ""};
    const bool only_makes_branch = options.has("-b -c") && options.operands().size() == 2;
    return listed(words[0].text, "checkout switch pull merge rebase stash reset restore bisect") &&
           !only_makes_branch;
  });
}

} // namespace cmdwake::shell
