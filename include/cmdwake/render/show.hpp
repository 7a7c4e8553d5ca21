#pragma once

#include "cmdwake/render/show_facts.hpp"
#include "cmdwake/render/table.hpp"

namespace cmdwake::render {

// What `show` prints for people.

void print_call(Terminal& out, const CallDetails& details);
// `options` are for the commands that it suggests, with a space in front.
void print_line(Terminal& out, const timeline::LineReport& report, std::string_view options);
// Unless `in_full`, it fits a screen.
void print_commit(Terminal& out, const Table& table, const timeline::CommitReport& report,
                  std::string_view options, bool in_full);

} // namespace cmdwake::render
