// The files in which a project asks for its packages. They give names; the versions are the lock file's.

#include "cmdwake/util/format.hpp"
#include "document.hpp"
#include "lock_formats.hpp"
#include "package_spec.hpp"

namespace cmdwake::packages {
namespace {

// A list of requirements, or a table with a package for each key.
void add_python_dependencies(Json dependencies, LockFile& manifest) {
  for (const auto& requirement : dependencies.texts()) {
    add_locked(manifest.packages,
               {.name = leading_name(trim(requirement)), .local = contains(requirement, "file:")});
  }
  for (const auto& [name, wanted] : dependencies.members()) {
    if (name != "python") {
      add_locked(manifest.packages, {.name = std::string{name}, .local = wanted["path"].is_string()});
    }
  }
}

} // namespace

LockFile read_package_json(std::string_view text) {
  LockFile manifest;
  walk_json(text, [&](Keys keys, std::string_view value) {
    constexpr std::string_view k_groups =
        "dependencies devDependencies optionalDependencies peerDependencies";
    if (keys.size() == 1 && keys[0] == "name") {
      add_locked(manifest.packages, {.name = std::string{value}, .local = true});
    } else if (keys.size() == 2 && listed(keys[0], k_groups)) {
      Installs named; // the value may be an alias, or lead to a folder
      add_locked(manifest.packages, {.name = add_spec("npm", format("{}@{}", keys[1], value), named)});
    } else if (keys.size() >= 2 && keys[0] == "workspaces" && !value.empty()) {
      manifest.members.push_back(format("{}/package.json", value));
    }
  });
  return manifest;
}

LockFile read_pnpm_workspace(std::string_view text) {
  LockFile manifest;
  walk_yaml(text, [&](Keys keys, std::string_view value) {
    if (keys.size() == 2 && keys[0] == "packages") {
      manifest.members.push_back(format("{}/package.json", value));
    }
  });
  return manifest;
}

LockFile read_pyproject(std::string_view text) {
  const auto document = parse_toml_lock(text);
  const auto project = document.root()["project"];
  const auto tools = document.root()["tool"];
  LockFile manifest{.packages = {{.name = std::string{project["name"].text()}, .local = true}}};
  for (const auto dependencies :
       {project["dependencies"], document.root()["build-system"]["requires"], tools["uv"]["dev-dependencies"],
        tools["poetry"]["dependencies"], tools["poetry"]["dev-dependencies"]}) {
    add_python_dependencies(dependencies, manifest);
  }
  for (const auto groups : {project["optional-dependencies"], document.root()["dependency-groups"],
                            tools["pdm"]["dev-dependencies"]}) {
    for (const auto& [name, dependencies] : groups.members()) {
      add_python_dependencies(dependencies, manifest);
    }
  }
  for (const auto& [name, group] : tools["poetry"]["group"].members()) {
    add_python_dependencies(group["dependencies"], manifest);
  }
  for (const auto& [name, source] : tools["uv"]["sources"].members()) {
    if (source.any({"path", "workspace"})) {
      add_locked(manifest.packages, {.name = std::string{name}, .local = true});
    }
  }
  const auto files = tools["setuptools"]["dynamic"]["dependencies"]["file"]; // one, or a list
  manifest.includes = files.texts();
  add_unique(manifest.includes, files.text());
  for (const auto& folder : tools["uv"]["workspace"]["members"].texts()) {
    manifest.members.push_back(folder + "/pyproject.toml");
  }
  return manifest;
}

// Each table but these few is a group of packages.
LockFile read_pipfile(std::string_view text) {
  const auto document = parse_toml_lock(text);
  LockFile manifest;
  for (const auto& [table, dependencies] : document.root().members()) {
    if (!listed(table, "source requires scripts pipenv")) {
      add_python_dependencies(dependencies, manifest);
    }
  }
  return manifest;
}

} // namespace cmdwake::packages
