#include "cmdwake/shell/invocation.hpp"

#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <array>

namespace cmdwake::shell {
namespace {

// A program that runs the rest of its arguments.
struct Wrapper {
  std::string_view programs;
  std::string_view valued;    // its options that take a value
  std::size_t operands = 0;   // of its own, before the command
  std::string_view inquiring; // options with which the rest is no command
};

constexpr std::array<Wrapper, 11> k_wrappers{{
    {"sudo doas", "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir", 0, "-l -v"},
    {"env", "-u -C --unset --chdir", 0, "-S"},
    {"timeout gtimeout", "-s -k --signal --kill-after", 1},
    {"xargs", "-I -n -P -L -d -a -E -s --max-args --max-procs --delimiter --arg-file"},
    {"nohup setsid builtin unbuffer caffeinate busybox corepack arch", ""},
    {"command", "", 0, "-v -V"},
    {"exec", "-a"},
    {"time", "-f -o --format --output"},
    {"nice ionice watch", "-n -c --adjustment --interval"},
    {"stdbuf", "-i -o -e"},
    {"flock", "-w -E --timeout", 1},
}};

std::string program_name(std::string_view word) {
  const auto name = base_name(word);
  const bool windows = name.size() > 4 && listed(lower(name.substr(name.size() - 4)), ".exe .cmd");
  return windows ? lower(name.substr(0, name.size() - 4)) : std::string{name};
}

bool is_powershell(std::string_view program) {
  return listed(lower(program), "powershell pwsh");
}

bool is_assignment(const Word& word) {
  const auto name = before(word.text, "=");
  return !name.empty() && name.size() < word.text.size() &&
         std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_'; });
}

// Sets the program and arguments from `words`, less any wrappers in front.
// `source` is what is piped into it, if anything.
void peel(std::span<const Word> words, const Invocation* source, Invocation& invocation) {
  bool takes_input = false;
  while (!words.empty()) {
    invocation.program = program_name(words.front().text);
    words = words.subspan(1);
    const auto* wrapper = std::ranges::find_if(
        k_wrappers, [&](const auto& w) { return listed(invocation.program, w.programs); });
    if (wrapper == k_wrappers.end()) {
      break;
    }
    const Options options{words, wrapper->valued, Options::Stop::at_first_operand};
    takes_input |= invocation.program == "xargs";
    if (options.has(wrapper->inquiring) || options.rest().size() <= wrapper->operands) {
      break;
    }
    for (words = options.rest().subspan(wrapper->operands); !words.empty() && is_assignment(words.front());
         words = words.subspan(1)) {
      invocation.assignments.push_back(words.front());
    }
  }
  invocation.arguments.assign(words.begin(), words.end());
  if (takes_input && source != nullptr && source->program == "echo" && !source->piped_from) {
    const auto echoed = Options{source->arguments, "", Options::Stop::at_first_operand}.rest();
    invocation.arguments.insert(invocation.arguments.end(), echoed.begin(), echoed.end());
  }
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

// The words that this invocation runs as shell code. `source` is what is piped into it, if anything.
std::vector<Word> code_run_by(const Invocation& invocation, const Invocation* source) {
  const auto& arguments = invocation.arguments;
  if (invocation.program == "eval") {
    return arguments;
  }
  if (is_powershell(invocation.program) || listed(invocation.program, "su cmd env")) {
    const auto flag = std::ranges::find_if(arguments, [](const Word& word) {
      return listed(lower(word.text), "-c -command /c") || word.text == "-S";
    });
    return {flag == arguments.end() ? flag : flag + 1, arguments.end()};
  }
  if (!is_shell(invocation.program)) {
    return {};
  }
  const Options options{arguments, "-o -O --rcfile --init-file", Options::Stop::at_first_operand};
  if (!options.rest().empty() && !options.has("-s") && options.rest().front().text != "-") {
    return options.has("-c") ? std::vector{options.rest().front()} : std::vector<Word>{};
  }
  auto texts = text_fed_to(invocation);
  if (!texts.empty() || source == nullptr) {
    return texts;
  }
  if (listed(source->program, "echo printf")) {
    const auto rest = Options{source->arguments, "", Options::Stop::at_first_operand}.rest();
    return {rest.begin(), rest.end()};
  }
  return source->program == "cat" ? text_fed_to(*source) : texts;
}

class Walker {
public:
  Walker(std::string_view home, std::size_t size) : m_home(home), m_budget(k_rereads * size + k_free_bytes) {}

  void walk(std::string_view text, const std::string& cwd, int nesting) {
    if (nesting > k_max_nesting || text.size() > m_budget) {
      line.understood = false;
      return;
    }
    m_budget -= text.size();
    auto script = parse(text);
    line.understood &= script.understood;

    std::vector<std::size_t> index_of; // nested scripts come in between, so indexes shift
    Strings folders{cwd};              // by depth: a `cd` ends with its subshell
    for (auto& command : script.commands) {
      folders.resize(static_cast<std::size_t>(command.depth) + 1, std::string{folders.back()});
      const auto shifted = [&](auto index) { return index ? std::optional{index_of[*index]} : std::nullopt; };
      Invocation invocation{.assignments = std::move(command.assignments),
                            .redirects = std::move(command.redirects),
                            .cwd = folders.back(),
                            .piped_from = shifted(command.piped_from),
                            .inside = shifted(command.inside),
                            .nested = nesting > 0};
      peel(command.words, source_of(invocation), invocation);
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

  void change_folder(const Invocation& invocation, std::string& cwd) const {
    if (listed(invocation.program, "cd pushd popd")) {
      const Options options{invocation.arguments, ""};
      if (options.operands().empty()) {
        cwd = invocation.program == "cd" ? m_home : "";
      } else {
        cwd = options.operands()[0]->text == "-" ? "" : path_of(*options.operands()[0], cwd, m_home);
      }
      cwd.resize(cwd.size() > k_max_path ? 0 : cwd.size());
    }
  }

  const Invocation* source_of(const Invocation& invocation) const {
    return invocation.piped_from ? &line.invocations[*invocation.piped_from] : nullptr;
  }

  void add(Invocation invocation, int nesting) {
    const auto code = code_run_by(invocation, source_of(invocation));
    const auto cwd = invocation.cwd;
    line.invocations.push_back(std::move(invocation));
    Strings texts;
    for (const auto& word : code) {
      // A word that is one substitution was parsed with the line, and what it yields is not known.
      if (word.literal || !starts_with_any(word.text, {"$(", "`"}) || !contains(")`", word.text.back())) {
        texts.push_back(word.text);
      }
    }
    if (nesting == 0) {
      line.code.insert(line.code.end(), code.begin(), code.end());
    }
    if (!texts.empty()) {
      walk(join(texts, " "), cwd, nesting + 1);
    }
  }

  std::string_view m_home;
  std::size_t m_budget;
};

} // namespace

bool makes_commits(const Invocation& invocation) {
  const auto words =
      invocation.program == "git" ? git_subcommand(invocation.arguments) : std::span<const Word>{};
  return !words.empty() && listed(words[0].text, "commit merge cherry-pick revert am");
}

bool is_shell(std::string_view program) {
  return listed(program, "sh bash zsh dash ash ksh fish");
}

CommandLine invocations_of(std::string_view command, const Place& place) {
  Walker walker{place.home, command.size()};
  walker.walk(command, place.cwd, 0);
  return std::move(walker.line);
}

std::string path_of(const Word& word, std::string_view cwd, std::string_view home) {
  std::string_view text = word.text;
  const auto first = before(text, "/");
  const bool from_home = first == "~" || (!word.literal && listed(first, "$HOME ${HOME}"));
  if (from_home || (!word.literal && listed(first, "$PWD ${PWD} $(pwd)"))) {
    cwd = from_home ? home : cwd;
    text = after(text, "/");
  }
  if (!word.literal && text.find_first_of("$`(") != npos) {
    return {};
  }
  auto path = resolve_path(cwd, text);
  return is_absolute(path) && !word.text.empty() ? path : std::string{};
}

std::string unwrap(const Strings& words) {
  if (words.size() >= 3) {
    const auto program = program_name(words.front());
    const auto flag = lower(words[words.size() - 2]);
    if ((is_shell(program) && words.size() == (listed(words[1], "-l --login") ? 4 : 3) &&
         listed(flag, "-c -lc")) ||
        (is_powershell(program) && listed(flag, "-c -command")) || (program == "cmd" && flag == "/c")) {
      return words.back();
    }
  }
  Strings quoted;
  std::ranges::transform(words, std::back_inserter(quoted), quote);
  return join(quoted, " ");
}

std::string unwrap(std::string_view line) {
  const auto script = parse(line);
  // Substitutions in a carelessly quoted script come after it, as commands of their own.
  const bool single = script.understood && std::ranges::count(script.commands, 0, &SimpleCommand::depth) == 1;
  if (single && script.commands[0].redirects.empty() && script.commands[0].assignments.empty()) {
    Strings words;
    for (const auto& word : script.commands[0].words) {
      words.push_back(word.text);
    }
    if (words.size() >= 3 && unwrap(words) == words.back()) {
      return words.back();
    }
  }
  return std::string{line};
}

} // namespace cmdwake::shell
