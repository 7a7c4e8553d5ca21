#include "cmdwake/render/packages.hpp"

#include "cmdwake/cli/advisories.hpp"
#include "cmdwake/cli/filters.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/packages/lookalike.hpp"
#include "cmdwake/render/markdown_views.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/report/installs.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/format.hpp"

#include <unordered_map>

namespace cmdwake::cli {
namespace {

using packages::Match;
using render::OutputFormat;
using render::PackageRow;

bool is_for_scanner(OutputFormat chosen) {
  return chosen == OutputFormat::requirements || chosen == OutputFormat::cyclonedx;
}

// Which packages were asked for.
class PackageSearch {
public:
  PackageSearch(const Arguments& arguments, std::optional<Pattern> pattern)
      : m_pattern(std::move(pattern)), m_pypi_name(packages::normalise_for_pypi(arguments.text("PATTERN"))),
        m_wants_all(arguments.has("--all") || is_for_scanner(format_of(arguments))) {
    if (arguments.has("--match")) {
      m_advisories = read_advisories(arguments.all("--match"));
    }
    if (auto exact = packages::read_exact_version(arguments.text("PATTERN"));
        exact && !arguments.has("--regex")) {
      m_one_version.add(std::move(*exact));
    }
  }

  const std::optional<packages::WatchList>& advisories() const { return m_advisories; }
  // Whether it looks among the packages that a short listing only counts.
  bool is_thorough() const { return m_wants_all || is_narrow(); }
  bool is_narrow() const { return m_pattern || m_advisories; }

  bool accepts(const packages::Package& package) const {
    return fits_pattern(package) && (!m_advisories || m_advisories->match(package));
  }

  // Whether it has the name in NAME@VERSION, and no known version.
  bool cannot_tell(const packages::Package& package) const {
    return match_one_version(package) == Match::possible;
  }

private:
  // People leave out the start of a Go module's path, as in creack/pty@1.1.24.
  std::optional<Match> match_one_version(const packages::Package& package) const {
    auto found = m_one_version.match(package);
    if (package.ecosystem == "go") {
      for (auto shorter = package; !found && contains(shorter.name, '/');) {
        shorter.name.erase(0, shorter.name.find('/') + 1);
        found = m_one_version.match(shorter);
      }
    }
    return found;
  }

  // PyPI's names are stored normalised, and people type them in any form.
  bool fits_pattern(const packages::Package& package) const {
    return !m_pattern || m_pattern->found_in(package.name) || match_one_version(package) == Match::hit ||
           (package.ecosystem == "pypi" && contains(package.name, m_pypi_name));
  }

  std::optional<Pattern> m_pattern;
  std::string m_pypi_name;
  bool m_wants_all;
  packages::WatchList m_one_version;
  std::optional<packages::WatchList> m_advisories;
};

// Prints the packages that a search accepts. Records are written as they come, unless there is a limit, since
// a year of `npm ci` makes millions.
class PackageListing : public packages::InventoryListener {
public:
  PackageListing(const PackageSearch& search, render::Terminal& out, OutputFormat chosen,
                 std::optional<std::size_t> limit)
      : m_search(search), m_out(out), m_format(chosen), m_limit(limit) {
    if (chosen == OutputFormat::json || chosen == OutputFormat::jsonl || chosen == OutputFormat::csv) {
      m_writer.emplace(out, chosen, render::sample_package_record());
    }
  }

  bool wants(const packages::Package& package, bool in_passing) override {
    return (!in_passing || m_search.is_thorough()) &&
           (m_search.accepts(package) || m_search.cannot_tell(package));
  }

  void on_package(const packages::InstalledPackage& installed) override {
    const auto& package = installed.package;
    if (!m_search.accepts(package)) {
      calls_without_version.push_back(std::to_string(installed.install->occurrence.call));
      return;
    }
    found_any = true;
    PackageRow row{installed};
    if (const auto& advisories = m_search.advisories()) {
      row.match = advisories->match(package);
      auto& matches = row.match == Match::hit ? hits : possibles;
      // Its later calls may be folded into the row of its first.
      const bool is_first = matches.insert(format("{} {}", package.name, package.version)).second;
      if (is_first && (row.match == Match::hit || hits.empty())) {
        last_match = {installed.install->occurrence.call,
                      package.version.empty() ? package.name
                                              : format("{}@{}", package.name, package.version)};
      }
      if (const auto place = advisories->loose_place_of(package);
          row.match == Match::possible && !place.empty()) {
        loose_names.insert(format("{} ({})", package.name, place));
      }
    }
    add(std::move(row));
  }

  void on_dependencies(const packages::Install& install, std::string_view ecosystem,
                       const packages::LockSource& lock, std::size_t count,
                       const Strings& scripted) override {
    if (m_search.is_thorough()) {
      return;
    }
    found_any = true;
    only_counted += count;
    if (!m_writer) {
      add({.installed = {.install = &install, .package = {.ecosystem = std::string{ecosystem}}, .lock = lock},
           .dependencies = count,
           .scripted = scripted});
    }
  }

  // Returns sentences about what the format had no room for.
  Strings finish() {
    auto rows = std::span{m_rows};
    rows = rows.last(std::min(rows.size(), m_limit.value_or(npos)));
    if (m_writer) {
      for (const auto& row : rows) {
        m_writer->write(render::record_of(row));
      }
      m_writer->finish();
    } else if (m_format == OutputFormat::requirements) {
      return render::print_pinned_requirements(m_out, rows);
    } else if (m_format == OutputFormat::cyclonedx) {
      return render::print_cyclonedx(m_out, rows);
    } else if (m_format == OutputFormat::markdown) {
      render::print_markdown(m_out, rows);
    } else if (!rows.empty()) {
      render::print_package_rows(m_out, rows);
    }
    return {};
  }

  bool found_any = false;
  std::size_t only_counted = 0;
  std::set<std::string> hits; // each a name and a version
  std::set<std::string> possibles;
  std::set<std::string> loose_names; // each with its place in a list
  Strings calls_without_version;
  std::pair<Seq, std::string> last_match; // a call, and a package as `show` takes it

private:
  void add(PackageRow row) {
    if (!m_writer) {
      add_unless_repeat(std::move(row));
    } else if (!m_limit) {
      m_writer->write(render::record_of(row));
    } else {
      m_rows.push_back(std::move(row));
      if (m_rows.size() / 2 > *m_limit) {
        m_rows.erase(m_rows.begin(), m_rows.end() - static_cast<std::ptrdiff_t>(*m_limit));
      }
    }
  }

  // What a lock file brings in again and again is shown once, at the first call.
  void add_unless_repeat(PackageRow row) {
    const auto& installed = row.installed;
    if (installed.package.requested && row.dependencies == 0) {
      m_rows.push_back(std::move(row));
      return;
    }
    auto key =
        format("{}\n{}\n{}\n{}\n{}\n{}", installed.install->host, installed.install->repo,
               installed.lock.path, installed.package.name, installed.package.version, row.dependencies);
    const bool may_fold = !installed.lock.path.empty() && (row.dependencies == 0 || folds_counts(key));
    const auto [entry, is_new] = m_row_numbers.try_emplace(std::move(key), m_rows.size());
    if (!is_new && may_fold) {
      ++m_rows[entry->second].times;
      return;
    }
    entry->second = m_rows.size();
    m_rows.push_back(std::move(row));
  }

  // Equal counts say little, so they are folded only when nothing lies between them.
  bool folds_counts(const std::string& key) const {
    const auto found = m_row_numbers.find(key);
    return found != m_row_numbers.end() && found->second + 1 == m_rows.size();
  }

  const PackageSearch& m_search;
  render::Terminal& m_out;
  OutputFormat m_format;
  std::optional<std::size_t> m_limit;
  std::optional<render::RecordWriter> m_writer;
  std::vector<PackageRow> m_rows;
  std::unordered_map<std::string, std::size_t> m_row_numbers;
};

void note_verdict(const PackageListing& listing, const packages::WatchList& advisories) {
  const auto list = counted(advisories.names(), "listed name");
  if (!listing.found_any) {
    note(format("No match for the {}.", advisories.names() == 1 ? "listed name" : list));
    return;
  }
  note(format("{} and {} possible, of {}.", counted(listing.hits.size(), "hit"), listing.possibles.size(),
              list));
  if (!listing.loose_names.empty()) {
    note(format("Possible, because the name stands outside any entry that was understood: {}.",
                render::first_few({listing.loose_names.begin(), listing.loose_names.end()})));
  }
  if (listing.possibles.size() > listing.loose_names.size()) {
    note("Possible means that the version is not known, or that the list gives a range or is unclear about "
         "versions. To test a range, give the output of --format cyclonedx to osv-scanner or grype.");
  }
}

// Why the lack of a match proves nothing.
Strings doubts_about_match(const packages::WatchList& advisories, const packages::InventoryCoverage& coverage,
                           const Workspace& workspace) {
  Strings doubts;
  if (const auto count = advisories.unread_entries(); count > 0) {
    doubts.push_back(format("{} of the lists could not be read", counted(count, "part")));
  }
  for (const auto& ecosystem : coverage.ecosystems_in_doubt) {
    if (advisories.may_list(ecosystem)) {
      doubts.push_back(format("not all that was installed from {} is known", ecosystem));
    }
  }
  if (coverage.gaps > 0 || workspace.lacks_spooled_events) {
    doubts.emplace_back("the record is not complete");
  }
  return doubts;
}

void note_limits(const PackageSearch& search, const PackageListing& listing,
                 const packages::InventoryCoverage& coverage) {
  if (!listing.calls_without_version.empty()) {
    note(format("Cannot tell for {} of that name whose version is not known: {}.",
                counted(listing.calls_without_version.size(), "install"),
                render::first_few(listing.calls_without_version)));
  }
  if (search.is_narrow() && !coverage.locked_before.empty()) {
    note(format("Locked already when an agent installed something else, which may have fetched them too: {}.",
                render::first_few(coverage.locked_before)));
  }
  if (listing.only_counted > 0) {
    note("Packages that only a lock file names are not listed, nor the project's tools that npx ran. A "
         "pattern or --match searches them, and --all lists them.");
  }
  const bool in_full = search.advisories() || (search.is_thorough() && coverage.installs > 0);
  for (const auto& sentence : render::sentences_about(coverage, in_full)) {
    note(sentence);
  }
}

int run_packages(const Arguments& arguments) {
  Workspace workspace{arguments};
  if (!arguments.has("--match")) { // whose exit status must not depend on who reads the output
    workspace.out.stop_when_reader_goes();
  } else {
    workspace.require_store(); // or a misspelt --db would pass for a clean record
  }
  store::Store store{workspace.store_file};
  timeline::Timeline timeline{store, workspace.config, render::progress_line("Reading")};
  auto question = question_of(arguments, timeline);
  // PATTERN and --limit apply to packages here, and not to calls.
  const PackageSearch search{arguments, std::exchange(question.filter.pattern, {})};
  const auto limit = std::exchange(question.limit, {});

  const auto installs = report::find_installs(question, timeline);
  PackageListing listing{search, workspace.out, format_of(arguments), limit};
  const auto coverage = packages::take_inventory(installs, listing);
  if (search.advisories() && !listing.found_any) {
    require_entries(*search.advisories());
  }
  const auto left_out = listing.finish();
  workspace.out.flush();

  for (const auto& sentence : left_out) {
    note(sentence);
  }
  if (search.advisories()) {
    note_verdict(listing, *search.advisories());
  }
  if (const auto& [call, package] = listing.last_match; call != 0) {
    note(format("What to do, as for each row: cmdwake show {} --package {}{}", call, shell::quote(package),
                store_option_of(arguments)));
  }
  if (!listing.found_any && (!search.advisories() || coverage.installs == 0)) {
    explain_empty("packages", arguments, question, timeline);
  }
  note_limits(search, listing, coverage);
  if (!search.advisories()) {
    return 0;
  }
  return listing.found_any
             ? 1
             : status_without_findings(doubts_about_match(*search.advisories(), coverage, workspace));
}

} // namespace

Command packages_command() {
  auto options = filter_options("Text that the package's name holds, or NAME@VERSION or NAME==VERSION",
                                "requirements cyclonedx");
  // Other commands join bare words into one pattern, but `packages a b` must not say "no match" for two
  // names.
  options.front().repeats = false;
  options.push_back(
      {"--match", "FILE",
       "Only the packages that this advisory names; exit 1 if there are any, and 3 if that cannot be told. "
       "CSV, a package to a line, OSV records, a folder of such files, or - for stdin",
       "", true});
  options.push_back(
      {"--all", "",
       "Also list each package that only a lock file names, and the project's tools that npx ran"});
  return {
      "packages",
      "List the packages that agents installed, with prompt and commit",
      "It reads the commands of pip, uv, pipx, poetry, pdm, pipenv, npm, npx, pnpm, yarn, bun, cargo, "
      "go, gem, apt, brew and conda, what they printed, and their lock files in git. A package that the "
      "command does not name is marked indirect. --format cyclonedx gives every version for osv-scanner or "
      "grype, and --format requirements the PyPI packages for `pip-audit --no-deps --disable-pip -r`. "
      "--limit counts packages.",
      std::move(options),
      {"cmdwake packages --since 7d", "cmdwake packages chalk@5.6.1", "cmdwake packages --match advisory.csv",
       "cmdwake packages --format cyclonedx > agents.cdx.json"},
      run_packages};
}

} // namespace cmdwake::cli
