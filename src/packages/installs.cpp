#include "cmdwake/packages/installs.hpp"

#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/path.hpp"
#include "installer_run.hpp"
#include "package_spec.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

using shell::Options;

// The words after the installer's verb; nothing if they do not start with its group and verb.
std::optional<Words> after_verb(const Installer& installer, Words words) {
  for (const auto expected : {installer.group, installer.verbs}) {
    if (expected.empty()) {
      continue;
    }
    words = Options{words, installer.manager->valued, Options::Stop::at_first_operand}.rest();
    if (words.size() > 2 && words[0].text == "workspace") { // yarn workspace NAME add
      words = words.subspan(2);
    } else if (!words.empty() && words[0].text.starts_with('+')) { // cargo +nightly add
      words = words.subspan(1);
    }
    if (words.empty() || !listed(words[0].text, expected)) {
      return std::nullopt;
    }
    words = words.subspan(1);
  }
  return words;
}

// Where a program runs, and within how many others.
struct Nesting {
  std::string_view cwd; // empty if not known
  int depth = 0;

  Nesting inner() const { return {cwd, depth + 1}; }
  Nesting elsewhere() const { return {{}, depth + 1}; }
};

void read_program(std::string_view program, Words words, Installs& installs, Nesting nesting);

// docker, ssh and their like have too many options to know, so each word is tried as the start of the
// command.
void read_remote_command(Words words, Installs& installs, Nesting nesting) {
  constexpr std::size_t k_max_own_words = 64;
  const auto known = installs.runs.size();
  for (std::size_t i = 0; i < std::min(words.size(), k_max_own_words) && installs.runs.size() == known; ++i) {
    read_program(base_name(words[i].text), words.subspan(i + 1), installs, nesting.elsewhere());
  }
}

// `AGENT mcp add NAME -- npx -y PACKAGE` has the agent fetch and run the package at each start.
void read_mcp_server(Words words, Installs& installs, Nesting nesting) {
  if (words[1].text == "add") {
    read_remote_command(words.subspan(2), installs, nesting);
    return;
  }
  for (const auto& word : words.subspan(2)) {
    const JsonDocument server{word.text};
    std::vector<shell::Word> arguments;
    for (auto& argument : server.root()["args"].texts()) {
      arguments.push_back({.text = std::move(argument)});
    }
    read_program(base_name(server.root()["command"].text()), arguments, installs, nesting.elsewhere());
  }
}

// `python -m pip`, also written as `-Im pip` or `-mpip`.
void read_python_module(Words words, Installs& installs, Nesting nesting) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i].text;
    const bool is_option_value = i > 0 && listed(words[i - 1].text, "-W -X");
    if (!word.starts_with('-') && !is_option_value) {
      return;
    }
    const bool module_is_next = word.ends_with('m') && !word.starts_with("--") && i + 1 < words.size();
    if (module_is_next) {
      read_program(words[i + 1].text, words.subspan(i + 2), installs, nesting.inner());
      return;
    }
    if (word.starts_with("-m")) {
      read_program(word.substr(2), words.subspan(i + 1), installs, nesting.inner());
      return;
    }
  }
}

void read_program(std::string_view program, Words words, Installs& installs, Nesting nesting) {
  constexpr int k_max_nesting = 4;
  if (nesting.depth > k_max_nesting) {
    return;
  }
  program = without_version(program);
  if (nesting.depth == 0 && listed(program, "docker podman docker-compose kubectl ssh")) {
    read_remote_command(words, installs, nesting);
    return;
  }
  if (nesting.depth == 0 && words.size() > 2 && words[0].text == "mcp" &&
      listed(words[1].text, "add add-json")) {
    read_mcp_server(words, installs, nesting);
    return;
  }
  if (listed(program, "python py pypy") || program.starts_with('$')) { // as in `$PYTHON -m pip`
    read_python_module(words, installs, nesting);
    return;
  }
  for (const auto& installer : installers()) {
    const auto arguments = listed(program, installer.programs) ? after_verb(installer, words) : std::nullopt;
    if (!arguments) {
      continue;
    }
    const auto leading = words.first(words.size() - arguments->size());
    const auto command = read_installer_run(installer, leading, *arguments, nesting.cwd, installs);
    if (!command.empty()) {
      read_program(base_name(command[0].text), command.subspan(1), installs, nesting.inner());
    }
    return;
  }
}

bool sounds_like_setup(std::string_view name) {
  const auto lowered = lower(name);
  return std::ranges::any_of(split(k_setup_words, ' '), [&](auto word) { return contains(lowered, word); });
}

// `./setup.sh`, `bash scripts/bootstrap` or `npm run install:all`.
bool starts_setup_script(const shell::Invocation& invocation) {
  const bool takes_script =
      shell::is_shell(invocation.program) || listed(invocation.program, "source . npm pnpm yarn bun");
  if (!takes_script) {
    const bool is_other_tool = listed(invocation.program, "install uninstall");
    return !is_other_tool && sounds_like_setup(invocation.program);
  }
  const Options options{invocation.arguments, "-c"};
  const auto& operands = options.operands();
  const std::size_t script = !operands.empty() && operands[0]->text == "run" ? 1 : 0;
  return script < operands.size() && !listed(operands[script]->text, "install uninstall") &&
         sounds_like_setup(base_name(operands[script]->text));
}

void note_script(const shell::Invocation& invocation, Installs& installs) {
  std::string folder = invocation.cwd;
  if (listed(invocation.program, k_task_runners)) {
    const Options options{invocation.arguments, "-C --directory -f -j"};
    if (options.has("-n --dry-run --just-print --list --help")) {
      return;
    }
    for (const auto other : options.values("-C --directory")) {
      folder = resolve_path(folder, other);
    }
    installs.script_echoes = true;
  } else if (!starts_setup_script(invocation)) {
    return;
  }
  installs.script = {.cwd = folder};
  for (const auto ecosystem : split("pypi npm cargo go", ' ')) {
    add_unique(installs.ecosystems, ecosystem);
  }
}

} // namespace

void add_installs(const shell::CommandLine& line, Installs& installs) {
  for (const auto& invocation : line.invocations) {
    read_program(invocation.program, invocation.arguments, installs, {invocation.cwd});
    add_index_settings(invocation, installs);
  }
}

Installs installs_in(const shell::CommandLine& line) {
  Installs installs;
  add_installs(line, installs);
  for (const auto& invocation : line.invocations) {
    note_script(invocation, installs);
  }
  return installs;
}

} // namespace cmdwake::packages
