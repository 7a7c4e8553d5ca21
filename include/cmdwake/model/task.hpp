#pragma once

#include "cmdwake/model/prompt.hpp"

#include <span>

namespace cmdwake {

// Whether a prompt only answers the agent or tells it to go on ("yes", "ok, do it", "2"), so that it says
// nothing by itself of what is to be done.
bool is_bare_reply(std::string_view prompt);

// The last of a session's prompts so far that says what to do. If none does, the last. There must be one.
const Prompt& task_among(std::span<const Prompt> prompts);

} // namespace cmdwake
