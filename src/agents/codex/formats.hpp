#pragma once

#include "../common/tools.hpp"

namespace cmdwake::agents::codex {

inline constexpr std::string_view k_id = "codex";

extern const FormatEntry k_hooks;
extern const FormatEntry k_rollout;
extern const FormatEntry k_stream;
extern const FormatEntry k_old_stream;
extern const FormatEntry k_thread_names;

} // namespace cmdwake::agents::codex
