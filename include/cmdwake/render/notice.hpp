#pragma once

#include "cmdwake/analysis/turn.hpp"

namespace cmdwake::render {

// At most three printable lines: what happened, and the command that shows it. None for a quiet turn.
// `options` are for that command, with a space in front.
Strings notice_of(const analysis::TurnFindings& turn, std::string_view session, std::string_view options);

} // namespace cmdwake::render
