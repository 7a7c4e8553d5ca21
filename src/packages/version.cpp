#include "cmdwake/packages/version.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

// Takes the digits off the front, and returns their number without leading zeros. No digits count as 0.
std::string_view take_number(std::string_view& rest) {
  const auto digits = rest.substr(0, rest.find_first_not_of("0123456789"));
  rest.remove_prefix(digits.size());
  const auto start = digits.find_first_not_of('0');
  return start == npos ? "0" : digits.substr(start);
}

std::string_view without_separator(std::string_view text) {
  return !text.empty() && contains("-_.", text[0]) ? text.substr(1) : text;
}

// If the text goes on with one of the spellings, takes that and its number off, and adds them to `normal`.
void take_suffix(std::string_view& rest, std::string_view spellings, std::string_view usual,
                 std::string& normal) {
  const auto text = without_separator(rest);
  for (const auto spelling : split(spellings, ' ')) {
    if (text.starts_with(spelling)) {
      rest = text.substr(spelling.size());
      if (const auto number = without_separator(rest); !number.empty() && is_digit(number[0])) {
        rest = number;
      }
      normal.append(usual).append(take_number(rest));
      return;
    }
  }
}

// "1.2" for "01.2.0".
std::string take_release(std::string_view& rest) {
  std::string release{take_number(rest)};
  while (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1])) {
    rest.remove_prefix(1);
    release.append(".").append(take_number(rest));
  }
  while (release.ends_with(".0")) {
    release.resize(release.size() - 2);
  }
  return release;
}

// By PEP 440. What does not follow it stays at the end as it is.
std::string python_version(std::string_view rest) {
  std::string normal;
  if (whole_integer(before(rest, "!")) && contains(rest, '!')) {
    const auto epoch = take_number(rest);
    rest = after(rest, "!");
    if (epoch != "0") {
      normal.append(epoch).append("!");
    }
  }
  normal += take_release(rest);
  take_suffix(rest, "alpha a", "a", normal);
  take_suffix(rest, "beta b", "b", normal);
  take_suffix(rest, "preview pre rc c", "rc", normal);
  if (rest.size() > 1 && rest[0] == '-' && is_digit(rest[1])) {
    rest.remove_prefix(1);
    normal.append(".post").append(take_number(rest));
  }
  take_suffix(rest, "post rev r", ".post", normal);
  take_suffix(rest, "dev", ".dev", normal);
  return normal.append(rest);
}

} // namespace

std::string_view from_first_digit(std::string_view word) {
  const auto start = word.find_first_not_of("=@vV");
  return start != npos && is_digit(word[start]) ? word.substr(start) : word;
}

bool may_stand_for(std::string_view ecosystem, std::string_view text, std::string_view version) {
  constexpr std::string_view k_words_of_versions =
      "a alpha b beta c rc pre preview post rev r dev next canary nightly snapshot experimental";
  text = from_first_digit(text);
  version = from_first_digit(version);
  if (!text.starts_with(version)) {
    const bool is_its_start = version.starts_with(text) && version.substr(text.size()).starts_with('.');
    return is_its_start && ecosystem != "pypi";
  }
  const auto rest = without_separator(text.substr(version.size()));
  const std::string_view word{rest.begin(), std::ranges::find_if_not(rest, is_alpha)};
  return !word.empty() && !listed(lower(word), k_words_of_versions);
}

std::string comparable_version(std::string_view ecosystem, std::string_view version) {
  const auto text = lower(from_first_digit(trim(version)));
  if (ecosystem == "apt") { // there all of it counts, but for an epoch of 0
    return text.starts_with("0:") ? text.substr(2) : text;
  }
  auto rest = before(text, "+");
  if (rest.empty() || !is_digit(rest[0])) {
    return std::string{rest};
  }
  if (listed(ecosystem, "pypi conda")) {
    return python_version(rest);
  }
  auto release = take_release(rest);
  if (ecosystem == "gem") { // RubyGems reads "1.0-rc1" as "1.0.pre.rc1"
    return release + replace_all(rest, "-", ".pre.");
  }
  return release.append(rest);
}

} // namespace cmdwake::packages
