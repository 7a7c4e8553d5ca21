#include "cmdwake/util/format.hpp"
#include "document.hpp"
#include "lock_formats.hpp"

#include <algorithm>
#include <map>

namespace cmdwake::packages {
namespace {

Strings words_of_go_line(std::string_view line) {
  constexpr std::size_t k_longest_line = 4096;
  std::string plain{before(line, "//").substr(0, k_longest_line)};
  for (const auto& [sign, word] : {std::pair{"\t", " "}, {"\"", ""}, {"`", ""}, {"(", " ( "}, {")", " ) "}}) {
    plain = replace_all(plain, sign, word);
  }
  Strings words;
  for (const auto word : split(trim(plain), ' ')) {
    if (!word.empty()) {
      words.emplace_back(word);
    }
  }
  return words;
}

// Each directive stands on one line, or heads a block in brackets.
class GoMod {
public:
  // Returns false if the line is not understood.
  bool read(Strings words) {
    if (words.empty()) {
      return true;
    }
    if (words[0] == ")") {
      m_block.clear();
      return true;
    }
    if (!m_block.empty()) {
      words.insert(words.begin(), m_block);
    }
    has_module = has_module || words[0] == "module";
    if (words.size() > 1 && words[1] == "(") {
      m_block = words.back() == ")" ? "" : words[0];
      return true;
    }
    if (words[0] == "require" && words.size() == 3 && words[2].starts_with('v')) {
      add_locked(m_required, {.name = words[1], .version = words[2]});
      return true;
    }
    if (words[0] == "replace") {
      return read_replacement(words);
    }
    return listed(words[0], "module go toolchain godebug exclude retract tool ignore");
  }

  // What Go fetches: a version that is replaced never is, and nor is a replacement that nothing requires.
  std::vector<LockedPackage> fetched() const {
    auto packages = m_required;
    for (auto& package : packages) {
      auto found = m_replacements.find({package.name, package.version});
      if (found == m_replacements.end()) {
        found = m_replacements.find({package.name, ""});
      }
      if (found != m_replacements.end()) {
        package = found->second;
      }
    }
    return packages;
  }

  bool has_module = false;

private:
  // replace OLD [VERSION] => NEW VERSION, or => FOLDER
  bool read_replacement(const Strings& words) {
    const auto arrow = std::ranges::find(words, "=>");
    const auto words_before = arrow - words.begin();
    const auto words_after = words.end() - arrow - 1;
    if (words_before < 2 || words_before > 3 || words_after < 1 || words_after > 2) {
      return false;
    }
    const auto version = words_before == 3 ? words[2] : std::string{};
    m_replacements[{words[1], version}] = words_after == 2
                                              ? LockedPackage{.name = arrow[1], .version = arrow[2]}
                                              : LockedPackage{.name = words[1], .local = true};
    return true;
  }

  std::string m_block;
  std::vector<LockedPackage> m_required;
  std::map<std::pair<std::string, std::string>, LockedPackage> m_replacements; // by name and version
};

} // namespace

LockFile read_go_mod(std::string_view text) {
  LockFile lock;
  GoMod file;
  for (std::size_t number = 1; !text.empty(); text = after(text, "\n"), ++number) {
    if (!file.read(words_of_go_line(before(text, "\n")))) {
      add_odd_line(lock, format("line {} does not parse", number));
    }
  }
  if (!file.has_module) {
    throw Malformed{"it has no module line"};
  }
  lock.packages = file.fetched();
  return lock;
}

} // namespace cmdwake::packages
