#include "cmdwake/model/task.hpp"

#include <algorithm>
#include <unordered_set>

namespace cmdwake {

namespace {

// Words that agree, choose among what the agent offered, or urge it on. None of them names a thing to work
// on.
constexpr std::string_view k_reply_words =
    "y yes yeah yea yep yup ya aye ok okay k sure fine good great perfect nice cool right correct exactly "
    "agreed "
    "approve approved confirm confirmed lgtm sounds looks works done thanks thank you thx sorry please pls "
    "plz no "
    "nope n go ahead on for with proceed continue resume carry keep going next again retry try give do make "
    "apply "
    "implement fix address tackle handle add run use let lets s us we i can could should would will want "
    "it its that this these those them the a an all both each of and or but then now also too just first "
    "second "
    "third last one two three four five rest option options approach step plan idea is was so up straight "
    "away "
    "skip only following below b c d "
    "ja si sí sim oui da vale dale claro bitte weiter gerne continúa continua sigue adelante "
    "да давай продолжай ок 好 好的 是 是的 可以 继续 繼續 对 はい お願いします 続けて 네 응 계속 👍";

} // namespace

bool is_bare_reply(std::string_view prompt) {
  constexpr std::size_t k_longest_reply = 80;
  if (prompt.size() > k_longest_reply || trim(prompt).starts_with('/')) { // a slash command names its task
    return false;
  }
  auto words = replace_all(replace_all(lower(prompt), "’", " "), "。", " ");
  std::ranges::replace_if(
      words, [](char c) { return static_cast<unsigned char>(c) < 0x80U && !is_alpha(c); }, ' ');
  static const auto k_known = [] {
    const auto all = split(k_reply_words, ' ');
    return std::unordered_set<std::string_view>{all.begin(), all.end()};
  }();
  return std::ranges::all_of(split(words, ' '),
                             [](std::string_view word) { return word.empty() || k_known.contains(word); });
}

const Prompt& task_among(std::span<const Prompt> prompts) {
  constexpr std::size_t k_max_replies = 100; // a loop may say "continue" thousands of times
  const auto recent = prompts.last(std::min(prompts.size(), k_max_replies));
  for (auto prompt = recent.rbegin(); prompt != recent.rend(); ++prompt) {
    if (!is_bare_reply(prompt->text)) {
      return *prompt;
    }
  }
  return is_bare_reply(prompts.front().text) ? prompts.back() : prompts.front();
}

} // namespace cmdwake
