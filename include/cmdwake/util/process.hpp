#pragma once

#include "cmdwake/util/file.hpp"
#include "cmdwake/util/text.hpp"
#include "cmdwake/util/time.hpp"

namespace cmdwake {

struct ProcessRequest {
  Strings arguments; // the first is looked up on PATH; no shell is involved
  Strings environment;
  std::string input;
  Duration timeout = 10min;
};

struct ProcessResult {
  bool started = false;
  bool succeeded = false; // it exited 0 in time
  std::string output;     // empty unless it succeeded
  std::string errors;     // the start of its standard error
};

ProcessResult run_to_end(const ProcessRequest& request);

// A program that reads what we write to `input`, and writes where we do. The caller waits for it.
struct StartedReader {
  int process = 0;
  File input;
};
std::optional<StartedReader> start_reader(const ProcessRequest& request);

Strings current_environment();
// The full path of a program on PATH, outside the folder `not_under`; empty if there is none.
std::string find_program(std::string_view name, std::string_view not_under = {});
std::string host_name();

} // namespace cmdwake
