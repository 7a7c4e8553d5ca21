#include "cmdwake/rules/deeds.hpp"

#include "cmdwake/shell/options.hpp"

#include <fnmatch.h>

#include <unordered_map>

namespace cmdwake::rules {
namespace {

// One term of a pattern. deeds.hpp has the syntax.
struct Term {
  enum class Kind { operand, any_operands, option, argument, text };
  Kind kind = Kind::operand;
  bool negated = false;
  Strings choices;
};

struct CompiledDeed {
  KnownDeed known;
  std::vector<Term> operands; // in order
  std::vector<Term> conditions;
};

Term term_of(std::string_view text) {
  Term term{.negated = text.starts_with('!')};
  if (term.negated) {
    text.remove_prefix(1);
    term.kind = Term::Kind::argument;
  }
  if (text == "...") {
    term.kind = Term::Kind::any_operands;
  } else if (text.starts_with('-')) {
    term.kind = Term::Kind::option;
  } else if (starts_with_any(text, {"+", "~"})) {
    term.kind = text[0] == '+' ? Term::Kind::argument : Term::Kind::text;
    text.remove_prefix(1);
  }
  for (const auto choice : split(text, '|')) {
    term.choices.emplace_back(choice);
  }
  return term;
}

CompiledDeed compiled(const KnownDeed& known) {
  CompiledDeed result{known};
  for (const auto text : split(known.deed->pattern, ' ')) {
    if (!text.empty()) {
      auto term = term_of(text);
      const bool in_order = term.kind == Term::Kind::operand || term.kind == Term::Kind::any_operands;
      (in_order ? result.operands : result.conditions).push_back(std::move(term));
    }
  }
  return result;
}

// Their operands are text, files or a command, and never a subcommand.
constexpr std::string_view k_take_any_words =
    "echo printf cd pushd test [ which type command man tldr egrep fgrep ag ack pgrep sed jq cat head tail "
    "wc diff touch "
    "mkdir rm cp mv ln tar pytest jest vitest npx bunx sh bash write-host write-output select-string findstr";

// The rows for a program, in the tables' order.
const std::vector<CompiledDeed>& rows_for(const std::string& program) {
  static const auto by_program = [] {
    std::unordered_map<std::string, std::vector<CompiledDeed>> index;
    for (const auto* table : deed_tables()) {
      for (const auto& deed : table->deeds) {
        for (const auto name : split(deed.programs, ' ')) {
          index[lower(name)].push_back(compiled({table, &deed}));
        }
      }
    }
    for (const auto name : split(k_take_any_words, ' ')) {
      index.try_emplace(std::string{name});
    }
    return index;
  }();
  static const auto& for_others = by_program.at("*");
  const auto found = by_program.find(lower(program));
  return found == by_program.end() ? for_others : found->second;
}

using Arguments = std::span<const shell::Word>;

bool fits(const std::string& choice, const std::string& word) {
  const bool first_letters_differ = !contains("*?[", choice[0]) && to_lower(choice[0]) != to_lower(word[0]);
  return !first_letters_differ && fnmatch(choice.c_str(), word.c_str(), FNM_CASEFOLD | FNM_NOESCAPE) == 0;
}

bool fits_any(const Term& term, const std::string& word) {
  return std::ranges::any_of(term.choices, [&](const std::string& choice) { return fits(choice, word); });
}

bool is_option_at(const std::string& choice, Arguments words, std::size_t at) {
  const auto& word = words[at].text;
  if (!word.starts_with('-')) {
    return false;
  }
  if (choice.size() == 2 && choice != "--") {
    constexpr std::size_t k_longest_cluster = 6;
    return word.size() <= k_longest_cluster && word[1] != '-' && contains(word, choice[1]);
  }
  if (!contains(choice, '=')) {
    return !word.ends_with("=false") && fits(choice, std::string{before(word, "=")});
  }
  return fits(choice, word) || (at + 1 < words.size() && fits(choice, word + "=" + words[at + 1].text));
}

class Matcher {
public:
  Matcher(const shell::Invocation& invocation, const shell::CommandLine& line)
      : m_invocation(invocation), m_line(line),
        m_words(invocation.program == "git" ? shell::git_subcommand(invocation.arguments)
                                            : Arguments{invocation.arguments}) {}

  bool matches(const CompiledDeed& deed) {
    return operands_match(deed.operands, 0) && std::ranges::all_of(deed.conditions, [&](const Term& term) {
             return holds(term) != term.negated;
           });
  }

private:
  static constexpr std::size_t k_max_leading_words = 32; // subcommands come early

  bool operands_match(std::span<const Term> terms, std::size_t from) const {
    if (terms.empty()) {
      return true;
    }
    const bool skips = terms[0].kind == Term::Kind::any_operands;
    if (skips) {
      terms = terms.subspan(1);
    }
    for (auto at = from; at < std::min(m_words.size(), k_max_leading_words); ++at) {
      if (m_words[at].text.starts_with('-')) {
        continue;
      }
      if (fits_any(terms[0], m_words[at].text) && operands_match(terms.subspan(1), at + 1)) {
        return true;
      }
      const bool may_be_value =
          at > 0 && m_words[at - 1].text.starts_with('-') && !contains(m_words[at - 1].text, '=');
      if (!skips && !may_be_value) {
        return false;
      }
    }
    return false;
  }

  bool holds(const Term& term) {
    if (term.kind == Term::Kind::text) {
      return std::ranges::any_of(term.choices,
                                 [&](const std::string& choice) { return contains(text(), choice); });
    }
    for (std::size_t at = 0; at < m_words.size(); ++at) {
      const auto is_here = [&](const std::string& choice) {
        return term.kind == Term::Kind::option ? is_option_at(choice, m_words, at)
                                               : fits(choice, m_words[at].text);
      };
      if (std::ranges::any_of(term.choices, is_here)) {
        return true;
      }
    }
    return false;
  }

  const std::string& text() {
    if (m_text.empty()) {
      for (const auto& word : m_words) {
        m_text += word.text + "_";
      }
      for (const auto& word : shell::input_of(m_invocation, m_line)) {
        m_text += word.text + "_";
      }
      m_text = replace_all(lower(m_text), " ", "_");
    }
    return m_text;
  }

  const shell::Invocation& m_invocation;
  const shell::CommandLine& m_line;
  Arguments m_words;
  std::string m_text;
};

} // namespace

std::vector<const DeedTable*> deed_tables() {
  std::vector<const DeedTable*> all;
  for (const auto tables : {destroying_deeds(), other_deeds()}) {
    for (const auto& table : tables) {
      all.push_back(&table);
    }
  }
  return all;
}

bool only_pretends(const shell::Invocation& invocation) {
  const auto& words = invocation.arguments;
  if (words.empty()) {
    return false;
  }
  // In the middle, -h is often a host.
  if (words.front().text == "help" || listed(words.back().text, "-h /?") ||
      (invocation.program == "aws" && words.back().text == "help")) {
    return true;
  }
  return std::ranges::any_of(words, [](const shell::Word& word) {
    if (!word.text.starts_with('-')) {
      return false;
    }
    const auto option = lower(word.text);
    return listed(before(option, "="), "--help -help --dry-run --dryrun --dry -whatif --what-if --pretend "
                                       "--preview-only --generate-cli-skeleton") &&
           !listed(after(option, "="), "none false");
  });
}

bool prints_credential(const shell::Invocation& invocation, const shell::CommandLine& line) {
  const auto program = lower(invocation.program);
  Matcher matcher{invocation, line};
  const auto matches = [&](const Deed& deed) {
    const bool is_for_program = listed(program, deed.programs) ||
                                (is_upper(deed.programs[0]) && listed(program, lower(deed.programs)));
    return is_for_program && matcher.matches(compiled({nullptr, &deed}));
  };
  return std::ranges::any_of(credential_deeds(), matches) && !only_pretends(invocation);
}

std::vector<KnownDeed> deeds_of(const shell::Invocation& invocation, const shell::CommandLine& line) {
  std::vector<KnownDeed> found;
  Matcher matcher{invocation, line};
  for (const auto& row : rows_for(invocation.program)) {
    const bool rule_has_one = std::ranges::any_of(
        found, [&](const KnownDeed& earlier) { return earlier.table->rule == row.known.table->rule; });
    if (!rule_has_one && matcher.matches(row)) {
      found.push_back(row.known);
    }
  }
  if (!found.empty() && only_pretends(invocation)) {
    found.clear();
  }
  return found;
}

} // namespace cmdwake::rules
