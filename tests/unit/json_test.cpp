// The parser is compared with nlohmann/json, from whose text release 1 made the keys of its events.

#include "catch.hpp"
#include "cmdwake/util/json.hpp"

#include <nlohmann/json.hpp>

#include <random>

using namespace cmdwake;

namespace {

void check_agrees_with_nlohmann(const std::string& text) {
  CAPTURE(text);
  const auto expected = nlohmann::json::parse(text, nullptr, false);
  CHECK(JsonDocument{text}.root().dump() == (expected.is_discarded() ? "" : expected.dump()));
}

} // namespace

TEST_CASE("JSON is accepted, refused and written as nlohmann/json does it", "[json]") {
  for (const std::string text : {R"({"b":1,"a":{"d":[],"c":{}},"b":2})",
                                 "[0,-0,-0.0,1.50,1e3,1E-7,18446744073709551615,18446744073709551616]",
                                 R"(["\u00e9\ud83c\udf89\u0000\/\b","\\ud83d"])",
                                 "\xEF\xBB\xBF{}",
                                 " [ true , null ] \r\n",
                                 "7",
                                 "",
                                 " ",
                                 "{",
                                 "[1,]",
                                 R"({"a":1,})",
                                 "{} {}",
                                 "1,2",
                                 "[01]",
                                 "[1.]",
                                 R"(["\x"])",
                                 "[\"\xC3\"]",
                                 "[\"\xED\xB0\x80\"]",
                                 "[\"\t\"]",
                                 "// c\n{}",
                                 "[NaN]"}) {
    check_agrees_with_nlohmann(text);
  }
}

TEST_CASE("a raw control character is refused wherever it stands in a string", "[json]") {
  for (char control = 0; control < ' '; ++control) {
    for (std::size_t at = 0; at < 100; at += 7) {
      CHECK_FALSE(JsonDocument{"\"" + std::string(at, 'x') + control + std::string(70, 'x') + "\""}.root());
    }
  }
}

TEST_CASE("JSON with a byte changed is read as nlohmann/json reads it", "[json]") {
  const std::string original =
      R"({"type":"user","n":[12,-3.5e2,true,null],"text":"a line of some length, \"quoted\"\n\tand é \u0041","o":{}})";
  const std::string_view replacements = "{}[]\",:\\ 0-.eE\n\x1b\x80\xff";
  std::mt19937 random{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases at each run
  for (int round = 0; round < 5000; ++round) {
    auto text = original;
    text[random() % text.size()] = replacements[random() % replacements.size()];
    check_agrees_with_nlohmann(text);
  }
}

TEST_CASE("an amount is small enough to compute with", "[json]") {
  CHECK(JsonDocument{"-1800000000000"}.root().amount() == -1'800'000'000'000);
  for (const auto* text : {"9223372036854775807", "-9223372036854775807", "\"7\""}) {
    CHECK_FALSE(JsonDocument{text}.root().amount());
  }
}

TEST_CASE("half of a surrogate pair becomes U+FFFD", "[json]") {
  CHECK(JsonDocument{R"("a\ud83d")"}.root().text() == "a\uFFFD");
  CHECK(JsonDocument{R"("\ude00b")"}.root().text() == "\uFFFDb");
  CHECK(JsonDocument{R"("\ud83d\ud83d\ude00")"}.root().text() == "\uFFFD\U0001F600");
}

TEST_CASE("a view finds members and numbers", "[json]") {
  const JsonDocument document{R"({"b":[1,{"a":9}],"a":1,"a":-2,"real":2.9e1,"huge":9007199254740993})"};
  const auto root = document.root();
  CHECK(root["a"].integer() == -2);
  CHECK(root["real"].integer() == 29);
  CHECK_FALSE(root["huge"].integer());
  CHECK(root["b"].size() == 2);
  CHECK(root.members().size() == 4);
  CHECK(root.members().front().first == "a");
  CHECK(document.depth() == 3);
}

TEST_CASE("a deep value does not hide the members beside it", "[json]") {
  const JsonDocument document{R"({"deep":)" + std::string(100'000, '[') + std::string(100'000, ']') +
                              R"(,"cmd":"ls"})"};
  CHECK(document.root()["cmd"].text() == "ls");
  CHECK(document.root().dump().empty());
}

TEST_CASE("a number that no double holds is read as its text", "[json]") {
  CHECK(JsonDocument{R"([1e999,"1e999\"1e999",-1.5e3])"}.root().dump() ==
        R"(["1e999","1e999\"1e999",-1500.0])");
}
