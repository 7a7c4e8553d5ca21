#include "cmdwake/merge/test_results.hpp"

#include "cmdwake/shell/options.hpp"
#include "cmdwake/shell/purpose.hpp"
#include "cmdwake/util/colours.hpp"

#include <algorithm>

namespace cmdwake::merge {

namespace {

// A count of 0 is no `#`, so "0 failed" fits no shape for a failure.
constexpr auto k_test_runners = std::to_array<TestRunner>({
    {"Go", "FAIL|FAIL\t*\t*s|FAIL\t* [* failed]|--- FAIL: * (*s)|DONE # test*, # failure*",
     "ok *\t*s|ok *\t(cached)|ok *\tcoverage: *|DONE # test* in *s", "FAIL\texample.org/site\t0.012s",
     "ok  \texample.org/site\t0.012s"},
    {"pytest", "# failed* in *s*|# error* in *s*|# *, # error* in *s*|FAILED *.py::*",
     "# passed in *s*|# passed, * in *s*",
     "=== 1 failed, 11 passed in 0.31s ===", "12 passed, 1 xfailed in 0.31s"},
    {"unittest", "FAILED (failures=#*)|FAILED (errors=#*)", "Ran # test* in *s", "FAILED (errors=1)",
     "Ran 3 tests in 0.001s\n\nOK"},
    {"Jest", "Tests: # failed, * total|Test Suites: # failed, * total", "Tests: *# passed, # total",
     "Tests:       1 failed, 4 passed, 5 total", "Tests:       1 skipped, 4 passed, 5 total"},
    {"Vitest", "Tests # failed*(#)|Test Files # failed*(#)", "Tests # passed*(#)",
     "      Tests  2 failed | 8 passed (10)", "      Tests  10 passed (10)"},
    {"Bun", "# fail", "# pass", " 3 pass\n 1 fail\n 9 expect() calls", " 4 pass\n 0 fail\n 9 expect() calls"},
    {"Node.js", "ℹ fail #", "ℹ pass #", "ℹ pass 3\nℹ fail 1", "ℹ pass 4\nℹ fail 0"},
    {"Mocha", "# failing", "# passing (*)", "  3 passing (9ms)\n  1 failing", "  4 passing (9ms)"},
    {"cargo", "test result: FAILED. *|error: test failed, *|error: could not compile * (*test*) due to *",
     "test result: ok. # passed; *", "test result: FAILED. 1 passed; 1 failed; 0 ignored",
     "test result: ok. 2 passed; 0 failed; 0 ignored"},
    {"cargo-nextest", "Summary [*] *test* run: *, # failed*", "Summary [*] # test* run: # passed*",
     "Summary [   0.021s] 3 tests run: 2 passed, 1 failed, 0 skipped",
     "Summary [   0.021s] 3 tests run: 3 passed, 0 skipped"},
    {"CTest",
     "*% tests passed, # test* failed out of #|The following tests FAILED:", "100% tests passed*out of #",
     "67% tests passed, 1 tests failed out of 3", "100% tests passed, 0 tests failed out of 3"},
    {"Maven",
     "*Tests run: #, Failures: #, *|*Tests run: #, Failures: 0, Errors: #, *|*There are test failures*",
     "*Tests run: #, Failures: 0, Errors: 0, *", "[ERROR] Tests run: 3, Failures: 0, Errors: 1, Skipped: 0",
     "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0"},
    {"Gradle", "# test* completed, # failed*|> Task *:test FAILED|> There were failing tests*",
     "> Task *:test", "5 tests completed, 1 failed\n\nBUILD FAILED in 2s",
     "> Task :app:test\n\nBUILD SUCCESSFUL in 2s"},
    {"RSpec", "# example*, # failure*|* example*, # error* occurred outside of examples",
     "# example*, 0 failures*", "4 examples, 1 failure", "4 examples, 0 failures, 1 pending"},
});

// Vitest and Bun count errors outside any test apart. Compilers print the same, so these only spoil a pass.
constexpr std::string_view k_errors_beside_tests = "Errors # error*|# error|# errors";

// How much of the text's start the shape's first character takes; 0 if it does not fit.
std::size_t size_taken_by(char wanted, std::string_view text) {
  if (wanted == '#') {
    return text.starts_with('0') ? 0 : std::min(text.find_first_not_of("0123456789"), text.size());
  }
  if (wanted == ' ') {
    return std::min(text.find_first_not_of(" \t"), text.size());
  }
  return text.starts_with(wanted) ? 1 : 0;
}

// After a mismatch only the last `*` needs to take more, which keeps the time in bounds.
bool fits_shape(std::string_view text, std::string_view shape) {
  std::optional<std::pair<std::string_view, std::string_view>> after_star; // the text, and the shape
  while (!text.empty() || !shape.empty()) {
    if (shape.starts_with('*')) {
      shape.remove_prefix(1);
      after_star = {text, shape};
    } else if (const auto size = shape.empty() ? 0 : size_taken_by(shape[0], text); size > 0) {
      text.remove_prefix(size);
      shape.remove_prefix(1);
    } else if (after_star && !after_star->first.empty()) {
      after_star->first.remove_prefix(1);
      std::tie(text, shape) = *after_star;
    } else {
      return false;
    }
  }
  return true;
}

bool fits_any_shape(std::string_view text, std::string_view shapes) {
  for (; !shapes.empty(); shapes = after(shapes, "|")) {
    if (fits_shape(text, before(shapes, "|"))) {
      return true;
    }
  }
  return false;
}

// Without pytest's frame, and without the label that a task runner puts before each line of a task, as in
// "[test] ", "web:test: ", "packages/web test: " or "web-1  | ".
std::string_view bare_report(std::string_view line) {
  line = trim(line);
  const auto first_word = before(line, " ");
  const auto second_word = before(trim(after(line, " ")), " ");
  const auto names_a_task = [](std::string_view word) {
    return word.ends_with(':') && contains(word, "test");
  };
  if ((first_word.starts_with('[') && first_word.ends_with(']')) || names_a_task(first_word)) {
    line = trim(after(line, " "));
  } else if (second_word == "|" || names_a_task(second_word)) {
    line = trim(after(trim(after(line, " ")), " "));
  }
  line.remove_prefix(std::min(line.find_first_not_of("= "), line.size()));
  return line.substr(0, line.find_last_not_of("= ") + 1);
}

// Few lines have any of these, so most are never compared with the shapes.
bool may_be_report(std::string_view line) {
  constexpr std::size_t k_longest_report = 300;
  return line.size() <= k_longest_report &&
         (contains_any(line, {" pass", " fail", "FAIL", " error", "Tests run", "test"}) ||
          contains_any(line, {"ok \t", "ok  "}));
}

bool may_run_tests(const shell::Invocation& invocation) {
  const auto& arguments = invocation.arguments;
  const bool fetches_a_log = listed(invocation.program, "gh glab curl wget journalctl tmux") ||
                             std::ranges::count(arguments, "logs", &shell::Word::text) != 0;
  const bool only_filters = listed(invocation.program, "sed awk tee less xargs");
  // Of git's commands, only these two have hooks that run tests.
  const auto git_words = shell::git_subcommand(arguments);
  const bool is_other_git =
      invocation.program == "git" && (git_words.empty() || !listed(git_words[0].text, "commit push"));
  return !shell::only_reads(invocation) && !fetches_a_log && !only_filters && !is_other_git;
}

// As in `make || echo FAIL`.
bool is_echoed(std::string_view report, const shell::CommandLine& line) {
  return std::ranges::any_of(line.invocations, [&](const shell::Invocation& invocation) {
    return invocation.program == "echo" &&
           std::ranges::count(invocation.arguments, report, &shell::Word::text) != 0;
  });
}

// Go and cargo report on each part as it ends, so a failure may be in the part that is missing.
bool may_lack_its_end(const Call& call, const shell::CommandLine& line, std::string_view output) {
  const auto lines = std::ranges::count(trim(output), '\n') + 1;
  const bool fills_head = std::ranges::any_of(line.invocations, [&](const shell::Invocation& invocation) {
    const auto limit = invocation.arguments.empty() ? std::string{"10"} : invocation.arguments.back().text;
    return invocation.program == "head" && invocation.piped_from &&
           lines >= leading_integer(limit.substr(std::min(limit.find_first_not_of("-n"), limit.size())));
  });
  const bool was_cut_by_client = call.outcome == Outcome::failed && contains(output, " truncated]");
  const bool still_ran =
      call.outcome == Outcome::interrupted || (call.background && call.outcome == Outcome::unknown);
  return fills_head || was_cut_by_client || still_ran || contains(output, "! KeyboardInterrupt !");
}

} // namespace

std::span<const TestRunner> test_runners() {
  return k_test_runners;
}

TestResult test_result_of(const Call& call, const shell::CommandLine& line, std::string_view output) {
  if (std::ranges::none_of(line.invocations, may_run_tests)) {
    return TestResult::none;
  }
  const auto plain = without_colours(output);
  auto result = TestResult::none;
  bool has_other_errors = false;
  for (const auto printed : split(plain, '\n')) {
    if (!may_be_report(printed)) {
      continue;
    }
    const auto report = bare_report(printed);
    has_other_errors = has_other_errors || fits_any_shape(report, k_errors_beside_tests);
    for (const auto& runner : k_test_runners) {
      if (fits_any_shape(report, runner.failed) && !is_echoed(report, line)) {
        return TestResult::failed;
      }
      if (result == TestResult::none && fits_any_shape(report, runner.passed)) {
        result = TestResult::passed;
      }
    }
  }
  if (result == TestResult::passed && has_other_errors) {
    return TestResult::failed;
  }
  if (result == TestResult::passed && may_lack_its_end(call, line, output)) {
    return TestResult::none;
  }
  return result;
}

} // namespace cmdwake::merge
