#include "cmdwake/render/packages.hpp"

#include "cmdwake/render/columns.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/views.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::render {
namespace {

std::string warning_for(const packages::Package& package) {
  if (!package.looks_like.empty()) {
    return format("! looks like {}  ", one_line(package.looks_like));
  }
  if (package.missing) {
    return "! not in the registry  ";
  }
  return {};
}

std::string name_text(const packages::Package& package, std::uint64_t times) {
  auto text = one_line(package.name);
  if (package.local) {
    text += " (local)";
  } else if (!package.requested) {
    text += " (indirect)";
  }
  if (times > 1) {
    text += format(" ×{}", times);
  }
  return text;
}

// A reply such as "yes" is followed by the task that it agreed to.
std::string reason_text(const Occurrence& call) {
  if (call.task.empty() || call.task == call.prompt) {
    return in_quotes(call.title);
  }
  return format("{} to {}", in_quotes(call.prompt), in_quotes(call.title));
}

Strings package_header() {
  return {"CALL", "TIME", "FROM", "PACKAGE", "VERSION", "OUTCOME", "COMMIT", "PROMPT"};
}

constexpr std::size_t k_time_column = 1;
constexpr std::size_t k_from_column = 2;
constexpr std::size_t k_package_column = 3;
constexpr std::size_t k_version_column = 4;
constexpr std::size_t k_commit_column = 6;

std::vector<Columns::Cell> package_cells(const packages::Package& package, const Occurrence& call,
                                         std::uint64_t times) {
  const auto warning = warning_for(package);
  const auto* const script = package.install_script == true ? "(install script)  " : "";
  const auto style = warning.empty() ? Style::plain : Style::red;
  return {{std::to_string(call.call), Style::faint},
          {date_and_time(call.time), Style::faint},
          {package.ecosystem},
          {name_text(package, times), style},
          {package.version.empty() ? "?" : one_line(package.version)},
          {std::string{name_of(call.outcome)}, outcome_style(call.outcome)},
          {short_hash(call.commit, call.commit_estimated), Style::yellow},
          {warning + script + reason_text(call), style}};
}

// The file, and where it was read if that is not the call's own commit.
std::string lock_text(const packages::InstalledPackage& installed) {
  const auto& [path, commit] = installed.lock;
  const auto& own_commit = installed.install->occurrence.commit;
  if (path.empty()) {
    return "-";
  }
  if (commit.empty()) {
    return one_line(path) + " on disk";
  }
  if (!own_commit.empty() && commit.starts_with(own_commit)) {
    return one_line(path);
  }
  return format("{} at {}", one_line(path), short_hash(commit));
}

std::vector<Columns::Cell> row_cells(const PackageRow& row) {
  auto cells = package_cells(row.installed.package, row.installed.install->occurrence, row.times);
  if (row.dependencies > 0) {
    const auto repeats = row.times > 1 ? format(" ×{}", row.times) : std::string{};
    cells[k_package_column] = {format("({} locked){}", row.dependencies, repeats), Style::faint};
    cells[k_version_column] = {"-", Style::faint};
  }
  if (!row.scripted.empty()) {
    cells.back().text.insert(0, format("(install script: {})  ", first_few(row.scripted)));
  }
  return cells;
}

// "2 installs SAYING (calls 9, 5)."
std::string about_installs(const std::vector<Seq>& calls, std::string_view saying) {
  const auto text = format("{} {}", counted(calls.size(), "install"), saying);
  if (calls.empty()) {
    return text + ".";
  }
  return format("{} ({}).", text, calls_text({calls.rbegin(), calls.rend()}, k_few));
}

} // namespace

void print_packages(Terminal& out, std::span<const report::PackageGroup> packages, std::string_view margin) {
  Columns columns{package_header()};
  for (const auto& [package, first] : packages) {
    columns.add(package_cells(package, first, first.times));
  }
  columns.print(out, margin, {k_time_column, k_from_column});
}

void print_package_rows(Terminal& out, std::span<const PackageRow> rows) {
  const bool has_locks =
      std::ranges::any_of(rows, [](const auto& row) { return !row.installed.lock.path.empty(); });
  const bool has_matches = std::ranges::any_of(rows, [](const auto& row) { return row.match.has_value(); });
  // The later column goes in first, so that the earlier one's index still holds.
  auto header = package_header();
  if (has_locks) {
    header.insert(header.begin() + k_commit_column + 1, "INFERRED FROM");
  }
  if (has_matches) {
    header.insert(header.begin() + k_package_column, "MATCH");
  }
  Columns columns{header};
  for (const auto& row : rows) {
    auto cells = row_cells(row);
    if (has_locks) {
      cells.insert(cells.begin() + k_commit_column + 1, {lock_text(row.installed), Style::faint});
    }
    if (row.match) {
      const auto style = row.match == packages::Match::hit ? Style::red : Style::yellow;
      cells.insert(cells.begin() + k_package_column, {std::string{name_of(*row.match)}, style});
    }
    columns.add(std::move(cells));
  }
  columns.print(out, {}, {k_time_column, k_from_column});
}

Strings sentences_about(const packages::InventoryCoverage& coverage, bool in_full) {
  Strings sentences;
  if (in_full) {
    sentences.push_back(format("Looked at {}, and at {} of lock files.",
                               counted(coverage.installs, "install"),
                               counted(coverage.lock_versions, "version")));
  }
  if (in_full || !coverage.blind.empty()) {
    sentences.push_back(about_installs(coverage.blind, "named nothing and had no lock file"));
  }
  if (in_full && !coverage.without_dependencies.empty()) {
    sentences.push_back(about_installs(coverage.without_dependencies,
                                       "named packages whose dependencies no lock file or output shows"));
  }
  if (in_full && !coverage.without_commit.empty()) {
    sentences.push_back(
        about_installs(coverage.without_commit,
                       "had no commit in the repository, so the lock file's version was chosen by time"));
  }
  if (!coverage.cut.empty()) {
    sentences.push_back(
        about_installs(coverage.cut, format("named more than {} packages, and the rest were not read",
                                            packages::k_max_packages_of_call)));
  }
  constexpr std::size_t k_max_named = 20;
  for (std::size_t i = 0; i < std::min(coverage.unreadable.size(), k_max_named); ++i) {
    sentences.push_back(format("Not read: {}.", coverage.unreadable[i]));
  }
  if (coverage.unreadable.size() > k_max_named) {
    sentences.push_back(format("Not read: {} more; narrow the question with --repo or --since to see them.",
                               coverage.unreadable.size() - k_max_named));
  }
  if (in_full && coverage.gaps > 0) {
    sentences.push_back(
        format("The record has {}; `cmdwake query` shows where.", counted(coverage.gaps, "gap")));
  }
  return sentences;
}

} // namespace cmdwake::render
