#include "script_uses.hpp"

#include "cmdwake/shell/options.hpp"
#include "cmdwake/shell/sql.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::shell {

namespace {

// Where the path is not known, one line may still write a file and run it under the same name.
std::string path_or_spelling_of(const Word& word, const Invocation& invocation, std::string_view home) {
  const auto path = path_of(word, invocation.cwd, home);
  return path.empty() ? resolve_path("", word.text) : path;
}

class UseFinder {
public:
  UseFinder(const Invocation& invocation, std::string_view home) : m_invocation(invocation), m_home(home) {}

  void add(std::string_view file, std::string_view part = {}) {
    const Word word{.text = std::string{file}, .literal = !contains(file, '$')};
    uses.push_back({path_or_spelling_of(word, m_invocation, m_home), std::string{part}});
  }

  // With `< FILE` or `cat FILE |`.
  void add_input(const Invocation* source) {
    for (const auto& redirect : m_invocation.redirects) {
      if (redirect.op == "<") {
        add(redirect.target.text);
      }
    }
    if (source != nullptr && source->program == "cat") {
      for (const auto& word : source->arguments) {
        add(word.text);
      }
    }
  }

  // As in `-f a.sql`, `--file=a.sql` or ".read a.sql".
  void add_arguments_ending_in(std::string_view extension) {
    for (const auto& word : m_invocation.arguments) {
      const std::string_view text = word.text;
      if (text.ends_with(extension)) {
        add(text.substr(text.find_last_of("= ") + 1));
      }
    }
  }

  void add_package_scripts() {
    // npm also takes a workspace by its folder.
    const std::string_view folder_options =
        m_invocation.program == "npm" ? "--prefix -C -w --workspace" : "--prefix -C --dir --cwd";
    const Options options{m_invocation.arguments, folder_options};
    const auto& words = options.operands();
    if (options.has("--filter -F -g --global")) { // which package.json that means is not known
      return;
    }
    const auto file = in_folder(options.values(folder_options), "package.json");
    const std::string_view verb = words.empty() ? "install" : std::string_view{words[0]->text};
    if (listed(verb, "install i ci")) {
      if (words.size() <= 1 && !options.has("--ignore-scripts --version -v")) {
        for (const auto* name : {"preinstall", "install", "postinstall", "prepare"}) {
          add(file, name);
        }
      }
      return;
    }
    std::string name{verb};
    if (listed(verb, "run run-script") && words.size() > 1) {
      name = words[1]->text;
    } else if (!runs_script_without_run(verb)) {
      return;
    }
    for (const auto* stage : {"pre", "", "post"}) {
      add(file, stage + name);
    }
  }

  void add_targets_of_make() {
    const Options options{m_invocation.arguments, "-C --directory -f --file"};
    if (options.has("-n --dry-run --just-print --version")) {
      return;
    }
    Strings targets;
    for (const auto* word : options.operands()) {
      if (!contains(word->text, '=') && !whole_integer(word->text)) { // not a variable, nor a number of jobs
        targets.push_back(word->text);
      }
    }
    if (targets.empty()) {
      targets.emplace_back(k_first_target);
    }
    auto files = options.values("-f --file");
    if (files.empty()) {
      files = {"Makefile", "makefile", "GNUmakefile"};
    }
    for (const auto file : files) {
      for (const auto& target : targets) {
        add(in_folder(options.values("-C --directory"), file), target);
      }
    }
  }

  std::vector<ScriptUse> uses;

private:
  static std::string in_folder(const std::vector<std::string_view>& folders, std::string_view file) {
    return folders.empty() ? std::string{file} : format("{}/{}", folders.back(), file);
  }

  bool runs_script_without_run(std::string_view verb) const {
    if (m_invocation.program == "npm") {
      return listed(verb, "test start stop restart");
    }
    return m_invocation.program != "bun" || !listed(verb, "test build"); // those are bun's own
  }

  const Invocation& m_invocation;
  std::string_view m_home;
};

// Without the escapes that the shell or `printf` would take off.
std::string text_read_by(const Invocation& reader, const CommandLine& line) {
  auto words = input_of(reader, line);
  const bool has_a_line_for_each = !words.empty() && words.front().text == "%s\\n";
  std::string text;
  for (const auto& word : std::span{words}.subspan(has_a_line_for_each ? 1 : 0)) {
    if (contains(word.text, '\n')) {
      text += replace_all(word.text, "\\$", "$");
    } else {
      text += has_a_line_for_each ? word.text + "\n" : replace_all(word.text, "\\n", "\n") + " ";
    }
  }
  return text;
}

// As in `docker exec -i db psql < FILE`, where the file is one of ours.
bool starts_sql_client_elsewhere(const Invocation& invocation) {
  return listed(invocation.program, "docker podman docker-compose kubectl ssh") &&
         std::ranges::any_of(invocation.arguments, is_sql_client, &Word::text);
}

Language language_by_name(std::string_view path) {
  const auto name = base_name(path);
  const auto extension = contains(name, '.') ? lower(name.substr(name.rfind('.') + 1)) : "sh";
  if (listed(extension, "sh bash zsh ksh fish")) {
    return Language::shell;
  }
  if (listed(extension, "js mjs cjs ts mts")) {
    return Language::javascript;
  }
  if (extension == "py") {
    return Language::python;
  }
  if (extension == "ps1") {
    return Language::powershell;
  }
  return extension == "sql" ? Language::sql : Language::other;
}

Language language_by_first_line(std::string_view line) {
  for (const auto word : split(trim(line), ' ')) {
    const auto program = program_name(word);
    if (is_shell(program)) {
      return Language::shell;
    }
    if (is_powershell(program)) {
      return Language::powershell;
    }
    if (program.starts_with("python") || program == "uv") {
      return Language::python;
    }
    if (listed(program, "node bun deno tsx")) {
      return Language::javascript;
    }
  }
  return Language::other;
}

} // namespace

Language language_of(const ScriptUse& use, std::string_view text) {
  if (!use.part.empty()) {
    return Language::shell;
  }
  return text.starts_with("#!") ? language_by_first_line(before(text, "\n")) : language_by_name(use.path);
}

bool may_be_script(std::string_view path) {
  return language_by_name(path) != Language::other || base_name(path) == "package.json" ||
         path.ends_with(".mk");
}

std::vector<Writing> scripts_written_by_last(const CommandLine& line, std::string_view home) {
  const auto& last = line.invocations.back();
  std::vector<Writing> writings;
  const auto add = [&](const Word& file, Writing writing) {
    const bool may_list_packages = ends_with_any(file.text, {".txt", ".in", "pyproject.toml", "Pipfile"});
    if ((may_be_script(file.text) || may_list_packages) && !file.text.starts_with("/dev/")) {
      writing.path = path_or_spelling_of(file, last, home);
      writings.push_back(std::move(writing));
    }
  };
  if (listed(last.program, "cat echo printf")) {
    for (const auto& redirect : last.redirects) {
      if (listed(redirect.op, "> >>")) {
        const Invocation reader{.piped_from = line.invocations.size() - 1};
        add(redirect.target, {.text = text_read_by(reader, line), .is_whole_file = redirect.op == ">"});
      }
    }
  }
  if (!listed(last.program, "tee cp mv sed git")) {
    return writings;
  }
  const Options options{last.arguments, ""};
  const auto& operands = options.operands();
  if (operands.empty()) {
    return writings;
  }
  const auto& file = *operands.back();
  if (last.program == "tee") {
    add(file, {.text = text_read_by(last, line), .is_whole_file = !options.has("-a --append")});
  } else if (listed(last.program, "cp mv") && operands.size() == 2) {
    add(file, {.is_whole_file = true, .copy_of = path_or_spelling_of(*operands[0], last, home)});
  } else if (last.program == "sed" && options.has("-i --in-place")) {
    add(file, {});
  } else if (last.program == "git" && listed(operands[0]->text, "checkout restore")) {
    add(file, {.is_whole_file = true, .copy_of = ""});
  }
  return writings;
}

std::vector<ScriptUse> scripts_run_by(const Invocation& invocation, const Invocation* source,
                                      std::string_view home) {
  UseFinder finder{invocation, home};
  const auto& program = invocation.program;
  if (listed(program, "npm pnpm yarn bun")) {
    finder.add_package_scripts();
  } else if (listed(program, "make gmake")) {
    finder.add_targets_of_make();
  } else if (is_powershell(program)) {
    finder.add_arguments_ending_in(".ps1");
  } else if (is_sql_client(program) || starts_sql_client_elsewhere(invocation)) {
    finder.add_arguments_ending_in(".sql");
    finder.add_input(source);
    std::erase_if(finder.uses, [](const ScriptUse& use) { return !use.path.ends_with(".sql"); });
  } else if (is_shell(program) || is_interpreter(program)) {
    if (Options{invocation.arguments, ""}.operands().empty()) {
      finder.add_input(source);
    }
  } else if (!invocation.file.empty()) {
    finder.add(invocation.file);
  } else if (invocation.nested && contains(program, '.')) { // as in `uv run tidy.py`
    finder.add(program);
  }
  return std::move(finder.uses);
}

} // namespace cmdwake::shell
