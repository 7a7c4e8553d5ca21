#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/views.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/pattern.hpp"

namespace cmdwake::render {
namespace {

// Recorded output can claim anything, and pip takes options and URLs from a requirements file.
bool is_pip_name(std::string_view name) {
  static const Pattern pattern{R"(^[a-z0-9]([a-z0-9-]*[a-z0-9])?\z)", Pattern::Syntax::regex,
                               Pattern::Case::exact};
  return pattern.found_in(name);
}

bool is_pip_version(std::string_view version) {
  static const Pattern pattern{
      R"(^(\d+!)?\d+(\.\d+)*(\.?(a|b|rc)\d*)?(\.?post\d*)?(\.?dev\d*)?(\+[a-z0-9]+(\.[a-z0-9]+)*)?\z)",
      Pattern::Syntax::regex, Pattern::Case::exact};
  return pattern.found_in(version);
}

} // namespace

void print_sessions(Terminal& out, std::span<const timeline::SessionSummary> sessions) {
  Columns columns{
      {"SESSION", "AGENT", "STARTED", "COMMANDS", "FAILED", "FLAGGED", "COMMITS", "WHERE", "FIRST PROMPT"}};
  std::map<std::string_view, Strings> doubts;
  for (const auto& summary : sessions) {
    const auto& session = summary.session;
    const auto label = summary.label.empty() ? "-" : one_line(summary.label);
    if (!session.doubt().empty()) {
      doubts[session.doubt()].push_back(label);
    }
    const auto count = [](std::uint64_t number, Style style) {
      return Columns::Cell{std::to_string(number), number == 0 ? Style::faint : style};
    };
    columns.add({{label + (session.doubt().empty() ? "" : "*"), Style::cyan},
                 {one_line(session.agent)},
                 {date_and_time(session.first)},
                 count(summary.commands, Style::plain),
                 count(summary.failed, Style::red),
                 count(summary.flagged, Style::red),
                 count(summary.commits.size(), Style::yellow),
                 {place_text(session.repo.empty() ? session.cwd : session.repo)},
                 {one_line(trim(summary.first_prompt))}});
  }
  columns.print(out, {}, {6, 7, 4, 1, 5});
  for (const auto& [doubt, labels] : doubts) {
    out.paragraph("* ",
                  format("{} may be only partly recorded: {}.",
                         labels.size() > 3 ? counted(labels.size(), "session") : join(labels, ", "), doubt),
                  Style::faint);
  }
}

void print_packages(Terminal& out, std::span<const timeline::PackageGroup> packages,
                    std::string_view margin) {
  Columns columns{{"CALL", "TIME", "FROM", "PACKAGE", "VERSION", "OUTCOME", "COMMIT", "PROMPT"}};
  for (const auto& [package, first] : packages) {
    const auto warning = !package.looks_like.empty() ? format("! looks like {}  ", package.looks_like)
                         : package.missing           ? "! not in the registry  "
                                                     : "";
    const auto style = warning.empty() ? Style::plain : Style::red;
    columns.add({{std::to_string(first.call), Style::faint},
                 {date_and_time(first.time), Style::faint},
                 {package.ecosystem},
                 {one_line(package.name) + (package.requested ? "" : " (indirect)") +
                      (first.times > 1 ? format(" ×{}", first.times) : ""),
                  style},
                 {package.version.empty() ? "?" : one_line(package.version)},
                 {std::string{name_of(first.outcome)}, outcome_style(first.outcome)},
                 {short_hash(first.commit, first.commit_estimated), Style::yellow},
                 {one_line(warning) + quoted(first.prompt, npos), style}});
  }
  columns.print(out, margin, {1, 2});
}

Strings print_requirements(Terminal& out, std::span<const timeline::PackageGroup> packages) {
  // pip refuses one name with two versions, so the newest install counts.
  std::map<std::string, Strings> versions;
  for (const auto& [package, first] : packages) {
    const bool came_in =
        package.confirmed || (first.outcome != Outcome::denied && first.outcome != Outcome::failed);
    if (package.ecosystem == "pypi" && came_in) {
      auto& list = versions[package.name];
      std::erase(list, package.version);
      add_unique(list, is_pip_version(package.version) && is_pip_name(package.name) ? package.version : "");
    }
  }
  Strings left_out;
  for (auto& [name, list] : versions) {
    if (list.empty()) {
      left_out.push_back(name);
      continue;
    }
    const auto newest = list.back();
    list.pop_back();
    out.line(format("{}=={}{}", name, newest, list.empty() ? "" : "  # earlier: " + join(list, ", ")));
  }
  return left_out;
}

} // namespace cmdwake::render
