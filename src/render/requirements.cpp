#include "cmdwake/render/packages.hpp"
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

// Why names are missing from the file.
struct Omissions {
  std::set<std::string> unknown;
  std::set<std::string> local;
  std::set<std::string> failed;
};

void say_left_out(Strings& sentences, std::string_view reason, const std::set<std::string>& names) {
  if (!names.empty()) {
    sentences.push_back(
        format("Left out, because {}: {}.", reason, join({names.begin(), names.end()}, ", ")));
  }
}

} // namespace

Strings print_pinned_requirements(Terminal& out, std::span<const PackageRow> rows) {
  std::map<std::string, Strings> versions; // of each name, the newest install's last
  Omissions omitted;
  for (const auto& row : rows) {
    const auto& package = row.installed.package;
    const auto outcome = row.installed.install->occurrence.outcome;
    if (package.ecosystem != "pypi" || outcome == Outcome::denied) {
      continue;
    }
    if (package.local) {
      omitted.local.insert(package.name);
    } else if (outcome == Outcome::failed && row.installed.evidence == packages::PackageEvidence::command) {
      omitted.failed.insert(package.name);
    } else if (!is_pip_version(package.version) || !is_pip_name(package.name)) {
      omitted.unknown.insert(package.name);
    } else {
      std::erase(versions[package.name], package.version);
      versions[package.name].push_back(package.version);
    }
  }
  out.line("# Audit with: pip-audit --no-deps --disable-pip -r FILE");
  out.line("# Without those two options pip-audit installs these packages, which runs their code.");
  std::set<std::string> earlier;
  for (auto& [name, list] : versions) {
    out.line(format("{}=={}", name, list.back()));
    list.pop_back();
    for (const auto& version : list) {
      earlier.insert(format("{}=={}", name, version));
    }
  }
  Strings sentences;
  say_left_out(sentences, "the version is not known", omitted.unknown);
  say_left_out(sentences, "it was built from a folder", omitted.local);
  say_left_out(sentences, "the command failed", omitted.failed);
  say_left_out(sentences, "pip takes one version of a name (--format cyclonedx has them all)", earlier);
  return sentences;
}

} // namespace cmdwake::render
