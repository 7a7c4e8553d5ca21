#pragma once

#include "cmdwake/model/effects.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/shell/scripts.hpp"

#include <span>

namespace cmdwake::shell {

// Where a program runs.
enum class Site { here, throwaway_container, container, other_host };

// A program that a command line starts, seen through wrappers such as `sudo`, `env`, `xargs` and `sh -c`.
struct Invocation {
  std::string program; // without folder or `.exe`; empty for bare assignments and redirections
  std::vector<Word> arguments;
  std::vector<Word> assignments;
  std::vector<Redirect> redirects;
  std::string cwd;                       // after any earlier `cd`; empty if that leads somewhere unknown
  std::optional<std::size_t> piped_from; // the invocation whose output it reads
  std::optional<std::size_t> inside;     // the invocation in whose words it is a substitution
  bool nested = false; // from text given to a shell, so its words' positions are not those of the line
  std::string file;    // what is run, if it is named by a path or is a script given to an interpreter

  // Only invocations_behind() sets these.
  std::string lead; // the assignments and wrappers, and the program as it was spelled, if that is more
  Site site = Site::here;
  std::string script; // the path of the script in which it stands; empty if it stands in the line
};

// Where a command line starts. Empty means not known.
struct Place {
  std::string cwd;
  std::string home;
};

struct CommandLine {
  std::vector<Invocation> invocations; // `piped_from` and `inside` are indexes into this
  std::vector<Word> code;              // the words and heredocs of the line that a shell runs as commands
  bool understood = true;              // false if a part could only be scanned for words

  // Only invocations_behind() sets these.
  struct ScriptRun {
    ScriptUse use;
    std::string excerpt;
  };
  std::vector<ScriptRun> scripts; // that earlier calls wrote
  std::vector<Writing> writings;  // as by `cat > FILE <<EOF`, to files that may be scripts or list packages
};

CommandLine invocations_of(std::string_view command, const Place& place = {});

// The same, but it also fills in the variables that the line sets, and adds the programs that are started
// through `npx`, `uv run`, `docker exec`, `ssh HOST`, an interpreter, or a script that the line or an
// earlier call wrote. Each follows the program that starts it.
CommandLine invocations_behind(std::string_view command, const Place& place,
                               const ScriptSource& earlier = {});

// What it reads on standard input, as far as the command line shows.
std::vector<Word> input_of(const Invocation& invocation, const CommandLine& line);

// The strings in quotes that a program's source passes first to `function`, which ends in a bracket. Each
// comes with the text that follows it.
std::vector<std::pair<std::string_view, std::string_view>> strings_passed_to(std::string_view function,
                                                                             std::string_view source);

// The absolute path that a word stands for, with `~`, $HOME and $PWD filled in; empty if it depends on
// anything else, or is relative and `cwd` is not known.
std::string path_of(const Word& word, std::string_view cwd, std::string_view home);

// Whether it is a command of git or jj that makes commits.
bool makes_commits(const Invocation& invocation);

// Without its folder, or the .exe or .cmd of Windows.
std::string program_name(std::string_view word);
bool is_powershell(std::string_view program);
bool is_shell(std::string_view program);
// Of a language other than the shell's, such as python3.12 or node.
bool is_interpreter(std::string_view program);

} // namespace cmdwake::shell
