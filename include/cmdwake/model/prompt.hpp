#pragma once

#include "cmdwake/model/event.hpp"

namespace cmdwake {

// Something that a person asked an agent to do.
struct Prompt {
  Seq id = 0;
  Time time;
  std::optional<std::int64_t> turn;
  std::string text;

  // Whether this is the earlier one again, as another route reported it.
  bool repeats(const Prompt& earlier) const;
};

// Where turns are not known, equal prompts that are closer in time than this count as one.
inline constexpr Duration k_same_prompt_window = 5s;

// The prompt without the contents of the files that the client added to it.
std::string without_attachments(std::string_view prompt);

// What the person asked, out of the text that a client sent as a prompt. Empty if the client wrote all of it.
std::string request_in(std::string_view prompt);

} // namespace cmdwake
