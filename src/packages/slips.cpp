#include "slips.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

// What is left of two names without the start and the end that they share.
struct Difference {
  std::string_view ours;
  std::string_view theirs;
  std::string_view start;
  std::string_view end;
};

Difference difference_of(std::string_view name, std::string_view popular) {
  const auto start = static_cast<std::size_t>(std::ranges::mismatch(name, popular).in1 - name.begin());
  Difference difference{name.substr(start), popular.substr(start), name.substr(0, start)};
  auto& [ours, theirs, shared_start, end] = difference;
  while (!ours.empty() && !theirs.empty() && ours.back() == theirs.back()) {
    ours.remove_suffix(1);
    theirs.remove_suffix(1);
  }
  end = name.substr(start + ours.size());
  return difference;
}

bool are_near(char a, char b) {
  // Rows and columns of the QWERTY keyboard, keys that change places on AZERTY and QWERTZ, and look-alikes.
  constexpr std::string_view k_chains =
      "qwertyuiop asdfghjkl zxcvbnm qaz wsx edc rfv tgb yhn ujm ik ol zw zy il1i o0";
  return contains(k_chains, std::string{a, b}) || contains(k_chains, std::string{b, a});
}

Slip single_slip(std::string_view name, std::string_view popular) {
  const auto [ours, theirs, start, end] = difference_of(name, popular);
  if (ours.size() == 2 && theirs.size() == 2 && ours[0] == theirs[1] && ours[1] == theirs[0]) {
    return Slip::swap;
  }
  if (ours.size() > 1 || theirs.size() > 1 || ours == theirs) {
    return Slip::none;
  }
  const bool in_middle =
      !start.empty() && !end.empty() && !is_separator(start.back()) && !is_separator(end.front());
  const bool replaced = ours.size() == theirs.size();
  if (replaced && is_digit(ours[0]) && is_digit(theirs[0])) { // another release, as in cuda11 and cuda12
    return Slip::none;
  }
  if (replaced && in_middle && are_near(ours[0], theirs[0])) {
    return Slip::near_letter;
  }
  if (!std::ranges::all_of(ours, is_alpha) || !std::ranges::all_of(theirs, is_alpha)) {
    return Slip::sign;
  }
  if (!replaced && start.ends_with(ours.empty() ? theirs : ours)) {
    return Slip::repeat;
  }
  if (replaced || !in_middle) {
    return Slip::letter;
  }
  return ours.empty() ? Slip::missing_letter : Slip::stray_letter;
}

// Whether at most `edits` letters must be swapped, dropped, added or replaced.
bool within_edits(std::string_view name, std::string_view popular, int edits) {
  const auto [a, b, start, end] = difference_of(name, popular);
  if (a.empty() || b.empty()) {
    return a.size() + b.size() <= static_cast<std::size_t>(edits);
  }
  if (edits == 0) {
    return false;
  }
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return within_edits(a.substr(1), b.substr(1), edits - 1) || within_edits(a.substr(1), b, edits - 1) ||
         within_edits(a, b.substr(1), edits - 1) ||
         (swapped && within_edits(a.substr(2), b.substr(2), edits - 1));
}

std::string without_separators(std::string_view name) {
  std::string letters{name};
  std::erase_if(letters, is_separator);
  return letters;
}

std::string without_plurals(std::string_view name) {
  std::string singular;
  for (const auto word : words_of(name)) {
    singular += word.substr(0, word.size() - (word.ends_with('s') ? 1 : 0));
  }
  return singular;
}

bool has_words_in_other_order(std::string_view name, std::string_view popular) {
  const auto ours = words_of(name);
  const auto theirs = words_of(popular);
  if (std::ranges::count(theirs, "to") != 0) { // json-to-csv is not csv-to-json
    return false;
  }
  const bool joined_backwards =
      theirs.size() == 2 && name.starts_with(theirs[1]) && name.substr(theirs[1].size()) == theirs[0];
  return joined_backwards || std::ranges::is_permutation(ours, theirs);
}

// Two slips make a short word another word, as in react-rx and react-is.
bool differs_in_long_words(std::string_view name, std::string_view popular) {
  constexpr std::size_t k_long_word = 5;
  const auto ours = words_of(name);
  const auto theirs = words_of(popular);
  if (ours.size() != theirs.size()) {
    return false;
  }
  return std::ranges::equal(ours, theirs, [](std::string_view a, std::string_view b) {
    return a == b || std::min(a.size(), b.size()) >= k_long_word;
  });
}

} // namespace

std::vector<std::string_view> words_of(std::string_view name) {
  std::vector<std::string_view> words;
  while (!name.empty()) {
    const std::string_view word{name.begin(), std::ranges::find_if(name, is_separator)};
    if (!word.empty()) {
      words.push_back(word);
    }
    name.remove_prefix(std::min(name.size(), word.size() + 1));
  }
  return words;
}

Slip slip_between(std::string_view name, std::string_view popular) {
  if (popular.starts_with('@') && after(popular, "/") == name) {
    return popular.starts_with("@types/") ? Slip::none : Slip::dropped_scope;
  }
  if (lower(popular) == name) {
    return Slip::letter_case;
  }
  const auto ours = without_separators(name);
  const auto theirs = without_separators(popular);
  if (ours == theirs) {
    return Slip::separators;
  }
  if (const auto slip = single_slip(name, popular); slip != Slip::none) {
    return slip;
  }
  if (ours.size() == theirs.size() && has_words_in_other_order(name, popular)) {
    return Slip::word_order;
  }
  if (!within_edits(ours, theirs, 2)) {
    return Slip::none;
  }
  if (const auto slip = single_slip(ours, theirs); slip == Slip::swap || slip == Slip::repeat) {
    return slip;
  }
  if (without_plurals(name) == without_plurals(popular)) {
    return Slip::plurals;
  }
  if (!differs_in_long_words(name, popular)) {
    return Slip::none;
  }
  const auto difference = difference_of(ours, theirs);
  if (!difference.start.empty() && std::ranges::is_permutation(ours, theirs)) {
    return Slip::moved_letter;
  }
  const bool is_renumbered =
      std::ranges::any_of(difference.ours, is_digit) && std::ranges::any_of(difference.theirs, is_digit);
  return difference.start.size() >= 2 && !is_renumbered ? Slip::two_slips : Slip::none;
}

bool is_telling_slip(std::string_view name, std::string_view popular) {
  constexpr std::size_t k_shortest = 5;
  constexpr std::size_t k_shortest_for_one_letter = 6;
  constexpr std::size_t k_shortest_for_any_letter = 8;
  switch (slip_between(name, popular)) {
  case Slip::swap:
  case Slip::repeat: return popular.size() >= k_shortest;
  case Slip::stray_letter:
  case Slip::missing_letter:
  case Slip::near_letter: return popular.size() >= k_shortest_for_one_letter;
  case Slip::letter:
  case Slip::moved_letter: return popular.size() >= k_shortest_for_any_letter;
  default: return false;
  }
}

} // namespace cmdwake::packages
