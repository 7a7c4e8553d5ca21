// A line of a list that has no table: a package and its versions, several of those, or prose.

#include "cmdwake/packages/version.hpp"
#include "cmdwake/util/format.hpp"
#include "listed.hpp"
#include "loose_words.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

std::vector<std::string_view> words_in_line(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0, end = 0; at < line.size(); at = end + 1) {
    end = std::min(line.find_first_of(" \t,;|()\"'`", at), line.size());
    const auto word = bare(line.substr(at, end - at));
    if (!word.empty()) {
      words.push_back(word.size() > 1 && word.ends_with('.') ? word.substr(0, word.size() - 1) : word);
    }
  }
  return words;
}

// Without a bullet or a number in front.
std::string_view item_of(std::string_view line) {
  line = trim(line);
  const auto first = before(line, " ");
  const bool is_number =
      first.size() > 1 && contains(".)", first.back()) && whole_integer(first.substr(0, first.size() - 1));
  return is_number || listed(first, "- * + •") ? after(line, " ") : line;
}

// Sentences hide no package, since their words are loose. Anything else may be a damaged entry.
bool is_prose(std::span<const std::string_view> words) {
  const auto is_word = [](std::string_view word) { return is_alpha(word.front()); };
  return words.size() > 1 && 2 * std::ranges::count_if(words, is_word) >= std::ssize(words);
}

// A name starts an entry if it comes first or has its version joined to it. The versions after it are its
// own.
class LineReader {
public:
  LineReader(std::string_view place, Advisory& advisory) : m_place(place), m_advisory(advisory) {}

  void read(std::string_view line) {
    const auto all_words = words_in_line(item_of(line));
    auto words = std::span{all_words};
    std::string_view ecosystem;
    if (words.size() > 2 && !contains(words[0], ':') && !ecosystem_called(words[0]).empty() &&
        is_alpha(words[1][0]) && !joins_versions(words[1]) && !is_version(words[1])) {
      ecosystem = ecosystem_called(words[0]);
      add_loose_words(words[0], m_place, m_advisory);
      words = words.subspan(1);
    }
    for (const auto word : words) {
      read_word(word, word.data() == words.front().data());
    }

    const bool is_vague = m_has_stray_version || is_range(item_of(line));
    std::size_t entries = 0;
    for (auto& package : m_found) {
      if (!has_versions(package) && !m_has_stray_version) {
        add_loose_words(package.name, m_place, m_advisory);
        continue;
      }
      ++entries;
      package.other_versions = package.other_versions || is_vague;
      if (package.ecosystem.empty() && &package == m_found.data()) {
        package.ecosystem = ecosystem;
      }
      if (&package == m_found.data() && std::ranges::all_of(words[0], is_alnum)) {
        lend_to_entry_above(package.versions);
      }
      add_package(std::move(package), m_place, m_advisory);
    }
    if (m_has_stray_version || (entries == 0 && !is_prose(words))) {
      add_unread_entry(m_place, entries == 0 ? "is not understood" : "is understood only in part", line,
                       m_advisory);
    } else if (entries == 0) {
      add_problem(m_place, "is taken for prose", line, m_advisory);
    }
  }

private:
  static bool is_version(std::string_view word) {
    return is_one_version(from_first_digit(word)) && has_dotted_number(word);
  }

  // What reads as an entry may be the end of a sentence that was wrapped, as "release 1.0.1" is.
  void lend_to_entry_above(const Strings& versions) {
    if (versions.empty()) {
      return;
    }
    auto& entries = m_advisory.packages;
    const auto above = std::find_if(entries.rbegin(), entries.rend(),
                                    [](const Listed& entry) { return !entry.versions.empty(); });
    if (above != entries.rend()) {
      above->versions_below = versions;
    }
  }

  void read_word(std::string_view word, bool is_first) {
    if (m_takes_versions && is_version(word)) {
      m_found.back().versions.emplace_back(from_first_digit(word));
      return;
    }
    if (m_takes_versions && joins_versions(word)) {
      return;
    }
    auto package = read_listed(word);
    m_takes_versions = package && (is_first || has_versions(*package));
    if (m_takes_versions) {
      m_found.push_back(std::move(*package));
    }
    if (!m_takes_versions || m_found.back().other_versions) {
      add_loose_words(word, m_place, m_advisory);
    }
    m_has_stray_version = m_has_stray_version || (!m_takes_versions && has_dotted_number(word));
  }

  std::string_view m_place;
  Advisory& m_advisory;
  std::vector<Listed> m_found;
  bool m_takes_versions = false;
  bool m_has_stray_version = false;
};

} // namespace

void read_advisory_line(std::string_view line, std::string_view place, Advisory& advisory) {
  // One package with a range, or with all its versions. Only a range can have other words in it.
  if (auto package = read_listed(item_of(line));
      package && package->versions.empty() &&
      std::ranges::count(line, '@') <= (package->name.starts_with('@') ? 2 : 1)) {
    if (package->other_versions) {
      add_loose_words(line, place, advisory);
    } else {
      package->every_version = true;
    }
    add_package(std::move(*package), place, advisory);
    return;
  }
  LineReader{place, advisory}.read(line);
}

} // namespace cmdwake::packages
