#include "listed.hpp"

#include "cmdwake/model/secrecy.hpp"
#include "cmdwake/packages/version.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"
#include "loose_words.hpp"

#include <algorithm>
#include <array>

namespace cmdwake::packages {
namespace {

struct Ecosystem {
  std::string_view id;
  std::string_view other_names; // in OSV, in package URLs and in vendors' tables
};

constexpr auto k_ecosystems = std::to_array<Ecosystem>({
    {"npm", "node nodejs node.js javascript npmjs yarn pnpm"},
    {"pypi", "pip python"},
    {"cargo", "crates.io crates rust"},
    {"go", "golang"},
    {"gem", "rubygems ruby"},
    {"apt", "deb debian ubuntu"},
    {"brew", "homebrew"},
    {"conda", ""},
    // No installer of these is read, and a name of theirs must not match another registry's.
    {"other", "maven nuget packagist composer pub hex hackage cran swift swifturl vscode openvsx "
              "alpine apk rpm docker oci wolfi chainguard bitnami julia java dotnet php dart"},
});

bool is_listed_name(std::string_view name) {
  constexpr std::size_t k_max_name = 214;
  const auto unscoped = name.substr(name.starts_with('@') ? 1 : 0);
  return !unscoped.empty() && name.size() <= k_max_name && !contains("-./", unscoped[0]) &&
         !contains("./", name.back()) && std::ranges::any_of(name, is_alnum) &&
         std::ranges::all_of(unscoped, [](char c) { return is_alnum(c) || contains("-_./+", c); });
}

// A spreadsheet turns 1.2.3 into a date, such as 2003-01-02 or 2-Jan.
bool looks_like_date(std::string_view word) {
  return contains(word, '-') && !contains(before(word, "-"), '.');
}

// A heading means what we take it for only if we know each of its words. Beside "Malicious version" there may
// be a "Last good version", and a "First affected version" starts a range.
constexpr std::string_view k_words_for_bad =
    "affected malicious compromised bad infected vulnerable impacted known other";
constexpr std::string_view k_words_for_package = "package packages pkg pkgname packagename purl";
constexpr std::string_view k_words_for_name = "name library module component dependency artifact crate gem";
constexpr std::string_view k_words_for_versions = "version versions ver range ranges";

// The column of the name: of equally likely ones, the first that is filled.
const Cell* name_among(std::span<const Cell> row) {
  const Cell* best = nullptr;
  for (const auto& cell : row) {
    if (cell.field >= Field::vague_name && !bare(cell.text).empty() &&
        (best == nullptr || cell.field > best->field)) {
      best = &cell;
    }
  }
  return best;
}

std::string_view ecosystem_among(std::span<const Cell> row) {
  for (const auto& cell : row) {
    if (cell.field == Field::ecosystem && !ecosystem_called(cell.text).empty()) {
      return ecosystem_called(cell.text);
    }
  }
  return {};
}

// Returns whether the package accounts for all of the cell.
bool read_cell(const Cell& cell, Listed& package, std::string_view place, Advisory& advisory) {
  switch (cell.field) {
  case Field::bad_versions:
    if (!add_versions(cell.text, package)) {
      add_problem(place,
                  format("has a version of {} that is not understood, so any may be meant", package.name),
                  cell.text, advisory);
    }
    return !package.other_versions;
  case Field::scope:
    if (bare(cell.text).starts_with('@') && !package.name.starts_with('@')) {
      package.name = format("{}/{}", bare(cell.text), package.name);
    } else {
      add_loose_words(format("@{}/{}", bare(cell.text), package.name), place, advisory);
    }
    return false;
  case Field::ecosystem: return !ecosystem_called(cell.text).empty();
  case Field::good_versions: return is_one_version(from_first_digit(bare(cell.text)));
  case Field::other_numbers: return false;
  default: package.other_versions = package.other_versions || has_dotted_number(cell.text); return false;
  }
}

} // namespace

bool is_one_version(std::string_view word) {
  return !word.empty() && is_digit(word[0]) && !word.ends_with(".x") && !word.ends_with(".X") &&
         !looks_like_date(word) &&
         std::ranges::all_of(word, [](char c) { return is_alnum(c) || contains(".-+_!", c); });
}

bool is_range(std::string_view text) {
  const bool has_digit = std::ranges::any_of(text, is_digit);
  const bool has_open_end = trim(text).ends_with('+') && has_dotted_number(text);
  return has_open_end || (has_digit && contains_any(text, {"<",       ">",     "^",       "~",      "≤",
                                                           "≥",       "!=",    ".x",      ".*",     " - ",
                                                           "–",       " to ",  "through", "before", "prior",
                                                           "earlier", "later", "above",   "below",  ".."}));
}

bool joins_versions(std::string_view word) {
  return listed(lower(word), "= == @ : - and or & version versions");
}

std::string_view bare(std::string_view text) {
  for (std::size_t size = npos; size != text.size();) {
    size = text.size();
    text = trim(text);
    for (const std::string_view mark : {"\"", "'", "`", "**", "“", "”", "\u00A0"}) {
      if (text.starts_with(mark)) {
        text.remove_prefix(mark.size());
      }
      if (text.ends_with(mark)) {
        text.remove_suffix(mark.size());
      }
    }
  }
  return text;
}

std::string_view ecosystem_called(std::string_view name) {
  const auto spelling = lower(bare(before(name, ":"))); // OSV writes "Debian:12"
  for (const auto& ecosystem : k_ecosystems) {
    if (spelling == ecosystem.id || listed(spelling, ecosystem.other_names)) {
      return ecosystem.id;
    }
  }
  return {};
}

std::string_view stated_ecosystem(std::string_view name) {
  const auto known = ecosystem_called(name);
  return known.empty() && !name.empty() ? "other" : known;
}

Field field_called(std::string_view heading) {
  constexpr std::size_t k_max_heading = 40;
  if (heading.size() > k_max_heading || has_dotted_number(heading) || contains(heading, '@')) {
    return Field::other;
  }
  const auto words = words_of(replace_all(heading, "(s)", ""));
  const auto has_any = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return listed(word, list); });
  };
  const auto has_only = [&](const std::string& list) {
    return !words.empty() &&
           std::ranges::all_of(words, [&](const std::string& word) { return listed(word, list); });
  };
  const auto about_package = format("{} {} {} npm", k_words_for_bad, k_words_for_package, k_words_for_name);

  if (has_any("fixed fix patched safe clean good unaffected recommended") &&
      !has_any("not no un affected malicious")) {
    return Field::good_versions;
  }
  if (has_any("cvss epss score date time published modified size count downloads schema reference references "
              "link")) {
    return Field::other_numbers;
  }
  if (has_only(format("{} {} number list", about_package, k_words_for_versions)) &&
      has_any(k_words_for_versions)) {
    return Field::bad_versions;
  }
  if (has_only("affected")) {
    return Field::bad_versions;
  }
  if (has_only(about_package + " url") && has_any(k_words_for_package)) {
    return Field::name;
  }
  if (has_only(about_package) && has_any(k_words_for_name)) {
    return Field::vague_name;
  }
  if (has_only("package ecosystem registry type manager platform language")) {
    return Field::ecosystem;
  }
  return has_only("namespace scope group") ? Field::scope : Field::other;
}

bool add_versions(std::string_view text, Listed& package) {
  auto list = lower(bare(text));
  if (listed(replace_all(list, " ", ""), "* all any allversions anyversion >=0 >0 >=0.0.0")) {
    package.every_version = true;
    return true;
  }
  if (is_range(list)) {
    package.other_versions = true;
    return true;
  }
  std::ranges::replace_if(
      list, [](char c) { return is_space(c) || contains(",;|()[]\"'`", c); }, ' ');
  bool understood = true;
  for (const auto word : split(list, ' ')) {
    if (const auto version = from_first_digit(word); is_one_version(version)) {
      package.versions.emplace_back(version);
    } else if (!word.empty() && !joins_versions(word)) {
      understood = false;
    }
  }
  package.other_versions = package.other_versions || !understood;
  return understood;
}

std::optional<Listed> read_listed(std::string_view text) {
  Listed package;
  std::string spec{bare(text)};
  if (spec.starts_with("pkg:")) {
    if (!is_listed_name(between(spec, ":", "/"))) {
      return std::nullopt;
    }
    package.ecosystem = stated_ecosystem(between(spec, ":", "/"));
    const auto qualifiers = std::min(spec.find_first_of("?#"), spec.size());
    package.other_versions = contains(spec.substr(qualifiers), '@'); // they may hide another package
    spec = without_percent_escapes(after(spec.substr(0, qualifiers), "/"));
  } else if (const auto prefix = ecosystem_called(spec);
             !prefix.empty() && contains(spec, ':')) { // npm:a@1.0
    if (const auto rest = trim(after(spec, ":")); !is_one_version(before(before(rest, ","), " "))) {
      package.ecosystem = prefix;
      spec = std::string{rest};
    }
  }
  const auto name_end = std::min(spec.find_first_of("@=<>~^!:,;( \t`*", 1), spec.size());
  package.name = bare(std::string_view{spec}.substr(0, name_end));
  auto versions = trim(std::string_view{spec}.substr(name_end));
  if (versions.starts_with("**")) { // the end of a name in bold
    versions.remove_prefix(2);
  }
  versions.remove_prefix(std::min(versions.find_first_not_of("@:` "), versions.size()));
  const auto digits = from_first_digit(package.name);
  const bool is_version = has_dotted_number(digits.substr(0, digits.find_first_not_of("0123456789.")));
  if (!is_listed_name(package.name) || is_version || lower(package.name) == "n/a") {
    return std::nullopt;
  }
  // Prose, too, can hold a digit and the word "before".
  const bool starts_like_version =
      versions.empty() || !is_alpha(versions[0]) || versions.starts_with("all") || versions.starts_with('v');
  if (!starts_like_version || !add_versions(versions, package)) {
    return std::nullopt;
  }
  return package;
}

void add_problem(std::string_view place, std::string_view what, std::string_view text, Advisory& advisory) {
  constexpr std::size_t k_quoted = 80;
  advisory.problems.push_back(format("{} {}: {}", place, what, head_of(trim(text), k_quoted)));
}

void add_unread_entry(std::string_view place, std::string_view what, std::string_view text,
                      Advisory& advisory) {
  add_problem(place, what, text, advisory);
  ++advisory.unread_entries;
}

void add_package(Listed package, std::string_view place, Advisory& advisory) {
  if (!listed(package.ecosystem, "go other")) { // whose names have many parts
    add_words_inside(package.name, place, advisory);
  }
  // "1.0.0-chalk" is a version, but may be two cells that have run together.
  for (const auto& version : package.versions) {
    if (std::ranges::any_of(version, is_alpha)) {
      add_loose_words(version.substr(version.find_first_not_of("0123456789.")), place, advisory);
    }
  }
  advisory.packages.push_back(std::move(package));
}

bool add_row(std::span<const Cell> row, std::string_view place, Advisory& advisory) {
  const auto* name = name_among(row);
  if (name == nullptr) {
    return false;
  }
  const auto ecosystem = ecosystem_among(row);
  if (ecosystem == "other") { // its names take forms of their own, such as Maven's group:artifact
    advisory.packages.push_back({.ecosystem = "other", .name = name->text, .other_versions = true});
    return true;
  }
  auto package = read_listed(name->text);
  if (!package) {
    return false;
  }
  if (!ecosystem.empty()) {
    package->ecosystem = ecosystem;
  }
  if (package->other_versions) { // any words may stand in a range
    add_loose_words(name->text, place, advisory);
  }
  for (const auto& cell : row) {
    if (&cell != name && !read_cell(cell, *package, place, advisory)) {
      add_loose_words(cell.text, place, advisory);
    }
  }
  // A bare name condemns the package, whereas an empty cell only fails to say which versions are bad.
  if (!has_versions(*package)) {
    const auto is_about_versions = [](const Cell& cell) {
      return cell.field == Field::bad_versions || cell.field == Field::good_versions;
    };
    package->other_versions = std::ranges::any_of(row, is_about_versions);
    package->every_version = !package->other_versions;
  }
  add_package(std::move(*package), place, advisory);
  return true;
}

std::optional<Listed> read_exact_version(std::string_view text) {
  if (text.find('@', 1) == npos && !contains(text, "==")) {
    return std::nullopt;
  }
  auto package = read_listed(text);
  if (!package || package->versions.size() != 1) {
    return std::nullopt;
  }
  return package;
}

} // namespace cmdwake::packages
