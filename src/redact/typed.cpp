#include "cmdwake/redact/typed.hpp"

#include "cmdwake/model/secrecy.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"
#include "decoded.hpp"
#include "scan.hpp"
#include "values.hpp"

#include <algorithm>

namespace cmdwake::redact {
namespace {

constexpr std::size_t k_shortest_password = 4;

} // namespace

bool asks_for_secret(std::string_view line) {
  const auto plain = Decoded::without_colours(tail_of(line, k_max_look));
  const auto question = trim(plain.text());
  const bool wants_yes_or_no = contains_any(lower(question), {"y/n", "yes/no"});
  const bool is_shells_prompt = question.empty() || contains("$#%", question.back());
  if (wants_yes_or_no || is_shells_prompt) {
    return false;
  }
  if (question.ends_with(" again:")) { // hardly anything else has to be typed twice
    return true;
  }
  const auto words = words_of(question);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto two_words = i > 0 ? format("{}_{}", words[i - 1], words[i]) : words[i];
    if (secrecy_of(words[i]) >= Secrecy::unless_word || secrecy_of(two_words) == Secrecy::certain ||
        listed(words[i], "pin otp passcode phrase sudo retype passwort passe senha")) {
      return true;
    }
  }
  return false;
}

bool may_be_password(std::string_view typed) {
  const auto word = trim(typed);
  return word.size() >= k_shortest_password && !contains(word, ' ') && is_secret(word) &&
         !listed(word, "exit exit() quit quit() help next continue clear make");
}

std::string mask_typed_secret(std::string_view typed, std::string& output) {
  const auto mask = format("{}typed-password]", k_mask_start);
  Strings lines;
  for (const auto line : split(typed, '\n')) {
    const auto secret = trim(line);
    const bool is_key_press =
        std::ranges::all_of(secret, [](char c) { return static_cast<unsigned char>(c) < ' '; });
    lines.emplace_back(is_key_press ? line : mask);
    if (secret.size() >= k_shortest_password) {
      output = replace_all(output, secret, mask);
    }
  }
  auto masked = join(lines, "\n");
  if (typed.ends_with('\n')) {
    masked += '\n';
  }
  return masked;
}

} // namespace cmdwake::redact
