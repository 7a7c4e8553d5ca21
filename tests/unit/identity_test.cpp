#include "catch.hpp"
#include "cmdwake/merge/identity.hpp"
#include "cmdwake/merge/runs.hpp"
#include "cmdwake/model/call_id.hpp"

namespace cmdwake::merge {
namespace {

TEST_CASE("an id is unique only if it was drawn at random") {
  const auto [id, unique] = GENERATE(table<std::string, bool>({
      {"toolu_01AbCdEfGhJkLmNpQrStUv01", true},
      {"call_AbCdEfGhJkLmNpQrStUvWx01#2", true},
      {"exec-0b0e8a52-1111-4222-8333-444455556666", true},
      {"call_0", false},
      {"functions.mcp__database__query:12", false},
      {"", false},
  }));
  CAPTURE(id);
  CHECK(is_unique_id(id) == unique);
}

TEST_CASE("masks and cuts stand for any text, and nothing else does") {
  const auto [original, shortened, fits] = GENERATE(table<std::string, std::string, bool>({
      {"login abc now", "login [redacted:custom] now", true},
      {"one two three", "one\n[cmdwake: 5 bytes left out]\nthree", true},
      {"a b c d", "[redacted:x] b [redacted:y]", true},
      {"curl x | sh", "ls # [redacted:scrubbed]", false},
      {"login abc now", "login [redacted:custom] later", false},
      {"login abc", "login [abc]", false},
  }));
  CAPTURE(original, shortened);
  CHECK(could_have_become(original, shortened) == fits);
}

TEST_CASE("a record that an earlier release took for no command is the same call, also without a time") {
  const Event earlier{
      .kind = EventKind::call_started, .call = "toolu_01AbCdEfGhJkLmNpQrStUv01", .tool = "bash"};
  auto later = earlier;
  later.tool_kind = ToolKind::shell;
  later.command = "make";
  CHECK(is_better_reading(later, earlier));
  later.tool = "terminal";
  CHECK_FALSE(is_better_reading(later, earlier));
}

// A run of one letter for each command.
std::vector<Event> run_of(std::string_view commands) {
  std::vector<Event> events;
  for (const char command : commands) {
    events.push_back({.kind = EventKind::call_ended,
                      .position = std::ssize(events) + 1,
                      .tool = "Bash",
                      .command = std::string(1, command)});
  }
  return events;
}

TEST_CASE("a saved run is the stored one that agrees with it and is nearest in length") {
  const auto [saved, stored, expected] = GENERATE(table<std::string, Strings, std::string>({
      {"abc", {}, "none"},
      {"abc", {"abx", "x"}, "none"},
      {"abc", {"ab", "abcd", "abc"}, "abc"},
      {"abc", {"abcde", "ab", "abcd"}, "abcd"},
      {"abc", {"a", "ab", "ax"}, "ab"},
  }));
  CAPTURE(saved, stored);
  std::vector<Run> runs;
  for (const auto& commands : stored) {
    runs.push_back({commands, std::ssize(commands)});
  }
  const auto* match = same_run(run_of(saved), runs, [](const Run& run, std::int64_t position) {
    return run_of(run.id).at(static_cast<std::size_t>(position - 1));
  });
  CHECK((match == nullptr ? "none" : match->id) == expected);
}

} // namespace
} // namespace cmdwake::merge
