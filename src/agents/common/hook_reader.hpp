#pragma once

#include "hook_payload.hpp"
#include "tools.hpp"

namespace cmdwake::agents {

// Turns hook payloads into events. The agents differ in their tools, and in how they report a call's end.
class HookReader : public sources::Format {
public:
  HookReader(Context& context, std::string_view agent) : Format(context), m_agent(agent) {}

  void read(Json record) final;

protected:
  // Each throws BadRecord for a payload that it cannot use.
  virtual void describe(Event& call, std::string_view tool, Json input) const = 0;
  virtual void read_result(Event& end) const = 0;
  // Returns false to leave the payload to the usual reading.
  virtual bool read_own_event(std::string_view /*name*/) { return false; }

  const HookPayload& payload() const { return m_payload; }
  // An event with the payload's session, turn and folder.
  Event blank(EventKind kind) const;
  Event call_event(EventKind kind, const HookPayload& call) const;
  // The call gets the payload's id for it, unless it has one already.
  void emit_call(Event event, const HookPayload& call, std::string_view phase);
  void emit_end(Event end, std::string_view phase);

private:
  void read_prompt();
  void read_permission_request();
  void read_call_of_unknown_event();
  void read_other(std::string_view name);
  void point_to_session_file(std::string_view field, bool turn_over);

  std::string_view m_agent;
  HookPayload m_payload;
};

// The reply by which a PreToolUse hook decides about a call: "ask" or "deny".
std::string permission_decision(std::string_view decision, std::string_view reason);

} // namespace cmdwake::agents
