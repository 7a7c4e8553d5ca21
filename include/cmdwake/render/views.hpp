#pragma once

#include "cmdwake/render/table.hpp"
#include "cmdwake/report/groups.hpp"
#include "cmdwake/report/summary.hpp"
#include "cmdwake/timeline/commit_report.hpp"

// What `sessions`, `packages` and `query --group` print for people.
namespace cmdwake::render {

void print_sessions(Terminal& out, std::span<const report::SessionSummary> sessions);
void print_groups(Terminal& out, std::span<const report::CommandGroup> groups);
void print_markdown(Terminal& out, std::span<const report::CommandGroup> groups);
void print_packages(Terminal& out, std::span<const report::PackageGroup> packages,
                    std::string_view margin = {});

} // namespace cmdwake::render
