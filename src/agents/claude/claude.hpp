#pragma once

#include "cmdwake/agents/agent.hpp"

namespace cmdwake::agents::claude {

const Agent& agent();
const Setup& setup();

// Where it keeps its settings and transcripts.
std::string folder();

} // namespace cmdwake::agents::claude
