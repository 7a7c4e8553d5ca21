#include "catch.hpp"
#include "cmdwake/merge/test_results.hpp"
#include "cmdwake/model/line_hashes.hpp"
#include "cmdwake/record/look.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake {
namespace {

std::string_view tests_in(std::string_view output, std::string_view command = "make check",
                          const Call& call = {}) {
  return name_of(merge::test_result_of(call, shell::invocations_of(command), output));
}

TEST_CASE("each test runner's closing lines are read, also in colour and behind a task's label") {
  for (const auto& runner : merge::test_runners()) {
    CAPTURE(runner.name);
    CHECK(tests_in(runner.example_of_failed) == "failed");
    CHECK(tests_in(runner.example_of_passed) == "passed");
    CHECK(tests_in(format("{}\n{}", runner.example_of_failed, runner.example_of_passed)) == "failed");
    CHECK(tests_in(format("\x1b[31m{}\x1b[0m\r\n", runner.example_of_failed)) == "failed");
  }
  CHECK(tests_in("web:test:  Tests  1 failed | 2 passed (3)") == "failed");
  CHECK(tests_in("packages/web test:  Tests  1 failed | 2 passed (3)") == "failed");
  CHECK(tests_in("web-1  | 1 warning, 1 error in 0.05s") == "failed");
  CHECK(tests_in(" Tests  9 passed (9)\n Errors  1 error") == "failed");
  CHECK(tests_in("[test] ok  \texample.org/site\t(cached)") == "passed");
}

TEST_CASE("what only looks like a test run's end is none") {
  CHECK(tests_in("ok 1 - it has tests\n2 errors\n3 failed to download\nFAIL the rest\n").empty());
  CHECK(tests_in("test result: ok. 0 passed; 0 failed; 0 ignored; 35 filtered out").empty());
  CHECK(tests_in("FAIL", "./check || echo FAIL").empty());
  for (const auto* command : {"cat log", "gh run view --log | tail", "docker logs ci", "git log -1"}) {
    CHECK(tests_in("1 failed in 0.1s", command).empty());
  }
  CHECK(tests_in("1 failed in 0.1s", "scripts/test") == "failed");
}

TEST_CASE("tests have not passed while the end of their report is missing") {
  const auto* const output = "ok  \ta\t0.1s\nok  \tb\t0.1s\n";
  CHECK(tests_in(output, "go test ./... | head -3") == "passed");
  CHECK(tests_in(output, "go test ./... | head -n 2").empty());
  CHECK(tests_in(output, "go test ./...", {.background = true}).empty());
  CHECK(tests_in(output, "go test ./...", {.outcome = Outcome::interrupted}).empty());
}

TEST_CASE("a line's hash survives a formatter, and only new lines get one") {
  std::string hashes;
  add_hashes_of_new_lines(
      {.text = "kept = 1\nsend('a',  b);\n}\nkept = 1\n", .replaced = "kept = 1\ngone = 2\n"}, hashes);
  CHECK(hashes == hash_of_line("\tsend(\"a\", b)\r") + hash_of_line("kept = 1"));
  CHECK_FALSE(has_line_hash(hashes, hashes.substr(1, 5)));
}

TEST_CASE("two looks are compared in whatever order they list the files") {
  const record::Look earlier{{{"same", 1}, {"b", 1}, {"gone", 1}, {"moved", 1}, {"out/a", 1}, {"last", 1}}};
  const record::Look later{{{"same", 1}, {"moved", 1}, {"new", 1}, {"b", 2}, {"last", 1}}, {"out"}};
  Strings changes;
  for (const auto& [path, kind] : record::changes_between(earlier, later)) {
    changes.push_back(format("{} {}", name_of(kind), path));
  }
  CHECK(changes == Strings{"changed b", "deleted gone", "added new"});
}

TEST_CASE("a recipe is what make would run") {
  const auto* const makefile =
      ".PHONY: all\nDIR ?= out # a remark\nall check: a b\n\t@echo $$PWD $(DIR) $(OTHER)\n"
      "a: ; touch a\nb: a all\n\tcd x; ls\nLOOP = $(LOOP)$(LOOP)\nloop:\n\t$(LOOP)\n";
  CHECK(shell::excerpt_of({"Makefile", "check"}, makefile).starts_with("touch a\n"));
  CHECK(shell::excerpt_of({"Makefile", "all"}, makefile) ==
        "touch a\n( cd x; ls\n)\necho $PWD out ${OTHER}\n");
  CHECK(shell::excerpt_of({"Makefile", "loop"}, makefile).size() < 100'000);
  CHECK(shell::excerpt_of({"Makefile", "absent"}, makefile).empty());
}

} // namespace
} // namespace cmdwake
