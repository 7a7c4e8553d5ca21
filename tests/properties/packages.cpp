#include "cmdwake/packages/advisory.hpp"
#include "cmdwake/packages/installers.hpp"
#include "cmdwake/packages/lock_file.hpp"
#include "cmdwake/packages/version.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "properties.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

namespace cmdwake::properties {
namespace {

// A file's name, in a form that can be a template's argument.
template <std::size_t Size>
struct FileName {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a string literal is one
  constexpr FileName(const char (&name)[Size]) { std::copy_n(name, Size, letters.begin()); }
  std::array<char, Size> letters{};
};

template <FileName Name>
void check_lock_file(std::string_view input) {
  const std::string path = Name.letters.data();
  try {
    for (const auto& package : packages::read_lock_file(path, input).packages) {
      require(!package.name.empty(), "a locked package has a name");
    }
  } catch (const Error& error) {
    require(contains(error.what(), path), "a refusal names the lock file");
  }
}

template <FileName Name>
Strings lock_samples() {
  const std::set<std::filesystem::path> paths{
      std::filesystem::recursive_directory_iterator{CMDWAKE_SAMPLES "/../lock-files"}, {}};
  Strings texts;
  for (const auto& path : paths) {
    if (path.filename() == Name.letters.data()) {
      texts.push_back(read_file(path).value_or(""));
    }
  }
  return texts;
}

template <FileName Name>
constexpr Property lock_file(std::string_view name) {
  return {name, check_lock_file<Name>, lock_samples<Name>};
}

Strings pipenv_locks() {
  return {R"({"_meta": {}, "default": {"a": {"hashes": [], "version": "==1.0"}, "b": {"path": "."}}})"};
}

Strings package_manifests() {
  return {
      R"({"name": "a", "workspaces": ["b/*"], "dependencies": {"c": "^1", "d": "npm:e@2", "f": "file:g"}})"};
}

Strings python_manifests() {
  return {"[project]\nname = 'a'\ndependencies = ['b>1']\n[tool.poetry.group.c.dependencies]\nd = {path = "
          "'e'}\n"};
}

void check_advisory(std::string_view input) {
  packages::read_exact_version(input);
  try {
    for (const auto& package : packages::read_advisory("list", input).packages) {
      require(!package.name.empty(), "a listed package has a name");
      require(!package.versions.empty() || package.every_version || package.other_versions,
              "some version of a listed package would match");
      for (const auto& version : package.versions) {
        const auto once = packages::comparable_version("npm", version);
        require(once.size() <= version.size(), "a version can be compared");
        require(!packages::comparable_version("pypi", version).empty() || once.empty(), "also by PEP 440");
      }
    }
  } catch (const Error& error) {
    require(!error.remedy().empty(), "a refusal has a remedy");
  }
}

Strings text_advisories() {
  return {
      "package_name,package_versions,sources\n@a/b,\"1.0.1,\n1.0.2\",\"x, y\"\nc,<2.0.0,x\n",
      "Affected\r\n\r\nEcosystem;Scope;Package;Version\r\nnpm;@a;b;= 1.0.1 || = 1.0.2\r\nMaven;;c:d;all\r\n",
      "| Package | Versions |\n|---|---|\n| `@a/b` | 1.0.1, 1.0.2 |\n| **c** | 2-Jan |\n",
      "Package   Version\n-------   -------\n@a/b      1.0.1, 1.0.2\n",
      "# Affected\n- @a/b@1.0.1, @1.0.2  # why\n1. c (v2.0.0) was removed\nd==1.0\ne\npypi,f,3.0\n",
      "pkg:npm/%40a/b@1.0.0?x=y\nnpm:c@2.0.0",
      "See [a](https://example.com/@b/c/v/1.0.0), d-v2.0.tgz and e\\_f==1!2.0-rc.1.post2.dev3",
      "id: X\naffected:\n- package: &p {name: a}\n  versions: [1.0]\n- package: *p\n---\nid: ~\n"};
}

Strings json_advisories() {
  return {
      R"({"id": "X-1", "affected": [{"package": {"ecosystem": "PyPI", "name": "a"}, "versions": ["1.0"],
              "ranges": [{"events": [{"introduced": "0"}, {"fixed": "2.0"}]}]}]})",
      R"([{"id": "X-2", "withdrawn": "2026", "affected": []}, {"package": {"name": "a", "ecosystem": "npm"}}])",
      R"({"npm": {"@a/b": ["1.0.1", 2], "c": {"versions": "2.0.0"}}, "packages": ["d@1.0.0"]})",
      "{\"package\": \"a\", \"version\": \"1.0.1\"}\n{\"name\": \"c\", \"type\": \"go\"}\n"};
}

// The first line is the command, and the rest is what it printed.
void check_installer_output(std::string_view input) {
  auto installs = packages::installs_in(shell::invocations_of(before(input, "\n"), {"/site", "/home/dev"}));
  packages::read_installer_output(after(input, "\n"), installs);
  for (const auto& package : installs.packages) {
    require(!package.name.empty() && !package.ecosystem.empty(), "a package has a name and an ecosystem");
  }
}

Strings installer_outputs() {
  Strings texts{
      "pip install ./app a\nProcessing ./app\nCollecting a\nSuccessfully installed a-1.0 app-2.0",
      "pip install -r a.txt\nRequirement already satisfied: a>=1 in ./lib (from -r a.txt (line 1)) (1.0)",
      "pip install a\nERROR: (from versions: none)\nERROR: No matching distribution found for a",
      "make venv\nuv sync\n\x1b[32m +\x1b[0m a==1.0 (from file:///site)\nadded 12 packages in 1s",
      "yarn add @a/b c\n└─ @a/b@1.0.0\nerror https://registry.yarnpkg.com/c: Not found",
      "go get a.example/b; cargo add c\ngo: added a.example/b v1.0.0\n Adding c v2.0.0 to dependencies",
      R"(claude mcp add-json files '{"command": "npx", "args": ["-y", "a"]}')"};
  for (const auto& installer : packages::installers()) {
    texts.emplace_back(installer.example);
  }
  for (const auto& setting : packages::index_settings()) {
    texts.emplace_back(setting.example);
  }
  return texts;
}

constexpr auto k_package_properties = std::to_array<Property>({
    lock_file<"package-lock.json">("npm-lock"),
    lock_file<"pnpm-lock.yaml">("pnpm-lock"),
    lock_file<"yarn.lock">("yarn-lock"),
    lock_file<"bun.lock">("bun-lock"),
    lock_file<"uv.lock">("uv-lock"),
    lock_file<"poetry.lock">("poetry-lock"),
    lock_file<"pdm.lock">("pdm-lock"),
    lock_file<"Cargo.lock">("cargo-lock"),
    lock_file<"go.mod">("go-mod"),
    lock_file<"requirements.txt">("requirements"),
    {"pipenv-lock", check_lock_file<"Pipfile.lock">, pipenv_locks},
    {"package-json", check_lock_file<"package.json">, package_manifests},
    {"pyproject", check_lock_file<"pyproject.toml">, python_manifests},
    {"text-advisory", check_advisory, text_advisories},
    {"json-advisory", check_advisory, json_advisories},
    {"installer-output", check_installer_output, installer_outputs},
});

} // namespace

std::span<const Property> of_packages() {
  return k_package_properties;
}

} // namespace cmdwake::properties
