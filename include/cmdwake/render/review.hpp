#pragma once

#include "cmdwake/render/columns.hpp"
#include "cmdwake/report/summary.hpp"

#include <functional>

// What `review` prints for people.
namespace cmdwake::render {

// Gives the user's filters for a command that is suggested, less the space-separated ones that it is given.
using FiltersForHint = std::function<std::string(std::string_view except)>;

struct Review {
  const report::Summary& summary;
  std::string_view scope;
  FiltersForHint filters;

  // "cmdwake COMMAND" with the user's filters, less those in `except`.
  std::string hint(std::string_view command, std::string_view except = {}) const;
};

// At most 60 lines, however much was recorded.
void print_brief(Terminal& out, const Review& review);
void print_full_review(Terminal& out, const Review& review);

// The parts that both have. Their lines are ready to be written.

// A rule's id, severity and reason, to stand above its findings.
Strings lines_on_class(const Terminal& out, const report::FindingClass& kind);
// The message and its call. With `story`, also its task, its commit and what came before it.
Strings lines_on_finding(const Terminal& out, const report::Summary& summary,
                         const report::FindingGroup& group, bool story);
// Each has a header, and then a line for each item.
Strings lines_on_secrets(const Terminal& out, const report::Summary& summary);
Strings lines_on_repositories(const Terminal& out, const report::Summary& summary);

} // namespace cmdwake::render
