#pragma once

#include "cmdwake/render/show_facts.hpp"

namespace cmdwake::render {

inline constexpr std::string_view k_next_steps_title = "What to do now";

// What `show` says under that title.
std::vector<Fact> next_steps_after(const timeline::Entry& entry, const report::Aftermath& aftermath);

} // namespace cmdwake::render
