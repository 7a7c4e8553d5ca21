#include "cmdwake/model/event.hpp"
#include "cmdwake/packages/installs.hpp"
#include "cmdwake/packages/lookalike.hpp"
#include "cmdwake/util/colours.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "package_spec.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace cmdwake::packages {
namespace {

// A line by which an installer says that a package is in place.
struct Report {
  std::string_view ecosystem;
  std::string_view start;
  std::string_view separator; // between name and version
  bool adds = true;           // otherwise it only gives the version of a package that was asked for
  bool unmistakable = false;  // it counts in a script's output too, where any program may have printed it
};

constexpr auto k_reports = std::to_array<Report>({
    {"pypi", "+ ", "==", true, true},
    {"pypi", "- Installing ", " (", true, true},
    {"pypi", "• Installing ", " (", true, true},
    {"pypi", "installed package ", " "},
    {"pypi", "✔ Install ", " "},
    {"npm", "+ ", " "},
    {"npm", "+ ", "@"},
    {"npm", "installed ", "@"},
    {"npm", "└─ ", "@", false},
    {"npm", "├─ ", "@", false},
    {"npm", "npm warn exec The following package was not found and will be installed: ", "@", true, true},
    {"cargo", "Adding ", " v", false},
    {"cargo", "Installed package `", " v", true, true},
    {"cargo", "Downloaded ", " v", true, true},
    {"go", "go: added ", " ", true, true},
    {"go", "go: downloading ", " ", true, true},
    {"apt", "Setting up ", " (", false},
});

// "flask" in "flask>=3".
std::string_view name_in_requirement(std::string_view requirement) {
  return requirement.substr(0, requirement.find_first_of(" <>=!~["));
}

bool looks_like_version(std::string_view text) {
  if (text.size() > 1 && (is_digit(text[0]) || (text[0] == 'v' && is_digit(text[1])))) {
    return true;
  }
  return whole_integer(text).has_value();
}

// Null if the package is not in the list, and may not or cannot be added. One that was confirmed in another
// version does not count, since a call may install two.
Package* find_or_add(Installs& installs, std::string_view ecosystem, std::string_view spelling, bool adds,
                     std::string_view version = {}) {
  const auto name = stored_name(ecosystem, spelling);
  const auto found = std::ranges::find_if(installs.packages, [&](const Package& package) {
    const bool has_other_version = package.confirmed && !version.empty() && package.version != version;
    return package.name == name && package.ecosystem == ecosystem && !has_other_version;
  });
  if (found != installs.packages.end()) {
    return &*found;
  }
  if (!adds || !is_package_name(name)) {
    return nullptr;
  }
  if (installs.packages.size() >= k_max_packages_of_call) {
    installs.output_too_long = true;
    return nullptr;
  }
  installs.packages.push_back({.ecosystem = std::string{ecosystem}, .name = name, .requested = false});
  return &installs.packages.back();
}

// Notes that this version is in place. Returns false, having changed nothing, if the words name no package.
bool confirm(Installs& installs, std::string_view ecosystem, std::string_view name, std::string_view version,
             bool adds) {
  const bool from_folder = contains(version, "(from file://") && !contains_any(version, {".whl)", ".gz)"});
  version = version.substr(0, version.find_first_of(" ),`"));
  if (!looks_like_version(version)) {
    return false;
  }
  auto* package = find_or_add(installs, ecosystem, name, adds, version);
  if (package == nullptr) {
    return false;
  }
  package->version = version;
  package->confirmed = true;
  package->local = from_folder;
  package->only_run = false;
  return true;
}

// A word of "Successfully installed flask-3.0.0 jinja2-3.1.2". Old releases of pip give no version.
void confirm_word(Installs& installs, std::string_view ecosystem, std::string_view word) {
  const auto dash = word.rfind('-');
  if (dash != npos && confirm(installs, ecosystem, word.substr(0, dash), word.substr(dash + 1), true)) {
    return;
  }
  if (auto* package = find_or_add(installs, ecosystem, word, true)) {
    package->confirmed = true;
  }
}

// Returns whether the line is such a report.
bool read_report(const Report& report, std::string_view line, Installs& installs) {
  if (!line.starts_with(report.start)) {
    return false;
  }
  const auto rest = line.substr(report.start.size());
  const auto separator = rest.find(report.separator, 1); // an npm scope starts with @ too
  if (separator == npos) {
    return false;
  }
  const auto name = before(rest.substr(0, separator), ":"); // apt adds the architecture, as in libc6:amd64
  const auto version = rest.substr(separator + report.separator.size());
  return confirm(installs, report.ecosystem, name, version, report.adds);
}

std::vector<Report> reports_to_look_for(std::string_view ecosystem, bool from_script) {
  std::vector<Report> reports;
  for (const auto& report : k_reports) {
    if (report.ecosystem == ecosystem && (report.unmistakable || !from_script)) {
      reports.push_back(report);
    }
  }
  return reports;
}

void read_success(std::string_view ecosystem, std::string_view line, std::span<const Report> reports,
                  Installs& installs) {
  if (line.starts_with("Successfully installed ") && listed(ecosystem, "pypi gem")) {
    for (const auto word : split(after(line, "installed "), ' ')) {
      confirm_word(installs, ecosystem, word);
    }
  } else if (line.starts_with("Requirement already satisfied: ") && ecosystem == "pypi") {
    const auto name = name_in_requirement(after(line, ": "));
    const auto version = line.substr(line.rfind('(') + 1);
    const bool from_requirements_file = contains(line, "(from -r ");
    confirm(installs, ecosystem, name, version, from_requirements_file);
  }
  for (const auto& report : reports) {
    if (read_report(report, line, installs)) {
      return;
    }
  }
}

bool mentions(std::string_view line, std::string_view name) {
  for (auto at = line.find(name); at != npos; at = line.find(name, at + 1)) {
    const auto end = at + name.size();
    const bool starts_word = at == 0 || contains(" /'\"`", line[at - 1]);
    const bool ends_word = end == line.size() || contains(" @:'\"`", line[end]);
    if (starts_word && ends_word) {
      return true;
    }
  }
  return false;
}

// The requirement that pip, uv or poetry says it cannot find, and what follows it; empty for other text.
std::string_view missing_requirement(std::string_view text) {
  if (const auto from_pip = after(text, "No matching distribution found for "); !from_pip.empty()) {
    return from_pip;
  }
  if (contains(text, " was not found in the package registry")) {
    return after(text, "Because ");
  }
  return after(text, "Could not find a matching version of package ");
}

// pip reports a missing name in the same words as a missing version, an unsuitable Python or a dead network.
bool pip_misses_a_name(std::string_view output) {
  if (missing_requirement(output).empty()) {
    return false;
  }
  const auto versions = between(output, "(from versions: ", ")");
  const bool offers_versions = !versions.empty() && versions != "none";
  return !offers_versions && !contains_any(output, {"Retrying (", "Requires-Python", "Could not fetch URL"});
}

void read_missing_on_pypi(std::string_view line, Installs& installs) {
  const auto name = name_in_requirement(missing_requirement(line));
  if (name.empty()) {
    return;
  }
  if (auto* package = find_or_add(installs, "pypi", name, true)) {
    package->missing = true;
  }
}

// These installers word it in many ways, so the line is searched for the names that were asked for.
void read_missing_elsewhere(std::string_view ecosystem, std::string_view line, Installs& installs) {
  if (installs.packages.empty()) {
    return;
  }
  const bool says_not_found =
      contains_any(line, {"404", ": Not found", "is not in the npm registry", "` in registry",
                          "could not be found in registry", "Could not find a valid gem",
                          "Couldn't find package", "Package not found"});
  if (!says_not_found || contains(line, ".tgz")) { // a missing archive belongs to a name that exists
    return;
  }
  const auto decoded = replace_all(replace_all(line, "%2f", "/"), "%2F", "/");
  for (auto& package : installs.packages) {
    if (package.ecosystem == ecosystem && !package.missing && mentions(decoded, package.name)) {
      package.missing = true;
    }
  }
}

bool runs_installer_of(const Installs& installs, std::string_view ecosystem) {
  return std::ranges::count(installs.runs, ecosystem, &InstallerRun::ecosystem) != 0;
}

// make prints each command, with no indent, before it runs it.
void read_echoed_commands(std::span<const std::string_view> lines, Installs& installs) {
  constexpr std::size_t k_max_echo = 2000;
  for (const auto line : lines) {
    const bool may_be_command =
        !line.empty() && line.size() < k_max_echo && (is_lower(line[0]) || contains("./", line[0])) &&
        contains_any(line, {" install", " ci", " sync", " add ", " get ", " download"});
    if (may_be_command) {
      add_installs(shell::invocations_of(line, *installs.script), installs);
    }
  }
}

// npm names no package, and says only "added 12 packages in 3s".
bool is_npm_total(std::string_view line) {
  return line.starts_with("added ") && leading_integer(after(line, " ")) && contains(line, " package");
}

void read_npm_total(std::span<const std::string_view> lines, Installs& installs) {
  if (!runs_installer_of(installs, "npm") && std::ranges::any_of(lines, is_npm_total)) {
    add_installs(shell::invocations_of("npm install", *installs.script), installs);
  }
}

// pip lists a project that it built from a folder among the rest, and only the rest were "Collecting".
void mark_local_projects(std::span<const std::string_view> lines, Installs& installs) {
  std::size_t folders = 0;
  std::set<std::string> collected;
  for (const auto line : lines) {
    if (line.starts_with("Collecting ")) {
      collected.insert(normalise_for_pypi(name_in_requirement(after(line, " "))));
    } else if (starts_with_any(line, {"Processing ", "Obtaining file:"}) &&
               !contains_any(line, {".whl", ".gz"})) {
      ++folders;
    }
  }
  std::vector<Package*> candidates;
  for (auto& package : installs.packages) {
    if (package.ecosystem == "pypi" && !package.requested && !collected.contains(package.name)) {
      candidates.push_back(&package);
    }
  }
  // Where only the end of the output was kept, the name of the folder has to tell.
  std::set<std::string> folder_names;
  for (const auto& run : installs.runs) {
    for (const auto& project : run.local_projects) {
      folder_names.insert(normalise_for_pypi(base_name(resolve_path(run.folder, before(project, "[")))));
    }
  }
  for (auto* package : candidates) {
    package->local = package->local || candidates.size() <= folders || folder_names.contains(package->name);
  }
}

// To build a Python package from its source is to run its code.
void mark_built_packages(std::span<const std::string_view> lines, Installs& installs) {
  std::set<std::string> built;
  for (const auto line : lines) {
    for (const std::string_view start : {"Building wheel for ", "Running setup.py install for ", "Built "}) {
      if (line.starts_with(start)) {
        built.insert(normalise_for_pypi(name_in_requirement(line.substr(start.size()))));
      }
    }
  }
  for (auto& package : installs.packages) {
    if (package.ecosystem == "pypi" && built.contains(package.name)) {
      package.install_script = true;
    }
  }
}

} // namespace

bool is_installers_report(std::string_view printed) {
  const auto plain = contains(printed, '\x1b') ? without_colours(printed) : std::string{};
  const auto line = trim(plain.empty() ? printed : plain);
  if (line.starts_with("Successfully installed ") || is_npm_total(line) ||
      !missing_requirement(line).empty() ||
      (line.starts_with("Requirement already satisfied: ") && contains(line, "(from -r "))) {
    return true;
  }
  Installs scratch;
  return std::ranges::any_of(k_reports,
                             [&](const Report& report) { return read_report(report, line, scratch); });
}

bool found_nothing_to_remove(std::string_view output, const Package& package) {
  return std::ranges::any_of(split(output, '\n'), [&](std::string_view line) {
    return line.starts_with("up to date") ||
           normalise_for_pypi(between(line, "Skipping ", " as it is not installed")) == package.name;
  });
}

void read_installer_output(std::string_view output, Installs& installs) {
  // bunx, and npx on a terminal, say that they fetch without saying what.
  if (contains_any(output, {"Resolved, downloaded and extracted", "Need to install the following package"})) {
    for (auto& package : installs.packages) {
      package.only_run = false;
    }
  }
  auto plain = without_colours(output);
  // The last word before a cut may be half of a name or a version.
  if (const auto cut = plain.find(format("\n{}", k_cut_start)); cut != npos) {
    const auto word = plain.substr(0, cut).find_last_of(" \n") + 1;
    plain.erase(word, cut - word);
  }
  installs.output_too_long = contains(plain, k_end_of_some_kept_lines);
  const auto lines = split(plain, '\n');
  if (installs.script_echoes) {
    read_echoed_commands(lines, installs);
  }
  if (installs.script) {
    read_npm_total(lines, installs);
  }
  std::vector<std::string_view> trimmed_lines;
  trimmed_lines.reserve(lines.size());
  for (const auto line : lines) {
    trimmed_lines.push_back(trim(line));
  }
  for (const auto& ecosystem : installs.ecosystems) {
    const bool from_script = !runs_installer_of(installs, ecosystem);
    const auto reports = reports_to_look_for(ecosystem, from_script);
    const bool pip_may_miss_one = ecosystem == "pypi" && pip_misses_a_name(plain);
    const bool other_may_miss_one = listed(ecosystem, "npm cargo gem") && !from_script;
    for (const auto line : trimmed_lines) {
      read_success(ecosystem, line, reports, installs);
      if (pip_may_miss_one) {
        read_missing_on_pypi(line, installs);
      } else if (other_may_miss_one) {
        read_missing_elsewhere(ecosystem, line, installs);
      }
    }
  }
  mark_local_projects(lines, installs);
  mark_built_packages(trimmed_lines, installs);
}

} // namespace cmdwake::packages
