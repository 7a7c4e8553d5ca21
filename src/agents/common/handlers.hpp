#pragma once

#include "cmdwake/util/json.hpp"

// Recognises our own hooks among those of a settings file.
namespace cmdwake::agents {

// The words of a line if it is `cmdwake hook` and nothing else, even under another name or made
// `never_failing`.
Strings our_command(std::string_view line);
Strings our_command_in(Json handler);

// For a file that does not parse, and may even have been saved as UTF-16.
bool mentions_us(std::string text);

// For an agent that refuses a call when its hook fails, as it does once our program has been removed.
std::string never_failing(const std::string& command);

// One of our handlers, and where it stands. Under "hooks", each event has a list of handlers, or of groups of
// them.
struct Handler {
  std::string_view event;
  std::size_t group_index;
  std::size_t index;
  Json group; // absent if it stands in none
  Json json;
  Strings words; // of its command

  bool never_fails() const;
};
std::vector<Handler> our_handlers(Json settings);
// The words of the first; empty if there is none.
Strings our_first_command(Json settings);

} // namespace cmdwake::agents
