#pragma once

#include "tools.hpp"

#include <unordered_map>

namespace cmdwake::agents {

// What most readers do alike: they keep the current session and folder, and join a call's end to its start.
class SessionReader : public sources::Format {
public:
  SessionReader(Context& context, std::string_view agent, Route route)
      : Format(context), m_route(route), m_agent(agent) {}

  bool at_rest() const override { return m_open.empty(); }

protected:
  // For a record that states its time in a field of its own. Does nothing if there is no time.
  void set_time(std::optional<Time> time);
  Event blank(EventKind kind) const;

  // `id` tells the event from others of its kind in the session. If it is empty, the time does.
  void emit_marker(EventKind kind, std::string_view id = {});
  void emit_turn_end(bool ends_session, std::string_view id = {});
  // Leaves out an empty prompt, and the task that a sub-agent was given.
  void emit_prompt(std::string_view text, std::string_view id = {});
  void emit_title(std::string_view title) { m_context.emit_title(blank(EventKind::title), title); }
  void emit_start(Event start);
  // An end to be filled in. If the call's start was read, it has the tool's kind.
  Event end_of(std::string_view call);
  void emit_end(Event end, std::string_view phase = "end");
  // For a hook's start or end that has no call id.
  void emit_unnamed_call(Event event, Lane lane_of_start = Lane::before);

  // For a hook's request for permission. It has the call's id, or else says what the call would do.
  void emit_request(Event request, std::string_view id = {});
  bool is_open(std::string_view call) const { return m_open.contains(std::string{call}); }
  void forget_open_calls();
  // Has the agent's own record of a live session read afterwards. With no path, it is found by the session.
  void catch_up_later(std::string_view path = {});

  Route m_route;
  std::string m_session;
  std::string m_subagent;
  std::string m_turn;
  std::string m_cwd;
  // In a fork, the time at which it was made. Earlier calls are copies from another session.
  Time m_forked_at = k_earliest;

private:
  std::string id_or_time(std::string_view id, const Event& event);

  std::string_view m_agent;
  std::unordered_map<std::string, Event> m_open; // the starts that have no end yet
};

// Makes a command that the person ran from the agent's prompt.
void describe_typed_command(Event& event, std::string_view tool, std::string_view command);

} // namespace cmdwake::agents
