#include "printing.hpp"

#include "cmdwake/util/format.hpp"
#include "places.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::rules {
namespace {

using shell::Invocation;

constexpr std::string_view k_filters =
    "cat head tail jq yq grep egrep rg sort base64 tee tr cut sed awk select-string select-object";
constexpr std::string_view k_whole_environment = "the environment";

bool is_name_character(char c) {
  return is_alnum(c) || c == '_';
}

bool is_echo(const Invocation& invocation) {
  return listed(lower(invocation.program), "echo printf write-host write-output");
}

// What `echo` or `printf` prints before its first variable.
std::string lead_of(const Invocation& echo) {
  Strings words;
  for (const auto& word : echo.arguments) {
    if (!words.empty() || !listed(word.text, "-n -e -ne")) {
      words.push_back(word.text);
    }
  }
  const auto text = join(words, " ");
  return std::string{trim(text.substr(0, text.find_first_of("$`%\\\n")))};
}

bool has_expansion(const Invocation& invocation) {
  return !std::ranges::all_of(invocation.arguments, &shell::Word::literal);
}

// What one program of a command line adds to its output.
enum class Prints { nothing, own_words, other_text, secret_among_text, secret };

class OutputReader {
public:
  OutputReader(const shell::CommandLine& line, const Surroundings& around)
      : m_line(line), m_files(line.invocations.size()) {
    for (const auto& use : reach_of(line, around.home).paths) {
      const bool only_copies = listed(use.program, "cp install ln rsync scp copy-item cmp");
      if (use.access == Access::read && !only_copies) {
        auto& files = m_files[use.invocation];
        (is_secret_file(use.path, around) ? files.secret : files.other) = true;
      }
    }
  }

  // To be called for each invocation in turn.
  Prints printed_by(std::size_t index) {
    const auto& invocation = m_line.invocations[index];
    const auto variable = variable_printed_by(index, m_line);
    const bool has_secret =
        m_files[index].secret || !variable.empty() || prints_credential(invocation, m_line);
    const bool is_sourced = !invocation.file.empty() && invocation.nested && index > 0 &&
                            listed(m_line.invocations[index - 1].program, "source .");
    const bool is_quiet = invocation.program.empty() || is_sourced ||
                          listed(invocation.program, "cd pushd popd source . true test [ unset");
    if (is_quiet || (invocation.inside && !is_shown(index, m_line))) {
      if (has_secret && !invocation.program.empty()) {
        m_sources_of_secrets.push_back(invocation.program);
      }
      return Prints::nothing;
    }
    if (is_echo(invocation) && writes_to_file(invocation) && !reader_of(index, m_line)) {
      return Prints::nothing;
    }
    if (has_secret) {
      const bool is_plain =
          variable != k_whole_environment && !m_files[index].other && is_shown(index, m_line);
      return is_plain ? Prints::secret : Prints::secret_among_text;
    }
    if (is_echo(invocation)) {
      return printed_by_echo(index);
    }
    // A filter, a shell and `ssh` pass on what another invocation prints.
    const bool starts_next =
        index + 1 < m_line.invocations.size() && m_line.invocations[index + 1].nested && !invocation.nested;
    const bool is_filter = invocation.piped_from && listed(invocation.program, k_filters);
    return starts_next || is_filter || listed(invocation.program, "export set") ? Prints::nothing
                                                                                : Prints::other_text;
  }

private:
  struct FilesRead {
    bool secret = false;
    bool other = false;
  };

  Prints printed_by_echo(std::size_t index) const {
    if (!has_expansion(m_line.invocations[index])) {
      return Prints::own_words;
    }
    if (!m_sources_of_secrets.empty()) {
      return names_source_of_secret(m_line.invocations[index]) ? Prints::secret : Prints::secret_among_text;
    }
    const bool prints_substitution =
        index + 1 < m_line.invocations.size() && m_line.invocations[index + 1].inside == index;
    return prints_substitution ? Prints::own_words : Prints::other_text;
  }

  // After `A=$(pass show db)`, the word `$A` has been filled in with that substitution.
  bool names_source_of_secret(const Invocation& echo) const {
    return std::ranges::any_of(echo.arguments, [&](const shell::Word& word) {
      return std::ranges::count(m_sources_of_secrets, before(after(word.text, "$("), " ")) != 0;
    });
  }

  const shell::CommandLine& m_line;
  std::vector<FilesRead> m_files; // for each invocation
  Strings m_sources_of_secrets;   // the programs that put one into a variable, whatever its name
};

} // namespace

std::string_view secret_variable_in(std::string_view text) {
  for (auto rest = after(text, "$"); !rest.empty(); rest = after(rest, "$")) {
    auto from_name = rest;
    if (starts_with_any(rest, {"{", "env:"})) {
      from_name.remove_prefix(rest[0] == '{' ? 1 : 4);
    }
    const std::string_view name{from_name.begin(), std::ranges::find_if_not(from_name, is_name_character)};
    const bool shows_little =
        rest[0] == '{' && starts_with_any(from_name.substr(name.size()), {":+", "+", ":0:"});
    if (is_secret_variable(name) && !shows_little) {
      return name;
    }
  }
  return {};
}

std::optional<std::size_t> reader_of(std::size_t index, const shell::CommandLine& line) {
  constexpr std::size_t k_nearby = 8; // substitutions and started programs lie between
  for (auto i = index + 1; i < std::min(line.invocations.size(), index + k_nearby); ++i) {
    if (line.invocations[i].piped_from == index) {
      return i;
    }
  }
  return std::nullopt;
}

bool picks_lines(std::size_t index, const shell::CommandLine& line) {
  const auto picks = [&](std::size_t at) {
    return at < line.invocations.size() && listed(line.invocations[at].program, "grep egrep fgrep rg ag awk");
  };
  return picks(index) || picks(reader_of(index, line).value_or(npos));
}

bool is_shown(std::size_t index, const shell::CommandLine& line) {
  const auto& invocation = line.invocations[index];
  if (invocation.inside) {
    return listed(line.invocations[*invocation.inside].program, "echo printf");
  }
  const auto reader = reader_of(index, line);
  return !reader || listed(lower(line.invocations[*reader].program), k_filters);
}

std::string variable_printed_by(std::size_t index, const shell::CommandLine& line) {
  const auto& invocation = line.invocations[index];
  const auto& words = invocation.arguments;
  const bool lists_all = words.empty() ? listed(invocation.program, "env printenv set export")
                                       : words.size() == 1 && listed(words[0].text, "-p -x -0") &&
                                             listed(invocation.program, "env export declare");
  if (lists_all) {
    const auto reader = reader_of(index, line);
    const bool is_filtered =
        reader && listed(line.invocations[*reader].program, "grep egrep rg wc cut") &&
        std::ranges::none_of(line.invocations[*reader].arguments, [](const shell::Word& word) {
          return contains_any(lower(word.text), {"key", "secret", "token", "pass", "aws", "cred"});
        });
    return is_filtered ? "" : std::string{k_whole_environment};
  }
  if (invocation.program == "printenv") {
    const auto secret = std::ranges::find_if(words, is_secret_variable, &shell::Word::text);
    return secret == words.end() ? "" : "$" + secret->text;
  }
  if (is_echo(invocation)) {
    for (const auto& word : words) {
      if (const auto name = word.literal ? "" : secret_variable_in(word.text); !name.empty()) {
        return format("${}", name);
      }
    }
  }
  return {};
}

bool writes_to_file(const Invocation& invocation) {
  return std::ranges::any_of(invocation.redirects, [](const shell::Redirect& redirect) {
    return listed(redirect.op, "> >>") && redirect.target.text != "/dev/null";
  });
}

PrintedSecret secret_printed_by(const shell::CommandLine& line, const Surroundings& around) {
  OutputReader reader{line, around};
  std::set<Prints> all;
  Strings own_words;
  PrintedSecret printed;
  for (std::size_t i = 0; i < line.invocations.size(); ++i) {
    const auto prints = reader.printed_by(i);
    all.insert(prints);
    if (const auto& invocation = line.invocations[i];
        is_echo(invocation) && prints != Prints::nothing && prints != Prints::other_text) {
      (prints == Prints::own_words ? own_words : printed.leads).push_back(lead_of(invocation));
    }
  }
  const bool has_other_text = all.contains(Prints::other_text) || all.contains(Prints::secret_among_text);
  if (all.contains(Prints::secret) && !has_other_text) {
    printed.extent = PrintedSecret::Extent::all_output;
    append(printed.leads, own_words);
  } else if (all.contains(Prints::secret) || all.contains(Prints::secret_among_text)) {
    printed.extent = PrintedSecret::Extent::among_other_output;
  }
  return printed;
}

} // namespace cmdwake::rules
