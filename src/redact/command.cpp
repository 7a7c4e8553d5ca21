// A mask must not be a hiding place for what a command runs. So the command is parsed, and the rules see one
// word at a time. A script that is given to a shell is parsed in turn. In other text that may run, such as a
// heredoc, a value without quotes ends at the first blank or operator.

#include "command.hpp"

#include "cmdwake/shell/invocation.hpp"
#include "cmdwake/util/path.hpp"
#include "flags.hpp"
#include "programs.hpp"
#include "scan.hpp"
#include "text.hpp"
#include "words.hpp"

#include <functional>
#include <set>

namespace cmdwake::redact {
namespace {

constexpr int k_max_script_depth = 4;

void find_in_script(std::string_view source, int depth, Spans& found);

bool is_settings_file(std::string_view path) {
  const auto name = base_name(path);
  return name.starts_with(".env") ||
         listed(
             name.substr(name.rfind('.') + 1),
             "env yml yaml json toml ini cfg cnf conf properties xml netrc pgpass npmrc pypirc credentials");
}

// Whether the command writes its words or heredocs as settings. Any other text may be a program.
bool writes_settings(const shell::SimpleCommand& command) {
  if (command.words.empty()) {
    return false;
  }
  const auto& program = command.words.front().text;
  if (program == "kubectl") {
    return command.words.size() > 1 && listed(command.words[1].text, "apply create");
  }
  const auto to_settings = [](const auto& redirect) {
    return redirect.op.starts_with('>') && is_settings_file(redirect.target.text);
  };
  return (listed(program, "cat echo printf") && std::ranges::any_of(command.redirects, to_settings)) ||
         (program == "tee" && is_settings_file(command.words.back().text));
}

// `export "A=b c"` and `docker run -e "A=b c"`.
bool sets_variable(const std::vector<CommandWord>& words, std::size_t i) {
  const auto program = words.front().text();
  const bool passes_on = i > 0 && listed(words[i - 1].text(), "-e --env --build-arg") &&
                         listed(program, "docker podman docker-compose kubectl");
  return passes_on || listed(program, "export declare local readonly typeset");
}

struct Setting {
  std::string_view name;
  std::string_view value;
};

// NAME=value, --name=value or --set=name=value.
std::optional<Setting> setting_in(std::string_view word) {
  const auto name = word.substr(0, skip(word, 0, is_name_char));
  if (char_at(word, name.size()) != '=') {
    return std::nullopt;
  }
  const auto value = word.substr(name.size() + 1);
  const auto inner = value.substr(0, skip(value, 0, is_name_char));
  if (name.starts_with('-') && secrecy_of(name) == Secrecy::none && char_at(value, inner.size()) == '=') {
    return Setting{inner, value.substr(inner.size() + 1)};
  }
  return Setting{name, value};
}

bool has_further_settings(std::string_view value) {
  for (std::size_t at = 0; at < value.size(); ++at) {
    if (starts_next_setting(value.substr(at))) {
      return true;
    }
  }
  return false;
}

// Of ${NAME:-default}, only the default can be a secret.
std::string_view default_or_all(std::string_view value) {
  const bool has_default =
      value.starts_with("${") && value.find('}') == value.size() - 1 && contains(value, ":-");
  return has_default ? between(value, ":-", "}") : value;
}

class ScriptReader {
public:
  ScriptReader(std::string_view source, int depth, Spans& found)
      : m_source(source), m_depth(depth), m_found(found) {
    const auto line = shell::invocations_of(source);
    for (const auto& word : line.code) {
      m_code.insert(word.begin);
    }
    for (const auto& invocation : line.invocations) {
      if (invocation.program.starts_with('$')) {
        const auto name = skip(invocation.program, 0, std::not_fn(is_identifier_char));
        m_run_variables.emplace(
            slice(invocation.program, name, skip(invocation.program, name, is_identifier_char)));
      }
    }
  }

  void read(const shell::SimpleCommand& command) {
    for (const auto& word : command.assignments) {
      read_word(word, CommandWord{m_source, word}, Role::variable);
    }
    const bool settings = writes_settings(command);
    const auto words = words_in(m_source, command);
    find_flag_values(words, m_found);
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (settings) {
        read_word(command.words[i], words[i], Role::settings);
      } else if (sets_variable(words, i)) {
        read_word(command.words[i], words[i], Role::variable);
      } else {
        read_word(command.words[i], words[i], Role::argument);
      }
    }
    for (const auto& redirect : command.redirects) {
      read_word(redirect.target, CommandWord{m_source, redirect}, settings ? Role::settings : Role::input);
    }
  }

  // What is in no word: comments, arrays, tests, and the rest of a word after a substitution.
  void read_gaps() {
    m_read.emplace_back(m_source.size(), m_source.size());
    std::ranges::sort(m_read);
    std::size_t at = 0;
    for (const auto& [begin, end] : m_read) {
      const auto gap = slice(m_source, at, begin);
      Spans inside;
      find_in_text(gap, Dialect::code, inside);
      for (const auto& span : inside) {
        // The quoting is not known here, so a mask must leave all of it in place.
        const auto value = slice(gap, span.begin, span.end);
        const auto size = std::min(value.find_first_of("\"'`\\(){}"), value.size());
        m_found.push_back({at + span.begin, at + span.begin + size, span.rule});
      }
      at = std::max(at, end);
    }
  }

private:
  enum class Role { variable, argument, input, settings };

  void read_word(const shell::Word& parsed, const CommandWord& word, Role role) {
    m_read.emplace_back(parsed.begin, word.source_end());
    Spans inside;
    if (m_code.contains(parsed.begin)) {
      find_in_script(word.text(), m_depth + 1, inside);
    } else if (const auto setting = whole_setting(parsed, word, role)) {
      read_setting(word, *setting);
    } else {
      find_in_text(word.text(), role == Role::settings ? Dialect::settings : Dialect::code, inside);
    }
    for (const auto& span : inside) {
      word.report(span, m_found);
    }
  }

  // In NAME='a b' all of the rest is the value. But 'NAME=a b' could be a command for a remote shell.
  std::optional<Setting> whole_setting(const shell::Word& parsed, const CommandWord& word, Role role) const {
    const auto setting = setting_in(word.text());
    if (!setting || role == Role::variable) {
      return setting;
    }
    const auto head = word.text().substr(0, offset_in(word.text(), setting->value));
    const bool name_is_bare = from(m_source, parsed.begin).starts_with(head);
    if (role == Role::argument && name_is_bare && !has_further_settings(setting->value)) {
      return setting;
    }
    return std::nullopt;
  }

  void read_setting(const CommandWord& word, const Setting& setting) {
    const auto count = m_found.size();
    const bool refers_to_secret = setting.value.starts_with("id="); // docker build --secret=id=npm
    if (!m_run_variables.contains(setting.name) && !refers_to_secret) {
      word.report_if_secret(default_or_all(setting.value), secrecy_of(setting.name), "secret-assignment",
                            m_found);
    }
    if (m_found.size() > count) {
      return;
    }
    Spans inside;
    find_in_text(setting.value, Dialect::code, inside);
    const auto offset = offset_in(word.text(), setting.value);
    for (const auto& span : inside) {
      word.report({offset + span.begin, offset + span.end, span.rule}, m_found);
    }
  }

  std::string_view m_source;
  int m_depth;
  Spans& m_found;
  std::set<std::size_t> m_code;                       // where the words start that a shell runs
  std::set<std::string, std::less<>> m_run_variables; // as in `eval "$NAME"`: their values are commands
  std::vector<std::pair<std::size_t, std::size_t>> m_read;
};

void find_in_script(std::string_view source, int depth, Spans& found) {
  const auto script = shell::parse(source);
  if (!script.understood || depth > k_max_script_depth) {
    find_in_text(source, Dialect::code, found);
    return;
  }
  find_program_passwords(source, script, found);
  ScriptReader reader{source, depth, found};
  for (const auto& command : script.commands) {
    reader.read(command);
  }
  reader.read_gaps();
}

} // namespace

void find_in_command(std::string_view command, Spans& found) {
  find_in_script(command, 0, found);
}

} // namespace cmdwake::redact
