#pragma once

#include "cmdwake/cli/command.hpp"
#include "cmdwake/render/terminal.hpp"

namespace cmdwake::cli {

void print_overview(render::Terminal& out);
void print_help(render::Terminal& out, const Command& command);

// "cmdwake query [PATTERN] [options]" and "-C, --context N".
std::string usage_of(const Command& command);
std::string spelling_of(const Option& option);
std::string explanation_of(const Option& option);

inline constexpr std::string_view k_tagline = "the audit log for coding agents";
inline constexpr std::string_view k_exit_statuses =
    "0 when done, even with no match; 1 when a check said no (verify, doctor, review --fail-on); 2 for bad "
    "usage or an error. "
    "The hook never exits 2: it gives 0 when the input was stored or spooled, or the guard gave a verdict, "
    "and else 1.";

} // namespace cmdwake::cli
