#include "cmdwake/git/run.hpp"

#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/process.hpp"

namespace cmdwake::git {

namespace {

Strings safe_environment() {
  auto variables = current_environment();
  std::erase_if(variables, [](const std::string& variable) {
    // The person's own settings stay, since safe.directory may be among them.
    return variable.starts_with("GIT_") && !starts_with_any(variable, {"GIT_EXEC_PATH=", "GIT_CONFIG_"});
  });
  // An empty list of allowed protocols stops a lazy fetch in releases that lack the variable for it.
  variables.insert(variables.end(), {"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1",
                                     "GIT_ALLOW_PROTOCOL=", "GIT_NO_REPLACE_OBJECTS=1",
                                     "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1"});
  return variables;
}

// The line that says what went wrong, without the hints around it.
std::string reason_in(std::string_view errors) {
  for (const auto line : split(errors, '\n')) {
    if (starts_with_any(line, {"fatal: ", "error: "})) {
      return std::string{after(line, ": ")};
    }
  }
  return std::string{before(trim(errors), "\n")};
}

} // namespace

Answer run_git(const std::string& root, const Strings& arguments, std::string input, const Strings& blanked,
               Duration timeout) {
  if (const auto tree = WorkTree::find(root); tree && tree->would_block_git()) {
    return {.failure = "a file in .git is a pipe or a device, on which git would wait"};
  }
  // PATH may lead into the work tree, as to .venv/bin or node_modules/.bin.
  const auto program = find_program("git", root == "/" ? "" : root);
  if (program.empty()) {
    return {.failure = "git is not installed, or not on PATH"};
  }
  // `-c` outranks every settings file. GIT_CONFIG_COUNT would too, but git ignores it before 2.31.
  Strings words{program, "--no-pager", "-C", root};
  for (const auto* setting : {"core.fsmonitor=", "core.hooksPath=/dev/null", "log.showSignature=false",
                              "i18n.logOutputEncoding=UTF-8"}) {
    words.insert(words.end(), {"-c", setting});
  }
  for (const auto& name : blanked) {
    if (contains(name, '=')) { // `-c` would take the rest of the name for the value
      return {.failure = format("the setting {} could start a program, and cannot be switched off", name)};
    }
    words.insert(words.end(), {"-c", name + "="});
  }
  append(words, arguments);

  auto result = run_to_end({std::move(words), safe_environment(), std::move(input), timeout});
  if (!result.started) {
    return {.failure = format("{} cannot be started", program)};
  }
  if (!result.succeeded) {
    return {.failure = reason_in(result.errors)};
  }
  return {.succeeded = true, .output = std::move(result.output)};
}

} // namespace cmdwake::git
