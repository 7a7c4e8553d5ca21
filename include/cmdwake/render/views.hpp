#pragma once

#include "cmdwake/render/table.hpp"
#include "cmdwake/report/summary.hpp"
#include "cmdwake/timeline/commit_report.hpp"

#include <functional>

// What `sessions`, `packages` and `review` print for people.
namespace cmdwake::render {

void print_sessions(Terminal& out, std::span<const report::SessionSummary> sessions);
void print_packages(Terminal& out, std::span<const report::PackageGroup> packages,
                    std::string_view margin = {});

// Gives the user's filters for a command that is suggested, less the space-separated ones that it is given.
using FiltersForHint = std::function<std::string(std::string_view except)>;
void print_review(Terminal& out, const report::Summary& summary, std::string_view scope,
                  const FiltersForHint& filters);

} // namespace cmdwake::render
