#include "loose_words.hpp"

#include "cmdwake/packages/version.hpp"
#include "cmdwake/util/unicode.hpp"

#include <algorithm>
#include <functional>

namespace cmdwake::packages {
namespace {

using TakeWord = std::function<void(std::string_view)>;

constexpr std::size_t k_longest_word = 256;

// Where the first number with a dot starts.
std::size_t find_dotted_number(std::string_view text) {
  for (auto dot = text.find('.', 1); dot != npos && dot + 1 < text.size(); dot = text.find('.', dot + 1)) {
    if (is_digit(text[dot - 1]) && is_digit(text[dot + 1])) {
      return text.find_last_not_of("0123456789", dot - 1) + 1;
    }
  }
  return npos;
}

// Without the punctuation or emphasis around it.
std::string_view bare_word(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of("-_.+"), word.size()));
  return word.substr(0, word.find_last_not_of("-_.+") + 1);
}

// The word, and if a version is joined to it the two halves. `chalk-v5.6` and `base645.6` can be parted in
// several places.
void take_with_halves(std::string_view word, const TakeWord& take) {
  word = bare_word(word);
  if (word.empty() || word.size() > k_longest_word) {
    return;
  }
  take(word);
  const auto number = find_dotted_number(word);
  if (number == npos || from_first_digit(word).size() == word.size() - number) {
    return;
  }
  if (number > 0 && word[number - 1] == 'v') {
    take(bare_word(word.substr(0, number - 1)));
  }
  for (auto at = number; is_digit(word[at]); ++at) {
    take(bare_word(word.substr(0, at)));
    take(word.substr(at));
  }
}

// Each part between slashes and at signs, each "@scope/name", and each run of parts that starts with a host,
// as Go's names do.
void take_parts(std::string_view word, const TakeWord& take) {
  constexpr std::size_t k_most_parts = 8;
  std::string_view scope;
  std::vector<std::size_t> hosts; // where they start
  for (std::size_t at = 0, end = 0; at < word.size(); at = end + 1) {
    end = std::min(word.find_first_of("/@", at), word.size());
    const auto part = word.substr(at, end - at);
    const bool is_scope = at > 0 && word[at - 1] == '@' && end < word.size() && word[end] == '/' &&
                          !part.empty() && !has_dotted_number(part);
    if (!scope.empty()) {
      take_with_halves(word.substr(at - scope.size() - 2, end - at + scope.size() + 2), take);
    } else if (!is_scope) {
      take_with_halves(part, take);
    }
    for (const auto host : hosts) {
      take_with_halves(word.substr(host, end - host), take);
    }
    if (contains(part, '.') && hosts.size() < k_most_parts) {
      hosts.push_back(at);
    }
    scope = is_scope ? part : std::string_view{};
  }
}

// In lower case, without what a URL, Markdown, HTML or a word processor does to a name.
std::string plain_text(std::string_view text) {
  auto plain = without_percent_escapes(text);
  for (const auto& [escape, meaning] : {std::pair{"\\/", "/"},
                                        {"\\_", "_"},
                                        {"\\-", "-"},
                                        {"\\.", "."},
                                        {"[.]", "."},
                                        {"&#64;", "@"},
                                        {"\u2010", "-"},
                                        {"\u2011", "-"},
                                        {"\\n", " "},
                                        {"\\t", " "}}) {
    if (contains(plain, escape)) {
      plain = replace_all(plain, escape, meaning);
    }
  }
  make_utf8(plain);
  return base_letters(plain);
}

void take_words(std::string_view text, const TakeWord& take) {
  const auto is_in_word = [](char c) { return is_alnum(c) || contains("-_./@+", c); };
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* const begin = std::find_if(at, text.end(), is_in_word);
    at = std::find_if_not(begin, text.end(), is_in_word);
    take_parts({begin, at}, take);
  }
}

void add_words_but(std::string_view own, std::string_view text, std::string_view place, Advisory& advisory) {
  const TakeWord add = [&](std::string_view word) {
    if (!word.empty() && word != own) {
      advisory.loose_words.try_emplace(std::string{word}, place);
    }
  };
  const auto as_written = lower(text);
  take_words(as_written, add);
  const bool may_be_disguised = std::ranges::any_of(
      text, [](char c) { return contains("%\\[&", c) || static_cast<unsigned char>(c) >= 0x80; });
  if (may_be_disguised) {
    take_words(plain_text(text), add);
  }
}

} // namespace

void add_loose_words(std::string_view text, std::string_view place, Advisory& advisory) {
  add_words_but({}, text, place, advisory);
}

void add_words_inside(std::string_view name, std::string_view place, Advisory& advisory) {
  add_words_but(lower(name), name, place, advisory);
}

bool has_dotted_number(std::string_view text) {
  return find_dotted_number(text) != npos;
}

} // namespace cmdwake::packages
