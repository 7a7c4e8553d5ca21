#include "cmdwake/packages/lookalike.hpp"

#include "cmdwake/util/embedded.hpp"
#include "cmdwake/util/unicode.hpp"
#include "other_names.hpp"
#include "slips.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace cmdwake::packages {
namespace {

constexpr std::size_t k_max_length = 214;

// How far down a list a kind of slip is looked for. The further down and the shorter a name is, the more real
// packages lie a slip away from it. docs/review.md has the measurements.
constexpr std::size_t k_famous = 300;
constexpr std::size_t k_top = 1000;
constexpr std::size_t k_well_known = 2500;
constexpr std::size_t k_known = 6000;
constexpr std::size_t k_all = npos;

struct Protection {
  Slip slip;
  std::size_t min_length; // of the popular name
  std::size_t depth_on_pypi;
  std::size_t depth_on_npm;
  bool spares_real_words = false; // pytest-csv is no slip for pytest-cov if other listed names have "csv"
};

constexpr auto k_protections = std::to_array<Protection>({
    {Slip::letter_case, 1, k_all, k_all},
    {Slip::swap, 4, k_all, k_all},
    {Slip::repeat, 4, k_top, k_top},
    {Slip::repeat, 5, k_all, k_all},
    {Slip::stray_letter, 5, k_top, k_known},
    {Slip::stray_letter, 6, 3000, k_all},
    {Slip::stray_letter, 7, k_known, k_all, true},
    {Slip::stray_letter, 9, k_all, k_all, true},
    {Slip::missing_letter, 8, k_all, k_all, true},
    {Slip::near_letter, 4, k_famous, k_top},
    {Slip::near_letter, 5, k_top, k_known},
    {Slip::near_letter, 6, 3000, k_all, true},
    {Slip::near_letter, 7, k_all, k_all, true},
    {Slip::letter, 5, k_top, k_top},
    {Slip::letter, 6, k_well_known, k_well_known, true},
    {Slip::letter, 7, k_well_known, k_known, true},
    {Slip::letter, 10, k_known, k_all, true},
    {Slip::sign, 5, k_top, k_top},
    {Slip::sign, 7, k_top, k_known, true},
    {Slip::separators, 5, 1250, 4000},
    {Slip::word_order, 5, k_top, k_well_known},
    {Slip::moved_letter, 5, k_top, k_top},
    {Slip::moved_letter, 7, k_all, k_all},
    {Slip::plurals, 8, k_top, k_top},
    {Slip::two_slips, 7, 100, k_famous, true},
    {Slip::two_slips, 8, k_famous, k_top, true},
    {Slip::two_slips, 10, k_top, k_well_known, true},
    {Slip::two_slips, 14, k_known, k_known, true},
    {Slip::dropped_scope, 8, 0, 2000},
});

// Words that impostors put before or after a name, with or without a separator.
struct Affixes {
  std::string_view before;
  std::string_view after;
  std::size_t depth_on_pypi;
  std::size_t depth_on_npm;
  bool may_be_dropped = false; // a popular name that has one is imitated without it, or with another
};

constexpr auto k_affixes = std::to_array<Affixes>({
    {"nodejs node npm js", "nodejs node npm js", 0, k_all, true},
    {"python3 python pip", "python3 python py3 pip", k_known, 0, true},
    {"py3 py lib", "py lib", k_famous, 0, true},
    {"official real", "official latest stable lts secure fixed new dev v2 2 3 pkg package module",
     k_well_known, k_known},
    {"", "sdk api lib libs plus", k_famous, k_top},
});

// Lower-case ASCII for letters that pass for it: accents, wide forms, and Cyrillic and Greek twins.
std::string skeleton_of(std::string_view name) {
  constexpr std::u32string_view k_twins = U"аеорсухіјѕԁһԛԝӏкмтοανρτυικεχıɡℓ‐–—−";
  constexpr std::string_view k_plain = "aeopcyxijsdhqwlkmtoavptuikexigl----";
  static_assert(k_twins.size() == k_plain.size());
  const auto base = base_letters(name);
  std::string skeleton;
  for (std::string_view rest = base; !rest.empty();) {
    const auto character = first_character(rest);
    const auto twin = k_twins.find(character.code);
    if (character.size == 1) {
      skeleton += rest[0];
    } else if (twin != npos) {
      skeleton += k_plain[twin];
    } else {
      skeleton += '?';
    }
    rest.remove_prefix(character.size);
  }
  return skeleton;
}

// Like find(), but several times as fast on a text of this size.
std::size_t place_of(const std::string& part, std::string_view text) {
  const auto* found = static_cast<const char*>(memmem(text.data(), text.size(), part.data(), part.size()));
  return found == nullptr ? npos : static_cast<std::size_t>(found - text.data());
}

// A bit for each letter that the name has. Names that are a slip or two apart differ in few bits.
std::uint32_t letters_in(std::string_view name) {
  std::uint32_t letters = 0;
  for (const char c : name) {
    if (is_alpha(c)) {
      letters |= 1U << (static_cast<unsigned>(c) & 31U);
    }
  }
  return letters;
}

// A quick test before slip_between().
bool may_be_close(std::string_view name, std::uint32_t its_letters, std::string_view popular) {
  constexpr std::size_t k_max_size_difference = 3;
  if (popular.size() > name.size() + k_max_size_difference) {
    return popular[0] == '@' && popular.ends_with(name);
  }
  if (name.size() > popular.size() + k_max_size_difference) {
    return false;
  }
  const auto letters = letters_in(popular);
  return std::popcount(letters & ~its_letters) <= 2 && std::popcount(its_letters & ~letters) <= 2;
}

// The name without each of these affixes that it has.
std::vector<std::string_view> cores_of(std::string_view name, const Affixes& affixes) {
  constexpr std::size_t k_min_core = 4;
  std::vector<std::string_view> cores;
  for (const auto affix : split(affixes.after, ' ')) {
    if (!affix.empty() && name.ends_with(affix) && name.size() >= affix.size() + k_min_core) {
      const auto core = name.substr(0, name.size() - affix.size());
      cores.push_back(is_separator(core.back()) ? core.substr(0, core.size() - 1) : core);
    }
  }
  for (const auto affix : split(affixes.before, ' ')) {
    if (!affix.empty() && name.starts_with(affix) && name.size() >= affix.size() + k_min_core) {
      const auto core = name.substr(affix.size());
      cores.push_back(is_separator(core.front()) ? core.substr(1) : core);
    }
  }
  return cores;
}

// The same for all rows that apply to a registry.
std::vector<std::string_view> cores_of(std::string_view name, bool pypi) {
  std::vector<std::string_view> cores;
  for (const auto& affixes : k_affixes) {
    if ((pypi ? affixes.depth_on_pypi : affixes.depth_on_npm) > 0) {
      append(cores, cores_of(name, affixes));
    }
  }
  return cores;
}

// The popular names that have this core and an affix of the registry's own.
Strings usual_forms_of(std::string_view core, bool pypi) {
  const std::string name{core};
  if (pypi) {
    return {"python-" + name, name + "-python", "py" + name, name + "-py", name + "lib"};
  }
  return {"node-" + name, name + ".js", name + "-js", name + "js", "js-" + name};
}

bool in_same_scope(std::string_view a, std::string_view b) {
  return a.starts_with('@') && before(a, "/") == before(b, "/");
}

} // namespace

std::string normalise_for_pypi(std::string_view name) {
  std::string normal;
  for (const char c : name) {
    if (!contains("-_.", c)) {
      normal += to_lower(c);
    } else if (!normal.ends_with('-')) {
      normal += '-';
    }
  }
  return normal;
}

std::string stored_name(std::string_view ecosystem, std::string_view name) {
  return ecosystem == "pypi" ? normalise_for_pypi(name) : std::string{name};
}

bool NameList::has(std::string_view name) const {
  const auto line = (m_pypi ? normalise_for_pypi(name) : std::string{name}) + "\n";
  return m_names.starts_with(line) || place_of("\n" + line, m_names) != npos;
}

std::size_t NameList::rank_of(const std::string& name) const {
  if (m_names.starts_with(name + "\n")) {
    return 0;
  }
  const auto place = place_of("\n" + name + "\n", m_names);
  if (place == npos) {
    return npos;
  }
  return static_cast<std::size_t>(std::ranges::count(m_names.substr(0, place + 1), '\n'));
}

// Whether the words in which the name differs from the popular one are all words of other listed names.
bool NameList::differs_in_real_words(std::string_view name, std::string_view popular) const {
  const auto theirs = words_of(popular);
  return std::ranges::all_of(words_of(name), [&](std::string_view word) {
    const auto is_between = [&](std::string_view edges) {
      return place_of(edges[0] + std::string{word} + edges[1], m_names) != npos;
    };
    constexpr std::array<std::string_view, 6> k_edges{"\n\n", "\n-", "-\n", "--", "/\n", ".\n"};
    return std::ranges::count(theirs, word) != 0 ||
           (word.size() > 2 && std::ranges::any_of(k_edges, is_between));
  });
}

bool NameList::is_slip_for(std::string_view name, std::string_view popular, std::size_t rank) const {
  // Only a scope's owner can publish in it.
  if (rank >= k_top && in_same_scope(name, popular)) {
    return false;
  }
  const auto slip = slip_between(name, popular);
  if (slip == Slip::none || (slip == Slip::two_slips && in_same_scope(name, popular))) {
    return false;
  }
  // Another first letter makes another word, as with cdflib and rdflib. On npm, impostors use it in names of
  // several words.
  const std::size_t first = popular.starts_with('@') ? 1 : 0;
  const bool starts_otherwise =
      slip == Slip::letter && name.size() == popular.size() && name[first] != popular[first];
  const bool keeps_other_words = !m_pypi && first == 0 && contains(popular, '-');
  if (rank >= k_top && starts_otherwise && !keeps_other_words) {
    return false;
  }
  // Where the list has pypdf2, pypdf3 is one more of a series.
  const bool is_numbered =
      name.size() == popular.size() + 1 && is_digit(name.back()) && name.starts_with(popular);
  if (is_numbered && has_numbered_sibling(popular)) {
    return false;
  }
  const auto length = slip == Slip::dropped_scope ? name.size() : popular.size();
  const bool is_of_one_letter =
      slip == Slip::stray_letter || slip == Slip::missing_letter || slip == Slip::near_letter;
  return std::ranges::any_of(k_protections, [&](const Protection& row) {
    const bool is_of_kind = row.slip == slip || (row.slip == Slip::letter && is_of_one_letter);
    return is_of_kind && length >= row.min_length && rank < (m_pypi ? row.depth_on_pypi : row.depth_on_npm) &&
           !(row.spares_real_words && differs_in_real_words(name, popular));
  });
}

bool NameList::has_numbered_sibling(std::string_view name) const {
  return std::ranges::any_of(std::string_view{"23456789"},
                             [&](char digit) { return has(std::string{name} + digit); });
}

std::string NameList::slip_away_from(std::string_view name) const {
  const auto letters = letters_in(name);
  // In most fonts "rn" passes for "m", and "vv" for "w".
  const auto undisguised = replace_all(replace_all(name, "rn", "m"), "vv", "w");
  auto rest = m_names;
  for (std::size_t rank = 0; !rest.empty(); ++rank) {
    const auto popular = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), popular.size() + 1));
    if (popular == undisguised ||
        (may_be_close(name, letters, popular) && is_slip_for(name, popular, rank))) {
      return std::string{popular};
    }
  }
  return {};
}

std::string NameList::affix_away_from(std::string_view name) const {
  constexpr std::size_t k_min_length = 5;
  for (const auto& affixes : k_affixes) {
    const auto depth = m_pypi ? affixes.depth_on_pypi : affixes.depth_on_npm;
    if (depth == 0) {
      continue;
    }
    const auto cores = cores_of(name, affixes);
    std::string core{cores.empty() ? name : cores.front()};
    const bool is_one_of_series = is_digit(name.back()) && has_numbered_sibling(core);
    if (core != name && !is_one_of_series &&
        rank_of(core) < (core.size() < k_min_length ? std::min(depth, k_famous / 3) : depth)) {
      return core;
    }
    if (!affixes.may_be_dropped || (core == name && core.size() <= k_min_length)) {
      continue;
    }
    for (auto& form : usual_forms_of(core, m_pypi)) {
      if (rank_of(form) < k_top) {
        return form;
      }
    }
  }
  return {};
}

// As in matplatlib-plus, pytz3-dev or opencv2.
std::string NameList::two_disguises_away_from(std::string_view name) const {
  for (const auto core : cores_of(name, m_pypi)) {
    if (has(core)) { // one affix is not enough for this name, or it would have been found
      continue;
    }
    for (const auto inner : cores_of(core, m_pypi)) {
      if (rank_of(std::string{inner}) < k_well_known) {
        return std::string{inner};
      }
    }
    auto popular = package_known_as(core, m_pypi);
    if (popular.empty()) {
      popular = telling_slip_away_from(core);
    }
    if (!popular.empty()) {
      return popular;
    }
  }
  return {};
}

std::string NameList::telling_slip_away_from(std::string_view name) const {
  constexpr std::size_t k_long_name = 8;
  const auto letters = letters_in(name);
  auto rest = m_names;
  for (std::size_t rank = 0; rank < k_well_known && !rest.empty(); ++rank) {
    const auto popular = before(rest, "\n");
    rest = after(rest, "\n");
    if (!may_be_close(name, letters, popular)) {
      continue;
    }
    const bool any_slip_counts = rank < k_famous && name.size() >= k_long_name;
    const bool is_slip =
        is_telling_slip(name, popular) || (any_slip_counts && is_slip_for(name, popular, rank));
    if (is_slip && !differs_in_real_words(name, popular)) {
      return std::string{popular};
    }
  }
  return {};
}

std::string NameList::looks_like(std::string_view spelling) const {
  if (spelling.empty() || spelling.size() > k_max_length || has(spelling)) {
    return {};
  }
  auto name = skeleton_of(spelling);
  if (m_pypi) {
    name = normalise_for_pypi(name);
  }
  if (has(name)) {
    return name;
  }
  auto popular = slip_away_from(name);
  if (!popular.empty() || name.empty() || name.starts_with('@')) {
    return popular;
  }
  popular = affix_away_from(name);
  if (popular.empty()) {
    popular = package_known_as(name, m_pypi);
  }
  if (popular.empty()) {
    popular = two_disguises_away_from(name);
  }
  return popular;
}

const NameList* popular_names(std::string_view ecosystem) {
  static const NameList pypi{embedded::popular_on_pypi(), true};
  static const NameList npm{embedded::popular_on_npm(), false};
  if (ecosystem == "pypi") {
    return &pypi;
  }
  if (ecosystem == "npm") {
    return &npm;
  }
  return nullptr;
}

} // namespace cmdwake::packages
