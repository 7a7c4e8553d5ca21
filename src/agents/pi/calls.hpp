#pragma once

#include "../common/session_reader.hpp"

namespace cmdwake::agents::pi {

// Reads the events about a call, which an extension and the stream get in the same form.
class CallReader : public SessionReader {
public:
  CallReader(Context& context, Route route);

protected:
  void read_start(std::string_view id, std::string_view tool, Json arguments);
  // For `tool_result`, `tool_execution_end`, and a saved message of the role `toolResult`.
  void read_end(Json event, std::string_view phase);
  // The calls that a script made, which a saved session has only in the script's result.
  void read_nested_calls(Json result);

private:
  bool m_has_seen_duration = false;
};

} // namespace cmdwake::agents::pi
