#include "catch.hpp"
#include "cmdwake/packages/lookalike.hpp"
#include "cmdwake/util/embedded.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>
#include <iostream>
#include <random>

namespace cmdwake::packages {
namespace {

std::string misspelled(std::string name, std::mt19937& random) {
  const auto at = random() % (name.size() - 1);
  const auto letter = static_cast<char>('a' + random() % 26);
  switch (random() % 4) {
  case 0: std::swap(name[at], name[at + 1]); break;
  case 1: name.erase(at + random() % 2, 1); break;
  case 2: name.insert(at + random() % 3, 1, letter); break;
  default: name[at + random() % 2] = letter;
  }
  return name;
}

// The figures in docs/review.md are those that this prints.
void measure(std::string_view ecosystem, std::string_view text) {
  constexpr std::size_t k_held_out = 2000;
  const auto names = split(text, '\n');
  const auto& list = *popular_names(ecosystem);
  std::mt19937 random{1};
  double tried = 0;
  double caught = 0;
  for (const auto name : std::span{names}.first(1000)) {
    for (int round = 0; round < 5 && name.size() >= 5; ++round) {
      if (const auto slip = misspelled(std::string{name}, random); !list.has(slip)) {
        ++tried;
        caught += list.looks_like(slip).empty() ? 0 : 1;
      }
    }
  }
  const auto held_out = std::span{names}.last(k_held_out);
  const NameList shorter{{text.data(), held_out.front().data()}, ecosystem == "pypi"};
  const auto flagged = static_cast<double>(
      std::ranges::count_if(held_out, [&](auto name) { return !shorter.looks_like(name).empty(); }));
  std::cout << format("{}: caught {} of {} misspellings; flagged {} of {} held-out names\n", ecosystem,
                      caught, tried, flagged, k_held_out);
  CHECK(caught / tried >= 0.97);
  CHECK(flagged <= 23);
}

TEST_CASE("misspellings are caught and real names are spared", "[figures]") {
  measure("pypi", embedded::popular_on_pypi());
  measure("npm", embedded::popular_on_npm());
}

TEST_CASE("the kinds of look-alike") {
  const auto& pypi = *popular_names("pypi");
  for (const auto* name :
       {"reqeusts", "reqests", "requestss", "requezts", "re-quests", "rеquests", "ｒequests"}) {
    CAPTURE(name);
    CHECK(pypi.looks_like(name) == "requests");
  }
  CHECK(pypi.looks_like("dateutil-python") == "python-dateutil");
  CHECK(pypi.looks_like("Python_.DateUtil").empty());

  const auto& npm = *popular_names("npm");
  CHECK(npm.looks_like("crossenv") == "cross-env");
  CHECK(npm.looks_like("types-node") == "@types/node");
  CHECK(npm.looks_like("@typse/node") == "@types/node");
  CHECK(npm.looks_like("preact").empty());
  CHECK(pypi.looks_like("django-admin-sortalbe2") == "django-admin-sortable2"); // far down the list
}

TEST_CASE("what impostors do beyond one slip") {
  const auto [ecosystem, name, popular] = GENERATE(table<const char*, const char*, const char*>({
      {"npm", "express.js", "express"},
      {"npm", "node-webpack", "webpack"},
      {"npm", "axiosjs", "axios"},
      {"npm", "decimal-node", "decimal.js"},
      {"npm", "plugin-syntax-jsx", "@babel/plugin-syntax-jsx"},
      {"npm", "Lodash", "lodash"},
      {"npm", "dypescrypt", ""}, // two slips must leave the start alone
      {"npm", "typascrypt", "typescript"},
      {"npm", "typescirpt.js", "typescript"},
      {"npm", "express-invoices", ""},
      {"pypi", "python3-requests", "requests"},
      {"pypi", "requests-official", "requests"},
      {"pypi", "dateutilpython", "python-dateutil"},
      {"pypi", "beautifolsuop4", "beautifulsoup4"},
      {"pypi", "requests-invoices", ""},
      {"pypi", "pypdf7", ""},
      {"pypi", "pytz3-dev", "pytz"},
      {"pypi", "flaask-py", "flask"},
      {"pypi", "pytoch", "torch"},
      {"pypi", "openvc", "opencv-python"},
      {"npm", "axois-js", "axios"},
      {"npm", "tailwind", "tailwindcss"},
  }));
  CAPTURE(name);
  CHECK(popular_names(ecosystem)->looks_like(name) == popular);
}

} // namespace
} // namespace cmdwake::packages
