#pragma once

#include "../common/tools.hpp"

namespace cmdwake::agents::copilot {

// `tool` may be the name that a hook gets, which is Claude Code's for the same tool.
// For a call that types into a running shell, `asked` is the last line that the shell printed.
void describe_call(Event& event, std::string_view tool, Json input, std::string_view asked = {});

// The line that the client puts after a command's output.
struct Trailer {
  static Trailer of(std::string_view result);

  std::string_view output; // what stands before it
  std::string_view shell;  // the id by which later calls name the command
  std::optional<std::int64_t> exit_code;
  bool still_runs = false;
  bool was_stopped = false;
};

// For a call that the client says succeeded, as it does of any command that ran.
void read_result(Event& end, std::string_view result);
void read_error(Event& end, std::string_view message);

} // namespace cmdwake::agents::copilot
