#include "cmdwake/shell/invocation.hpp"

#include "cmdwake/shell/options.hpp"
#include "cmdwake/shell/powershell.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "launchers.hpp"
#include "script_uses.hpp"
#include "variables.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::shell {
namespace {

bool is_assignment(const Word& word) {
  const auto name = before(word.text, "=");
  return !name.empty() && name.size() < word.text.size() &&
         std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_'; });
}

// The words that an `echo` or a `printf` prints.
std::span<const Word> words_printed_by(const Invocation& invocation) {
  return Options{invocation.arguments, "", Options::Stop::at_first_operand}.rest();
}

// Sets the program and arguments from `words`, less any wrappers in front.
// `source` is what is piped into it, if anything. Returns the program as it was spelled.
std::string_view set_program(std::span<const Word> words, const Invocation* source, Invocation& invocation) {
  bool through_xargs = false;
  std::string_view spelling;
  while (!words.empty()) {
    spelling = words.front().text;
    invocation.program = program_name(words.front().text);
    words = words.subspan(1);
    const auto wrapped = command_wrapped_by(invocation.program, words);
    if (wrapped.empty()) {
      break;
    }
    through_xargs |= invocation.program == "xargs";
    words = wrapped;
    while (!words.empty() && is_assignment(words.front())) {
      invocation.assignments.push_back(words.front());
      words = words.subspan(1);
    }
  }
  invocation.arguments.assign(words.begin(), words.end());
  // `echo a b | xargs rm` runs `rm a b`.
  if (through_xargs && source != nullptr && source->program == "echo" && !source->piped_from) {
    const auto echoed = words_printed_by(*source);
    append(invocation.arguments, echoed);
  }
  return spelling;
}

std::vector<Word> text_fed_to(const Invocation& invocation) {
  std::vector<Word> texts;
  for (const auto& redirect : invocation.redirects) {
    if (redirect.is_text()) {
      texts.push_back(redirect.target);
    }
  }
  return texts;
}

std::vector<Word> input_from(const Invocation& invocation, const Invocation* source) {
  auto texts = text_fed_to(invocation);
  if (!texts.empty() || source == nullptr) {
    return texts;
  }
  if (listed(source->program, "echo printf")) {
    const auto printed = words_printed_by(*source);
    return {printed.begin(), printed.end()};
  }
  if (source->program == "cat") {
    return text_fed_to(*source);
  }
  return {};
}

// The words that this invocation runs as shell code. `source` is what is piped into it, if anything.
std::vector<Word> code_run_by(const Invocation& invocation, const Invocation* source) {
  const auto& arguments = invocation.arguments;
  if (invocation.program == "eval") {
    return arguments;
  }
  if (is_powershell(invocation.program) || listed(invocation.program, "su cmd env")) {
    const auto flag = std::ranges::find_if(arguments, [](const Word& word) {
      return listed(lower(word.text), "-c -command /c //c") || word.text == "-S";
    });
    if (flag == arguments.end()) {
      return {};
    }
    return {flag + 1, arguments.end()};
  }
  if (!is_shell(invocation.program)) {
    return {};
  }
  const Options options{arguments, "-o -O --rcfile --init-file", Options::Stop::at_first_operand};
  const bool reads_stdin = options.rest().empty() || options.has("-s") || options.rest().front().text == "-";
  if (reads_stdin) {
    return input_from(invocation, source);
  }
  if (options.has("-c")) {
    return {options.rest().front()};
  }
  return {}; // it runs a file
}

bool is_one_substitution(const Word& word) {
  return !word.literal && starts_with_any(word.text, {"$(", "`"}) && contains(")`", word.text.back());
}

// `spelling` is the text of one of the words.
void note_lead(std::span<const Word> words, std::string_view spelling, Invocation& invocation) {
  for (const auto& word : invocation.assignments) {
    invocation.lead += word.text + " ";
  }
  for (const auto& word : words) {
    if (word.text.data() == spelling.data()) {
      break;
    }
    invocation.lead += word.text + " ";
  }
  if (!invocation.lead.empty() || !invocation.file.empty()) {
    invocation.lead += spelling;
  }
}

// Fills in the usual ways in which a script asks for the folder that it lies in.
std::string with_own_folder(std::string text, std::string_view path) {
  const auto folder = parent_of(path);
  if (folder.empty() || quote(folder) != folder) {
    return text;
  }
  for (const auto* self : {"$0", "\"$0\"", "\"${BASH_SOURCE[0]}\""}) {
    text = replace_all(text, format("$(dirname {})", self), folder);
  }
  return text;
}

// What an invocation passes on to those that it starts.
struct Context {
  std::string cwd;
  int nesting = 0;
  Site site = Site::here;
  std::string script;
};

// Lists the invocations of a command line, and of each script that it gives to a shell.
class Walker {
public:
  enum class Reading { as_written, behind };

  Walker(std::string_view home, std::size_t size, Reading reading, ScriptSource earlier = {})
      : m_home(home), m_budget(k_rereads * size + k_free_bytes), m_looks_behind(reading == Reading::behind),
        m_earlier(std::move(earlier)) {}

  void walk(std::string_view text, const Context& context) {
    const auto nesting = context.nesting;
    if (nesting > k_max_nesting || text.size() > m_budget) {
      line.understood = false;
      return;
    }
    m_budget -= text.size();
    auto script = parse(text);
    line.understood &= script.understood;

    std::vector<std::size_t> index_of; // nested scripts come in between, so indexes shift
    Strings folders{context.cwd};      // by depth: a `cd` ends with its subshell
    for (auto& command : script.commands) {
      folders.resize(static_cast<std::size_t>(command.depth) + 1, std::string{folders.back()});
      if (m_looks_behind) {
        if (!command.words.empty()) {
          m_variables.note_loop(text.substr(0, command.words[0].begin));
        }
        m_variables.expand(command);
      }
      Invocation invocation{.assignments = std::move(command.assignments),
                            .redirects = std::move(command.redirects),
                            .cwd = folders.back(),
                            .nested = nesting > 0,
                            .site = context.site,
                            .script = context.script};
      if (command.piped_from) {
        invocation.piped_from = index_of[*command.piped_from];
      }
      if (command.inside) {
        invocation.inside = index_of[*command.inside];
      }
      const auto spelling = set_program(command.words, source_of(invocation), invocation);
      if (contains(spelling, '/')) {
        invocation.file = spelling;
      }
      if (m_looks_behind) {
        note_lead(command.words, spelling, invocation);
      }
      change_folder(invocation, folders.back());
      index_of.push_back(line.invocations.size());
      add(std::move(invocation), nesting);
    }
  }

  CommandLine line;

private:
  // `eval eval eval ...` would otherwise have the whole line read once for each level.
  static constexpr std::size_t k_rereads = 8;
  static constexpr std::size_t k_free_bytes = 65536;
  static constexpr std::size_t k_max_path = 4096;
  static constexpr std::size_t k_max_writings = 200; // each program that runs is compared with them all
  static constexpr int k_max_launch_depth = 8;       // each level copies the words

  void change_folder(const Invocation& invocation, std::string& cwd) const {
    if (!listed(lower(invocation.program), "cd pushd popd set-location push-location pop-location")) {
      return;
    }
    const Options options{invocation.arguments, ""};
    const auto& operands = options.operands();
    if (operands.empty() && invocation.program == "cd") {
      cwd = m_home;
    } else if (operands.empty() || operands.front()->text == "-") {
      cwd.clear(); // an earlier folder, which we do not track
    } else {
      cwd = path_of(*operands.front(), cwd, m_home);
    }
    if (cwd.size() > k_max_path) {
      cwd.clear();
    }
  }

  const Invocation* source_of(const Invocation& invocation) const {
    return invocation.piped_from ? &line.invocations[*invocation.piped_from] : nullptr;
  }

  void add(Invocation invocation, int nesting) {
    const auto code = code_run_by(invocation, source_of(invocation));
    const Context inner{invocation.cwd, nesting + 1, invocation.site, invocation.script};
    const bool is_for_windows =
        m_looks_behind && (is_powershell(invocation.program) || invocation.program == "cmd");
    line.invocations.push_back(std::move(invocation));
    Strings texts;
    for (const auto& word : code) {
      // A word that is one substitution was parsed with the line, and what it yields is not known.
      if (!is_one_substitution(word)) {
        texts.push_back(word.text);
      }
    }
    if (nesting == 0) {
      append(line.code, code);
    }
    if (!texts.empty()) {
      const auto text = join(texts, " ");
      walk(is_for_windows ? from_powershell(text) : text, inner);
    } else if (m_looks_behind) {
      look_behind_last(inner);
    }
  }

  std::string input_text(const Invocation& invocation) const {
    std::string text;
    for (const auto& word : input_of(invocation, line)) {
      text += word.text + " ";
    }
    return text;
  }

  // What the line or an earlier call wrote into the script; empty if neither did.
  std::string excerpt_for(const ScriptUse& use) {
    std::string own;
    bool is_all_own = false;
    for (const auto& writing : line.writings) {
      if (writing.path == use.path) {
        is_all_own = is_all_own || writing.is_whole_file;
        write_into(own, writing);
      }
    }
    auto earlier = is_all_own || !m_earlier ? std::string{} : m_earlier(use);
    if (!earlier.empty()) {
      if (std::ranges::count(line.scripts, use, &CommandLine::ScriptRun::use) == 0) {
        m_budget += k_rereads * earlier.size();
        line.scripts.push_back({use, earlier});
      }
      earlier += '\n';
    }
    return own.empty() ? earlier : earlier + excerpt_of(use, own);
  }

  // Adds what the script's text would do if it were given inline. Returns whether that is all that the runner
  // starts.
  bool walk_script(const ScriptUse& use, std::size_t runner, Context inner) {
    constexpr std::size_t k_max_uses = 1000;
    // A script is read once, unless the line has written something since. That also ends a loop of scripts.
    if (m_uses.size() >= k_max_uses || !m_uses.emplace(use.path, use.part, line.writings.size()).second) {
      return false;
    }
    const auto text = excerpt_for(use);
    if (text.empty()) {
      return false;
    }
    if (std::ranges::count(line.scripts, use, &CommandLine::ScriptRun::use) != 0) {
      inner.script = use.path;
    }
    const auto give_to = [&](std::string program, std::string option) {
      add({.program = std::move(program),
           .arguments = {{std::move(option)}, {text}},
           .cwd = inner.cwd,
           .nested = true,
           .site = inner.site,
           .script = inner.script},
          inner.nesting);
    };
    switch (language_of(use, text)) {
    case Language::shell: walk(with_own_folder(text, use.path), inner); break;
    case Language::powershell: walk(from_powershell(text), inner); break;
    case Language::python: give_to("python", "-c"); break;
    case Language::javascript: give_to("node", "-e"); break;
    case Language::sql:
      line.invocations[runner].redirects.push_back({"<<", {text}});
      line.invocations[runner].script = inner.script;
      return false; // the runner may pass it on
    case Language::other: break;
    }
    return true;
  }

  bool walk_scripts_of_last(const Context& inner) {
    const auto runner = line.invocations.size() - 1;
    const auto& outer = line.invocations[runner];
    bool any_is_known = false;
    for (const auto& use : scripts_run_by(outer, source_of(outer), m_home)) {
      any_is_known = walk_script(use, runner, inner) || any_is_known;
    }
    return any_is_known;
  }

  void look_behind_last(Context inner) {
    m_variables.note(line.invocations.back());
    if (line.writings.size() < k_max_writings) {
      append(line.writings, scripts_written_by_last(line, m_home));
    }
    if ((m_earlier || !line.writings.empty()) && walk_scripts_of_last(inner)) {
      return;
    }
    const auto& outer = line.invocations.back();
    inner.script = outer.script;
    const auto launch = launch_by(outer);
    if (!launch) {
      return;
    }
    if (launch->site != Site::here) {
      inner.site = launch->site;
      inner.cwd.clear();
    }
    if (launch->kind == Launch::Kind::shell_code) {
      const bool is_bare_shell = launch->code.empty() || is_shell(trim(before(launch->code, " -s")));
      const auto input = is_bare_shell ? input_text(outer) : "";
      const auto first = line.invocations.size();
      const auto outer_index = first - 1;
      walk(input.empty() ? launch->code : input, inner);
      // An interpreter's input is its source, and not that of the commands in it.
      if (input.empty() && line.invocations.size() > first &&
          !is_interpreter(line.invocations[outer_index].program)) {
        pass_input_on(line.invocations[outer_index], line.invocations[first]);
      }
    } else if (inner.nesting <= k_max_launch_depth) {
      add(started_by(outer, *launch, inner), inner.nesting);
    } else {
      line.understood = false;
    }
  }

  static void pass_input_on(const Invocation& outer, Invocation& inner) {
    inner.piped_from = outer.piped_from;
    inner.inside = outer.inside;
    std::ranges::copy_if(outer.redirects, std::back_inserter(inner.redirects), &Redirect::is_text);
  }

  static Invocation started_by(const Invocation& outer, const Launch& launch, const Context& context) {
    Invocation inner{.assignments = outer.assignments,
                     .cwd = context.cwd,
                     .nested = true,
                     .site = context.site,
                     .script = context.script};
    pass_input_on(outer, inner);
    auto words = launch.words;
    while (words.size() > 1 && is_assignment(words.front())) {
      inner.assignments.push_back(words.front());
      words = words.subspan(1);
    }
    const auto spelling = set_program(words, nullptr, inner);
    if (launch.kind == Launch::Kind::package) {
      inner.program = program_name(program_of_package(spelling));
    } else if (launch.kind == Launch::Kind::script_file || contains(spelling, '/')) {
      inner.file = spelling;
    }
    return inner;
  }

  std::string_view m_home;
  std::size_t m_budget;
  bool m_looks_behind;
  Variables m_variables;
  ScriptSource m_earlier;
  std::set<std::tuple<std::string, std::string, std::size_t>> m_uses;
};

} // namespace

bool makes_commits(const Invocation& invocation) {
  if (invocation.program == "jj") {
    const auto words =
        Options{invocation.arguments, "-R --repository", Options::Stop::at_first_operand}.rest();
    return !words.empty() && listed(words[0].text, "commit ci new squash");
  }
  if (invocation.program != "git") {
    return false;
  }
  const auto words = git_subcommand(invocation.arguments);
  if (words.empty()) {
    return false;
  }
  const bool continues_rebase = words[0].text == "rebase" && Options{words, ""}.has("--continue");
  return continues_rebase || listed(words[0].text, "commit merge cherry-pick revert am pull");
}

std::string program_name(std::string_view word) {
  const auto name = base_name(word);
  const bool has_windows_suffix = name.size() > 4 && listed(lower(name.substr(name.size() - 4)), ".exe .cmd");
  if (has_windows_suffix) {
    return lower(name.substr(0, name.size() - 4));
  }
  return std::string{name};
}

bool is_powershell(std::string_view program) {
  return listed(lower(program), "powershell pwsh");
}

bool is_shell(std::string_view program) {
  return listed(program, "sh bash zsh dash ash ksh fish");
}

bool is_interpreter(std::string_view program) {
  return program.starts_with("python") || listed(program, "py perl ruby node php tsx ts-node");
}

CommandLine invocations_of(std::string_view command, const Place& place) {
  Walker walker{place.home, command.size(), Walker::Reading::as_written};
  walker.walk(command, {place.cwd});
  return std::move(walker.line);
}

CommandLine invocations_behind(std::string_view command, const Place& place, const ScriptSource& earlier) {
  Walker walker{place.home, command.size(), Walker::Reading::behind, earlier};
  walker.walk(command, {place.cwd});
  return std::move(walker.line);
}

std::vector<Word> input_of(const Invocation& invocation, const CommandLine& line) {
  return input_from(invocation, invocation.piped_from ? &line.invocations[*invocation.piped_from] : nullptr);
}

std::string path_of(const Word& word, std::string_view cwd, std::string_view home) {
  std::string_view text = word.text;
  const auto first = before(text, "/");
  const bool from_home = first == "~" || (!word.literal && listed(first, "$HOME ${HOME}"));
  const bool from_cwd = !word.literal && listed(first, "$PWD ${PWD} $(pwd)");
  const bool from_temporary = !word.literal && listed(first, "$TMPDIR ${TMPDIR}");
  if (from_home || from_cwd || from_temporary) {
    text = after(text, "/");
  }
  if (from_temporary) {
    cwd = "/tmp";
  }
  if (!word.literal && text.find_first_of("$`(") != npos) {
    return {};
  }
  auto path = resolve_path(from_home ? home : cwd, text);
  if (word.text.empty() || !is_absolute(path)) {
    return {};
  }
  // resolve_path() leaves a path with a drive as it is.
  const bool has_dots = contains(path, "..") || path.ends_with('.') || contains_any(path, {"\\./", "/./"});
  if (has_drive(path) && (has_dots || path.ends_with('/'))) {
    return path.substr(0, 2) + resolve_path("/", with_slashes(path.substr(2)));
  }
  return path;
}

} // namespace cmdwake::shell
