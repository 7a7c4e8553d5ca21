#pragma once

#include "../common/session_reader.hpp"

namespace cmdwake::agents::opencode {

void describe_call(Event& event, std::string_view tool, Json input);
// Whether it is one of an MCP server's tools, which are named SERVER_TOOL.
bool is_mcp(std::string_view tool);

// `state` has the call's "status", and its "output" or "content", "metadata" and "error".
void read_state(Event& end, Json state);
// `error` is a text or an object.
void read_error(Event& end, Json error);

// Whether the person typed this part of their message. Others hold attached files, or a plug-in's notices.
bool is_typed_text(Json part);
// `opencode run` puts quotes around a prompt that holds a space.
std::string as_typed(std::string_view prompt);

// Reads tool parts, which have nearly the same form in events, streams, databases and exports.
class PartReader : public SessionReader {
public:
  PartReader(Context& context, Route route);

protected:
  // A sub-agent has a session of its own. Its calls are filed under the one that the person started.
  void note_parent(std::string_view session, std::string_view parent);
  void enter_session(std::string_view session);

  void read_start(Json part, std::string_view description = {});
  // Does nothing if the call has not ended.
  void read_end(Json part);
  // A command that was sent to the background has ended.
  void read_background_end(Json metadata);

private:
  void read_inner_calls(std::string_view outer, Json calls);

  std::unordered_map<std::string, std::string> m_roots;      // for each sub-agent's session
  std::unordered_map<std::string, std::string> m_background; // the call of each shell id
};

} // namespace cmdwake::agents::opencode
