#include "cmdwake/shell/gist.hpp"

#include "cmdwake/shell/options.hpp"
#include "cmdwake/shell/purpose.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::shell {
namespace {

// They set the scene for another program.
constexpr std::string_view k_scene_setters =
    "cd pushd popd export unset set source . local trap echo printf true : test [ [[ "
    "sleep pwd date mktemp read exit break continue wait command which Set-Location Write-Host Write-Output";
// They mostly prepare for another or clear up after it, and their operands are files or patterns.
constexpr std::string_view k_file_programs =
    "mkdir rm rmdir cp mv ln touch chmod tee sed awk find fd rg tree sort kill pkill gofmt";
// Their first operand is no subcommand either.
constexpr std::string_view k_plain_programs =
    "pytest curl wget ssh scp rsync tar shellcheck man black mypy flake8 eslint prettier jest";
// What follows one of these is a subcommand too, or else the program or script to be run.
constexpr std::string_view k_groups_of_subcommands = "run exec dlx compose pip tool mod worktree";
// Of any other program it is not known which options take a value, so its subcommand has to come first.
constexpr std::string_view k_programs_with_leading_options =
    "npm npx pnpm yarn bun bunx uv uvx go cargo make docker kubectl gh";
constexpr std::string_view k_options_with_values =
    "-C -F -f -n -R -w --cwd --dir --directory --filter --prefix --project --repo --with";

bool may_be_subcommand(const Word& word) {
  constexpr std::size_t k_longest = 40;
  const auto& text = word.text;
  const auto fits = [](char c) { return is_alnum(c) || contains("-_:", c); };
  return word.literal && !text.empty() && text.size() <= k_longest && is_lower(text.front()) &&
         std::ranges::all_of(text, fits);
}

// The words from the subcommand on; empty if there is none.
std::span<const Word> subcommand_in(std::span<const Word> words, std::string_view program) {
  if (program == "git") {
    words = git_subcommand(words);
  } else if (listed(program, k_programs_with_leading_options)) {
    words = Options{words, k_options_with_values, Options::Stop::at_first_operand}.rest();
  }
  return !words.empty() && may_be_subcommand(words.front()) ? words : std::span<const Word>{};
}

std::string name_with_script(const Invocation& interpreter) {
  const Options options{interpreter.arguments, "-m -c -e -p", Options::Stop::at_first_operand};
  if (const auto modules = options.values("-m"); !modules.empty()) {
    return format("{} -m {}", interpreter.program, modules.front());
  }
  const bool runs_a_file =
      !options.has("-c -e -p") && !options.rest().empty() && contains(options.rest().front().text, '.');
  if (runs_a_file) {
    return format("{} {}", interpreter.program, base_name(options.rest().front().text));
  }
  return interpreter.program;
}

std::string name_of(const Invocation& invocation) {
  const auto& program = invocation.program;
  if (is_interpreter(program)) {
    return name_with_script(invocation);
  }
  const bool is_plain = only_reads(invocation) || listed(program, k_scene_setters) ||
                        listed(program, k_file_programs) || listed(program, k_plain_programs);
  if (is_plain && program != "git") {
    return program;
  }
  const auto words = subcommand_in(invocation.arguments, program);
  if (words.empty()) {
    return program;
  }
  auto name = program + " " + words.front().text;
  const bool has_two_levels =
      listed(words.front().text, k_groups_of_subcommands) || (program == "gh" && words.front().text != "api");
  if (const auto more = subcommand_in(words.subspan(1), program); has_two_levels && !more.empty()) {
    name += " " + more.front().text;
  }
  return name;
}

enum class Part { none, scene, support, main };

// What a shell or `source` runs is the next invocation.
Part part_of(const Invocation& invocation, std::string_view program_before) {
  const auto& program = invocation.program;
  if (program.empty() || !invocation.script.empty()) {
    return Part::none;
  }
  const bool is_sourced = invocation.nested && listed(program_before, "source .");
  const bool sets_scene = invocation.file.empty() && listed(program, k_scene_setters);
  const bool is_variable = program.starts_with('$'); // as in PowerShell's assignments
  if (sets_scene || is_sourced || is_variable || is_shell(program) || invocation.inside) {
    return Part::scene;
  }
  const bool prepares_commit = program == "git" && name_of(invocation) == "git add";
  if (invocation.piped_from || only_reads(invocation) || listed(program, k_file_programs) ||
      prepares_commit) {
    return Part::support;
  }
  return Part::main;
}

} // namespace

std::string gist_of(const CommandLine& line) {
  const Invocation* chief = nullptr;
  auto part_of_chief = Part::none;
  std::string_view program_before;
  for (const auto& invocation : line.invocations) {
    if (const auto part = part_of(invocation, program_before); part > part_of_chief) {
      chief = &invocation;
      part_of_chief = part;
    }
    program_before = invocation.program;
  }
  return chief == nullptr ? "" : name_of(*chief);
}

} // namespace cmdwake::shell
