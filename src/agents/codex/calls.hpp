#pragma once

#include "formats.hpp"

#include <map>

namespace cmdwake::agents::codex {

// Follows the calls of a rollout. One may show as the model's raw call and its output, as an item that
// is written when it ends, as both under one id, or only inside the JavaScript of code mode.
class CallTracker {
public:
  explicit CallTracker(Context& context) : m_context(context) {}

  // `start` is a blank start event with the call's id, session, turn and folder.
  void on_call(Event start, Json call);
  void on_item(Event start, Json item, bool turn_over);
  // Some releases write the client's own account of a call's end, such as `exec_command_end`, and no item.
  void on_end_event(Event start, Json event, bool turn_over);
  void on_output(const std::string& id, Json output);
  void finish();

  bool awaits_output() const { return !m_open.empty() || !m_scripts.empty(); }
  bool has_processes() const { return !m_running.empty(); }

private:
  struct OpenCall {
    Event start;
    std::optional<std::int64_t> typed_into; // for `write_stdin`, the process
    bool escalated = false;
    bool has_item = false;
    std::optional<Event> stated_end; // for when its output does not say how it ended
  };

  struct OpenScript {
    Event whole; // stands for the commands that cannot be read from it
    std::vector<OpenCall> calls;
    bool computes_commands = false;
    bool has_items = false;
    bool runs_straight = false;
    bool has_one_call = false; // of any tool
  };

  Event end_of(const Event& start) const;
  Event end_from_item(const Event& start, Json item, bool turn_over) const;
  OpenCall* claim(const Event& start);
  void end_call(const OpenCall& call, std::string_view result);
  void end_poll(const OpenCall& poll, std::string_view result);
  void start_script(const Event& start, std::string_view code);
  void end_script(OpenScript script, Json output);
  void end_computed_commands(const Event& script, const Strings& results);
  void end_with_script(const OpenCall& call, std::string_view printed);

  Context& m_context;
  std::unordered_map<std::string, OpenCall> m_open;
  std::map<std::string, OpenScript> m_scripts;
  std::unordered_map<std::int64_t, Event> m_running; // by process: its call, and its output so far
};

} // namespace cmdwake::agents::codex
