#pragma once

#include "cmdwake/model/prompt.hpp"

#include <span>

namespace cmdwake {

// The first line of a prompt that says something, without its markup: the heading of a plan, a slash command
// with its argument, or the text inside a wrapper. It is empty only if the prompt is.
std::string title_of(std::string_view prompt);

// That of the first of a session's prompts that asks for something.
std::string title_among(std::span<const Prompt> prompts, std::optional<Time> first_call);

} // namespace cmdwake
