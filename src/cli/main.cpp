#include "cmdwake/cli/help.hpp"
#include "cmdwake/cli/hook.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/render/pager.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace cmdwake::cli {
namespace {

constexpr int k_error_status = 2;

// The command that someone who typed `name` most likely wants; empty if there is no telling.
std::string suggestion_for(const std::string& name) {
  if (listed(name, "log list ls search history")) {
    return "query";
  }
  if (name == "status") {
    return "doctor";
  }
  Strings names;
  for (const auto& entry : commands()) {
    names.emplace_back(entry.name);
  }
  return closest(name, names);
}

const CommandEntry& find_command(const std::string& name) {
  const auto found = std::ranges::find(commands(), name, &CommandEntry::name);
  if (found != commands().end()) {
    return *found;
  }
  const auto meant = suggestion_for(name);
  throw Error{format("cannot run \"{}\"", name), "there is no such command",
              meant.empty() ? "`cmdwake --help` lists them" : format("did you mean `cmdwake {}`?", meant)};
}

// Brings the command to the front of `cmdwake --db PATH query`, and makes `help query` `query --help`.
void normalise(Strings& words) {
  std::ptrdiff_t command_at = 0;
  if (words[0] == "--db") {
    command_at = 2;
  } else if (words[0].starts_with("--db=")) {
    command_at = 1;
  }
  if (command_at > 0 && command_at < std::ssize(words)) {
    const auto command = words.begin() + command_at;
    std::rotate(words.begin(), command, command + 1);
  }
  if (words[0] == "help") {
    words = words.size() > 1 ? Strings{words[1], "--help"} : Strings{"--help"};
  }
}

// True also if an option that we do not know comes before the word "hook".
bool is_meant_as_hook(const Strings& words) {
  return words[0] == "hook" || (words[0].starts_with('-') && std::ranges::count(words, "hook") != 0);
}

int run(const std::string& program, const Strings& words) {
  render::Terminal out{STDOUT_FILENO};
  if (listed(words[0], "--help -h")) {
    print_overview(out);
  } else if (listed(words[0], "--version -V version")) {
    out.line("cmdwake " CMDWAKE_VERSION);
  } else {
    const auto command = definition_of(find_command(words[0]));
    auto arguments = parse_arguments(command, {words.begin() + 1, words.end()});
    arguments.program = program;
    if (!arguments.has("--help")) {
      return command.run(arguments);
    }
    print_help(out, command);
  }
  out.flush();
  return 0;
}

int run_and_report(const std::string& program, Strings words) {
  if (words.empty()) { // not status 2, which would block an agent that dropped the hook's arguments
    render::Terminal err{STDERR_FILENO};
    print_overview(err);
    return 1;
  }
  normalise(words);
  try {
    return run(program, words);
  } catch (const render::ReaderGone&) {
    return 0;
  } catch (const Error& error) {
    report(error);
  } catch (const std::exception& error) {
    report({"unexpected failure", error.what(), "if it is not a lack of memory, please report it as a bug"});
  }
  if (!is_meant_as_hook(words)) {
    return k_error_status;
  }
  // A hook that fails must not stop the agent: it reads its input to the end, and never exits 2.
  drain_stdin(std::ranges::count(words, "--tee") != 0);
  return 1;
}

} // namespace
} // namespace cmdwake::cli

int main(int count, char** words) { // NOLINT(bugprone-exception-escape): only a lack of memory can
  // A closed pipe and a file size limit are errors to handle, not reasons to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (count < 1 || !cmdwake::reserve_standard_descriptors()) {
    return 1;
  }
  const int status = cmdwake::cli::run_and_report(words[0], {words + 1, words + count});
  cmdwake::render::finish_pager();
  return status;
}
