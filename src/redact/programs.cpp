#include "programs.hpp"

#include "cmdwake/redact/password_options.hpp"
#include "cmdwake/util/path.hpp"
#include "scan.hpp"
#include "values.hpp"
#include "words.hpp"

#include <unordered_set>

namespace cmdwake::redact {
namespace {

using Position = PasswordOption::Position;
using Arguments = std::span<const CommandWord>;

constexpr std::string_view k_runners =
    "sudo doas env time timeout nohup nice exec command xargs watch stdbuf flock ssh sshpass docker podman "
    "nerdctl docker-compose kubectl oc lxc vagrant ddev npx uv uvx poetry pipx bundle python python3 xcrun";
// After one of these, a word such as `mysql` is a file, and an option such as -p is not a password.
constexpr std::string_view k_everyday_programs =
    "ls cp mv rm cat find grep rg mkdir tar du ps rsync scp sftp ssh git make sh bash echo printf which man "
    "apt apt-get brew pip npm node go systemctl service chown chmod tee psql pg_dump";

std::string_view program_in(std::string_view word) {
  return before(base_name(word), ".exe");
}

bool is_short_option(std::string_view word) {
  return word.size() >= 2 && word[0] == '-' && word[1] != '-';
}

// Whether `word` is a few short options in one, as in `curl -sSu`.
bool is_cluster(std::string_view word) {
  constexpr std::size_t k_longest_cluster = 7;
  return is_short_option(word) && word.size() <= k_longest_cluster &&
         std::ranges::all_of(word.substr(1), is_alpha);
}

bool gives_any(std::string_view word, std::string_view wanted) {
  const auto is_wanted = [&](char letter) { return listed(std::string{'-', letter}, wanted); };
  return listed(before(word, "="), wanted) ||
         (is_cluster(word) && std::ranges::any_of(word.substr(1), is_wanted));
}

// The program's own arguments end where the next program starts: `sshpass -e ssh -p 22`.
Arguments own_arguments(Arguments words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_user_or_host = i > 0 && listed(words[i - 1].text(), "-u -U --user --username -h --host");
    if (!is_user_or_host && listed(words[i].text(), k_everyday_programs)) {
      return words.first(i);
    }
  }
  return words;
}

// The value that is part of the option's own word, if any.
std::string_view attached_value(const PasswordOption& known, std::string_view word) {
  for (const auto option : split(known.options, ' ')) {
    if (!word.starts_with(option)) {
      continue;
    }
    const auto rest = word.substr(option.size());
    if (known.place == Position::attached) {
      return rest;
    }
    if (rest.starts_with('=')) {
      return rest.substr(1);
    }
    // openssl's -kfile is an option of its own.
    if (option.size() == 2 && !is_cluster(word)) {
      return rest;
    }
  }
  return {};
}

bool wants_next_word(const PasswordOption& known, std::string_view word) {
  const bool ends_cluster = is_cluster(word) && listed(std::string{'-', word.back()}, known.options);
  return known.place == Position::value && (listed(word, known.options) || ends_cluster);
}

void report_password(const PasswordOption& known, const CommandWord& word, std::string_view value,
                     Spans& found) {
  const auto* const rule = known.place == Position::input ? "piped-password" : "password-option";
  if (contains(value, k_mask_start)) {
    return;
  }
  if (known.lead.empty()) {
    const bool is_port_mapping = contains(value, ':') && value.find_first_not_of("0123456789.:") == npos;
    if (!is_port_mapping) {
      word.report_if_secret(value, Secrecy::certain, rule, found);
    }
  } else if (known.lead == "=") { // the name before it may be anything, so the value has to tell
    word.report_if_secret(after(value, "="), Secrecy::unless_word, rule, found);
  } else if (known.lead == "/") { // Oracle's user/SECRET@database
    word.report_if_secret(before(after(value, "/"), "@"), Secrecy::certain, rule, found);
  } else if (known.lead == ":" && value.ends_with(':')) { // a key as the user, with no password
    word.report_if_secret(before(value, ":"), Secrecy::unless_word, rule, found);
  } else {
    word.report_if_secret(after(value, known.lead), Secrecy::certain, rule, found);
  }
}

void find_option_values(const PasswordOption& known, Arguments arguments, Spans& found) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& word = arguments[i];
    if (!wants_next_word(known, word.text())) {
      report_password(known, word, attached_value(known, word.text()), found);
    } else if (i + 1 < arguments.size() && !arguments[i + 1].text().starts_with('-')) {
      ++i;
      report_password(known, arguments[i], arguments[i].text(), found);
    }
  }
}

void find_operands(const PasswordOption& known, Arguments arguments, Spans& found) {
  for (const auto& word : arguments) {
    if (!starts_with_any(word.text(), {"-", "@", "/"})) {
      report_password(known, word, word.text(), found);
    }
  }
}

void find_last_operand(const PasswordOption& known, Arguments arguments, Spans& found) {
  if (arguments.size() < 2) {
    return;
  }
  const auto last = arguments.back().text();
  const auto previous = arguments[arguments.size() - 2].text();
  const bool is_option_value = previous.starts_with('-') && previous.size() > 2 && is_alpha(previous.back());
  const bool is_setting = contains(last, '=') && !last.ends_with('=');
  if (!last.starts_with('-') && !is_option_value && !is_setting && !listed(last, known.needs)) {
    report_password(known, arguments.back(), last, found);
  }
}

// Applies the table to one command.
class CommandReader {
public:
  CommandReader(std::string_view source, const shell::Script& script, const shell::SimpleCommand& command,
                Spans& found)
      : m_source(source), m_script(script), m_command(command), m_words(words_in(source, command)),
        m_found(found) {}

  void read() {
    if (m_command.piped_from || !m_command.redirects.empty()) {
      apply_rows("", m_words); // the rows for any program are about its input
    }
    bool program_may_follow = false;
    std::vector<std::string_view>
        seen; // each program once, or `sudo mysql mysql ...` would take quadratic time
    for (std::size_t i = 0; i < m_words.size(); ++i) {
      const auto program = program_in(m_words[i].text());
      program_may_follow = program_may_follow || program == "-exec";
      if (i > 0 && !(program_may_follow && may_be_program(i))) {
        continue;
      }
      if (takes_password(program) && std::ranges::find(seen, program) == seen.end()) {
        seen.push_back(program);
        apply_rows(program, own_arguments(Arguments{m_words}.subspan(i + 1)));
      }
      if (i == 0 || listed(program, k_everyday_programs)) {
        program_may_follow = runs_other_programs(program);
      }
    }
  }

private:
  bool may_be_program(std::size_t i) const {
    const auto word = m_words[i].text();
    const bool is_file = contains(word, '/') && !contains(word, "bin/");
    return !is_file && !listed(m_words[i - 1].text(), "--name --network --namespace --container -n -u");
  }

  void apply_rows(std::string_view program, Arguments arguments) {
    for (const auto& known : password_options()) {
      if (program == known.programs || listed(program, known.programs)) {
        apply_row(known, arguments);
      }
    }
  }

  void apply_row(const PasswordOption& known, Arguments arguments) {
    const auto is_needed = [&](const auto& word) { return gives_any(word.text(), known.needs); };
    if (!known.needs.empty() && std::ranges::none_of(arguments, is_needed)) {
      return;
    }
    if (known.place == Position::input) {
      find_in_redirects(known, m_command);
      find_in_pipe(known);
    } else if (known.place == Position::operand) {
      find_operands(known, arguments, m_found);
    } else if (known.place == Position::last_operand) {
      find_last_operand(known, arguments, m_found);
    } else {
      find_option_values(known, arguments, m_found);
    }
  }

  void report_lines(const PasswordOption& known, const CommandWord& word) {
    for (auto line : split(word.text(), '\n')) {
      for (; !line.empty(); line = after(line, "\\n")) {
        report_password(known, word, trim(before(line, "\\n")), m_found);
      }
    }
  }

  void find_in_redirects(const PasswordOption& known, const shell::SimpleCommand& command) {
    // `sudo -S` reads one line. The rest of a heredoc is for the program that it runs.
    const bool shares_input = known.programs == "sudo";
    for (const auto& redirect : command.redirects) {
      if (redirect.op == "<<<" || (redirect.is_text() && !shares_input)) {
        report_lines(known, CommandWord{m_source, redirect});
      }
    }
  }

  void find_in_pipe(const PasswordOption& known) {
    if (!m_command.piped_from) {
      return;
    }
    const auto& writer = m_script.commands[*m_command.piped_from];
    if (writer.words.empty()) {
      return;
    }
    const auto program = program_in(writer.words.front().text);
    if (program == "cat") {
      find_in_redirects(known, writer);
    } else if (listed(program, "echo printf") && writer.words.size() > 1) {
      report_lines(known, CommandWord{m_source, writer.words.back()});
    }
  }

  std::string_view m_source;
  const shell::Script& m_script;
  const shell::SimpleCommand& m_command;
  std::vector<CommandWord> m_words;
  Spans& m_found;
};

} // namespace

bool takes_password(std::string_view program) {
  static const auto programs = [] {
    std::unordered_set<std::string_view> names;
    for (const auto& known : password_options()) {
      std::ranges::copy(split(known.programs, ' '), std::inserter(names, names.end()));
    }
    return names;
  }();
  return programs.contains(program);
}

bool is_known_program(std::string_view word) {
  return takes_password(word) || listed(word, k_runners) || listed(word, k_everyday_programs);
}

bool runs_other_programs(std::string_view program) {
  return listed(program, k_runners);
}

void find_program_passwords(std::string_view source, const shell::Script& script, Spans& found) {
  for (const auto& command : script.commands) {
    CommandReader{source, script, command, found}.read();
  }
}

} // namespace cmdwake::redact
