#include "cmdwake/redact/password_options.hpp"
#include "cmdwake/redact/tokens.hpp"
#include "masking.hpp"

#include <algorithm>

namespace cmdwake::redact {
namespace {

// The shortest token of a shape. With `missing`, its longest run lacks so many characters.
std::string token_of(std::string_view shape, std::size_t missing = 0) {
  Strings parts;
  std::size_t longest_run = 0;
  std::size_t longest_size = 0;
  while (!shape.empty()) {
    if (!shape.starts_with('{')) {
      parts.emplace_back(before(shape, "{"));
      shape.remove_prefix(parts.back().size());
      continue;
    }
    const auto run = take_run(shape);
    std::string alphabet = "Zq7b2K";
    std::erase_if(alphabet, [&](char c) { return !run.allows(c); });
    if (run.shortest > longest_size) {
      longest_size = run.shortest;
      longest_run = parts.size();
    }
    parts.push_back(fake_secret(std::max<std::size_t>(run.shortest, 1), alphabet));
  }
  parts[longest_run].resize(longest_size - missing);
  return join(parts, "");
}

TEST_CASE("each vendor's token is masked, and one character less is not") {
  for (const auto& [id, shape] : token_shapes()) {
    CAPTURE(shape);
    const auto anchor = before(shape, "{");
    const auto address = anchor.ends_with('/') ? std::string{anchor} : "";
    for (const auto syntax : {Syntax::text, Syntax::command}) {
      check_masks(syntax, id, {"show " + address + "{} now"}, token_of(shape).substr(address.size()));
      check_spares(syntax, {"show " + token_of(shape, 1) + " now"});
    }
  }
}

TEST_CASE("a token is found inside other text") {
  check_masks(Syntax::text, "openai-key", {"It is {}.", R"("a\n{}")", "a%3D{}", "\x1b[1m{}\x1b[0m"},
              "sk-" + fake_secret(48));
  check_masks(Syntax::command, "telegram-token", {"curl https://example.com/bot{}/getMe"},
              "123456789:AA" + fake_secret(33));
  check_masks(Syntax::text, "github-token", {"x{} y"}, "ghs_1_" + fake_secret(30) + "." + fake_secret(30));
}

TEST_CASE("an AWS key's secret half is masked after its id") {
  const auto id = "AKIA" + fake_secret(16, "Q7ZX2");
  CHECK(masked(id + "," + fake_secret(40, "Zq7x2KZq7x2K/"), Syntax::text) ==
        "[redacted:aws-key],[redacted:aws-key]");
}

TEST_CASE("words with a token's prefix stay") {
  check_spares(Syntax::text, {"task-runner-configuration-file-name", "sk-ant-api03-your-key-goes-right-here",
                              "hf_downloadModelWeightsFromTheHubNow", "ghp_" + std::string(36, 'x')});
}

TEST_CASE("each program's password is masked, and its near miss is not") {
  for (const auto& known : password_options()) {
    const auto* const rule =
        known.place == PasswordOption::Position::input ? "piped-password" : "password-option";
    for (const auto syntax : {Syntax::text, Syntax::command}) {
      const auto result = masked(replace_all(known.example, "{}", fake_secret(12)), syntax);
      CHECK(result == replace_all(known.example, "{}", "[redacted:" + std::string{rule} + "]"));
      CHECK(masked(result, syntax) == result);
      check_spares(syntax, {known.near_miss});
    }
  }
}

} // namespace
} // namespace cmdwake::redact
