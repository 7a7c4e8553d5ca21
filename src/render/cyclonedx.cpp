// A software bill of materials in CycloneDX 1.5, which scanners match by each component's package URL.

#include "cmdwake/render/packages.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"

#include <algorithm>

namespace cmdwake::render {
namespace {

// As the specification of package URLs wants it. A slash stays, since it separates the parts of a name.
std::string purl_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (is_alnum(c) || contains(".-_~/", c)) {
      escaped += c;
    } else {
      escaped += format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return escaped;
}

// `go install` takes the path of a package, and scanners go by that of its module. Most modules have three
// parts.
bool may_be_inside_module(const packages::InstalledPackage& installed) {
  const auto& package = installed.package;
  return package.ecosystem == "go" && installed.evidence == packages::PackageEvidence::command &&
         std::ranges::count(package.name, '/') > 2;
}

// Empty for a local project, for Homebrew, which has no type of URL, and for apt, whose URL needs the
// distribution.
std::string purl_of(const packages::InstalledPackage& installed) {
  const auto& package = installed.package;
  if (package.local || listed(package.ecosystem, "apt brew")) {
    return {};
  }
  const auto version = purl_escaped(package.version);
  if (package.ecosystem != "go") {
    return format("pkg:{}/{}@{}", package.ecosystem, purl_escaped(package.name), version);
  }
  // By convention a module keeps its programs under cmd.
  const auto program = package.name.find("/cmd/");
  if (!may_be_inside_module(installed) || program == npos) {
    return format("pkg:golang/{}@{}", purl_escaped(package.name), version);
  }
  return format("pkg:golang/{}@{}#{}", purl_escaped(package.name.substr(0, program)), version,
                purl_escaped(package.name.substr(program + 1)));
}

std::string properties_of(const packages::InstalledPackage& installed) {
  const auto& call = installed.install->occurrence;
  Strings properties;
  const auto add = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) {
      properties.push_back(JsonWriter{}.add("name", format("cmdwake:{}", name)).add("value", value).finish());
    }
  };
  add("ecosystem", installed.package.ecosystem);
  add("evidence", name_of(installed.evidence));
  add("call", std::to_string(call.call));
  add("time", rfc3339(call.time));
  add("commit", call.commit);
  return format("[{}]", join(properties, ","));
}

std::string component_of(const packages::InstalledPackage& installed) {
  const auto& package = installed.package;
  JsonWriter component;
  component.add("type", "library").add("name", package.name).add("version", package.version);
  if (const auto purl = purl_of(installed); !purl.empty()) {
    component.add("bom-ref", purl).add("purl", purl);
  }
  return component.add_raw("properties", properties_of(installed)).finish();
}

} // namespace

Strings print_cyclonedx(Terminal& out, std::span<const PackageRow> rows) {
  std::map<std::string, const packages::InstalledPackage*> first_seen;
  std::set<std::string> without_version;
  std::set<std::string> without_module;
  for (const auto& row : rows) {
    const auto& package = row.installed.package;
    if (row.installed.install->occurrence.outcome == Outcome::denied || package.missing) {
      continue;
    }
    if (may_be_inside_module(row.installed)) {
      without_module.insert(package.name);
    }
    if (package.version.empty()) {
      without_version.insert(package.name);
    } else {
      first_seen.try_emplace(
          format("{} {} {} {}", package.ecosystem, package.name, package.version, package.local),
          &row.installed);
    }
  }
  out.line(R"({"bomFormat":"CycloneDX","specVersion":"1.5","version":1,)");
  out.line(format(R"("metadata":{{"timestamp":"{}","tools":{{"components":[{}]}}}},)", rfc3339(now()),
                  JsonWriter{}
                      .add("type", "application")
                      .add("name", "cmdwake")
                      .add("version", CMDWAKE_VERSION)
                      .finish()));
  out.write(R"("components":[)");
  std::string_view separator = "\n";
  for (const auto& entry : first_seen) {
    out.write(separator);
    out.write(component_of(*entry.second));
    separator = ",\n";
  }
  out.line("\n]}");
  Strings sentences;
  if (!without_version.empty()) {
    sentences.push_back(format("Left out, because the version is not known: {}.",
                               join({without_version.begin(), without_version.end()}, ", ")));
  }
  if (!without_module.empty()) {
    sentences.push_back(
        format("Scanners go by a Go package's module, which the command does not name for: {}.",
               join({without_module.begin(), without_module.end()}, ", ")));
  }
  return sentences;
}

} // namespace cmdwake::render
