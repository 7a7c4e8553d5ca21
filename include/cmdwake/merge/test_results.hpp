#pragma once

#include "cmdwake/model/call.hpp"
#include "cmdwake/shell/invocation.hpp"

#include <span>

namespace cmdwake::merge {

// How a test runner ends its report. In a shape, `#` stands for a number, `*` for any text, and a space for
// any white space; `|` parts alternatives. A shape must fit the whole line.
struct TestRunner {
  std::string_view name;
  std::string_view failed;
  std::string_view passed; // unless a line fits `failed`
  std::string_view example_of_failed;
  std::string_view example_of_passed;
};

std::span<const TestRunner> test_runners();

// What the runners' closing lines say. One failure among several runs is a failure. A command that only shows
// a log ran no tests, whatever it prints.
TestResult test_result_of(const Call& call, const shell::CommandLine& line, std::string_view output);

} // namespace cmdwake::merge
