#include "cmdwake/review/installs.hpp"
#include "cmdwake/review/lookalike.hpp"
#include "package_spec.hpp"

#include <array>

namespace cmdwake::review {
namespace {

// A line by which an installer says that a package is in place.
struct Report {
  std::string_view ecosystem;
  std::string_view start;
  std::string_view separator; // between name and version
  bool adds = true;           // otherwise it only gives the version of a package that was asked for
};

constexpr auto k_reports = std::to_array<Report>({
    {"pypi", "+ ", "=="},
    {"pypi", "- Installing ", " ("},
    {"pypi", "• Installing ", " ("},
    {"pypi", "installed package ", " "},
    {"pypi", "✔ Install ", " "},
    {"npm", "+ ", " "},
    {"npm", "+ ", "@"},
    {"npm", "installed ", "@"},
    {"npm", "└─ ", "@", false},
    {"npm", "├─ ", "@", false},
    {"npm", "npm warn exec The following package was not found and will be installed: ", "@"},
    {"cargo", "Adding ", " v", false},
    {"cargo", "Installed package `", " v"},
    {"go", "go: added ", " "},
    {"go", "go: downloading ", " ", false},
    {"apt", "Setting up ", " (", false},
});

std::string without_colours(std::string_view output) {
  std::string plain;
  for (; !output.empty(); output = after(after(output, "\x1b["), "m")) {
    plain += before(output, "\x1b[");
  }
  return plain;
}

Package* find_or_add(Installs& installs, std::string_view ecosystem, std::string_view spelling, bool adds) {
  const auto name = ecosystem == "pypi" ? normalise_for_pypi(spelling) : std::string{spelling};
  const auto found = std::ranges::find_if(installs.packages, [&](const Package& package) {
    return package.name == name && package.ecosystem == ecosystem;
  });
  if (found != installs.packages.end()) {
    return &*found;
  }
  const bool room = adds && is_package_name(name) && installs.packages.size() < k_max_packages;
  return room ? &installs.packages.emplace_back(
                    Package{.ecosystem = std::string{ecosystem}, .name = name, .requested = false})
              : nullptr;
}

bool confirm(Installs& installs, std::string_view ecosystem, std::string_view name, std::string_view version,
             bool adds) {
  version = version.substr(0, version.find_first_of(" ),`"));
  const bool plausible =
      version.size() > 1 && (is_digit(version[0]) || (version[0] == 'v' && is_digit(version[1])));
  auto* package =
      plausible || whole_integer(version) ? find_or_add(installs, ecosystem, name, adds) : nullptr;
  if (package != nullptr) {
    package->version = version;
    package->confirmed = true;
  }
  return package != nullptr;
}

void read_success(std::string_view ecosystem, std::string_view line, Installs& installs) {
  if (listed(ecosystem, "pypi gem") && line.starts_with("Successfully installed ")) {
    for (const auto word : split(after(line, "installed "), ' ')) {
      const auto dash = word.rfind('-');
      if (dash == npos || !confirm(installs, ecosystem, word.substr(0, dash), word.substr(dash + 1), true)) {
        if (auto* package =
                find_or_add(installs, ecosystem, word, true)) { // old releases of pip give no version
          package->confirmed = true;
        }
      }
    }
  } else if (ecosystem == "pypi" && line.starts_with("Requirement already satisfied: ")) {
    const auto spec = after(line, ": ");
    confirm(installs, ecosystem, spec.substr(0, spec.find_first_of(" <>=!~[")),
            line.substr(line.rfind('(') + 1), contains(line, "(from -r "));
  }
  for (const auto& report : k_reports) {
    if (report.ecosystem == ecosystem && line.starts_with(report.start)) {
      const auto rest = line.substr(report.start.size());
      const auto at = rest.find(report.separator, 1);
      if (at != npos && confirm(installs, ecosystem, before(rest.substr(0, at), ":"),
                                rest.substr(at + report.separator.size()), report.adds)) {
        return;
      }
    }
  }
}

bool mentions(std::string_view line, std::string_view name) {
  for (auto at = line.find(name); at != npos; at = line.find(name, at + 1)) {
    const auto end = at + name.size();
    if ((at == 0 || contains(" /'\"`", line[at - 1])) &&
        (end == line.size() || contains(" @:'\"`", line[end]))) {
      return true;
    }
  }
  return false;
}

void read_missing(std::string_view ecosystem, std::string_view line, Installs& installs) {
  const auto pip = after(line, "No matching distribution found for ");
  const auto name = !pip.empty() ? pip
                    : contains(line, " was not found in the package registry")
                        ? after(line, "Because ")
                        : after(line, "Could not find a matching version of package ");
  if (auto* package = ecosystem == "pypi" ? find_or_add(installs, ecosystem,
                                                        name.substr(0, name.find_first_of(" <>=!~[")), true)
                                          : nullptr) {
    package->missing = true;
  }
  if (ecosystem != "pypi" &&
      contains_any(line, {"404", ": Not found", "is not in the npm registry", "` in registry",
                          "could not be found in registry", "Could not find a valid gem"})) {
    const auto decoded = replace_all(replace_all(line, "%2f", "/"), "%2F", "/");
    for (auto& package : installs.packages) {
      package.missing =
          package.missing || (package.ecosystem == ecosystem && listed(ecosystem, "npm cargo gem") &&
                              !contains(line, ".tgz") && mentions(decoded, package.name));
    }
  }
}

} // namespace

void read_installer_output(std::string_view output, Installs& installs) {
  const auto plain = without_colours(output);
  // pip words a missing name like a missing version, an unsuitable Python and a dead network.
  const auto versions = between(plain, "(from versions: ", ")");
  const bool name_exists = (!versions.empty() && versions != "none") ||
                           contains_any(plain, {"Retrying (", "Requires-Python", "Could not fetch URL"});
  for (const auto line : split(plain, '\n')) {
    for (const auto& ecosystem : installs.ecosystems) {
      read_success(ecosystem, trim(line), installs);
      if (ecosystem != "pypi" || !name_exists) {
        read_missing(ecosystem, trim(line), installs);
      }
    }
  }
}

} // namespace cmdwake::review
