#include "catch.hpp"
#include "cmdwake/packages/installers.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/pattern.hpp"

namespace cmdwake::packages {
namespace {

Installs installs_for(std::string_view command, std::string_view output = {}) {
  auto installs = installs_in(shell::invocations_of(command, {"/site", "/home/dev"}));
  read_installer_output(output, installs);
  return installs;
}

std::string names_for(std::string_view command, std::string_view output = {}) {
  Strings names;
  for (const auto& package : installs_for(command, output).packages) {
    names.push_back(format("{}{}{}{}", package.name, package.version.empty() ? "" : "=", package.version,
                           package.local ? "(local)" : ""));
  }
  return join(names, " ");
}

TEST_CASE("each installer's example names just its package, and its near miss installs nothing") {
  for (const auto& installer : installers()) {
    CAPTURE(installer.example);
    const auto installs = installs_for(installer.example);
    if (installer.takes == Takes::removals) {
      REQUIRE((installs.removals.size() == 1 && installs.runs.empty() && installs.packages.empty()));
      CHECK(installs.removals[0].names == Strings{"demo"});
      CHECK(installs_for(installer.near_miss).removals.empty());
      continue;
    }
    CHECK(installs.runs.size() == 1);
    REQUIRE(installs.packages.size() == (contains(installer.example, "demo") ? 1U : 0U));
    CHECK((installs.packages.empty() || installs.packages[0].name.ends_with("demo")));
    CHECK(installs_for(installer.near_miss).runs.empty());
  }
}

TEST_CASE("each index setting finds its example and spares its near miss") {
  for (const auto& setting : index_settings()) {
    CAPTURE(setting.example);
    CHECK(installs_for(setting.example).foreign_sources.size() == 1);
    CHECK(installs_for(setting.near_miss).foreign_sources.empty());
  }
}

TEST_CASE("the default index and a proxy are not foreign") {
  for (const auto* command :
       {"GOPROXY=https://example.com go get a.example/b", "export PIP_INDEX_URL=https://example.com",
        "conda install -c someone a", "conda install someone::a", "brew install someone/tools/a"}) {
    CAPTURE(command);
    CHECK(installs_for(command).foreign_sources.size() == 1);
  }
  for (const auto* command :
       {"PIP_INDEX_URL=https://pypi.org/simple pip install a", "GOPROXY=direct go get a.example/b",
        "pip install --proxy http://example.com:3128 -f wheels a", "conda install -c conda-forge a",
        "HTTPS_PROXY=http://example.com npm i --https-proxy http://example.com a"}) {
    CAPTURE(command);
    CHECK(installs_for(command).foreign_sources.empty());
  }
}

TEST_CASE("what an installer does with the lock file, and where") {
  const auto use_of = [](std::string_view command) { return installs_for(command).runs.at(0).lock_use; };
  CHECK(use_of("npm install") == LockUse::syncs);
  CHECK(use_of("npm install ../a.tgz") == LockUse::changes);
  CHECK(use_of("npm install -g a") == LockUse::none);
  CHECK(use_of("pnpm i --frozen-lockfile") == LockUse::obeys);
  CHECK(use_of("npx a") == LockUse::looks_up);
  CHECK(use_of("npx a@latest") == LockUse::none);
  CHECK(installs_for("cd web && npm --prefix ../api ci").runs.at(0).folder == "/site/api");
  CHECK(installs_for("docker exec web npm ci").runs.at(0).folder.empty());
  CHECK(installs_for("pip install -r a.txt -r b.txt").runs.at(0).requirement_files ==
        Strings{"a.txt", "b.txt"});
}

TEST_CASE("an MCP server that is fetched at each start") {
  CHECK(names_for("claude mcp add -s user -e A=b files -- npx -y @a/server /tmp") == "@a/server");
  CHECK(names_for("codex mcp add git uvx a-server==1.0") == "a-server=1.0");
  CHECK(names_for(R"(claude mcp add-json files '{"command": "npx", "args": ["-y", "a"]}')") == "a");
  CHECK(names_for("claude mcp add --transport http docs https://example.com").empty());
}

TEST_CASE("installs that only the output of a script shows") {
  CHECK(names_for("make venv", ".venv/bin/pip install a\nSuccessfully installed a-1.0 b-2.0") ==
        "a=1.0 b=2.0");
  CHECK(names_for("./scripts/setup.sh", "+ sleep 5\n + a==1.0") == "a=1.0");
  CHECK(installs_for("make -C web", "added 12 packages in 1s").runs.at(0).folder == "/site/web");
  CHECK(names_for("make test", "Missing. Try this:\n  pip install a").empty());
  CHECK(names_for("make -n", "pip install a").empty());
}

TEST_CASE("a project that pip or uv built from a folder is local") {
  CHECK(
      names_for("pip install ./app", "Processing ./app\nCollecting b\nSuccessfully installed a-1.0 b-2.0") ==
      "a=1.0(local) b=2.0");
  CHECK(names_for("pip install -e . | tail -1", "Successfully installed b-2.0 site-1.0") ==
        "b=2.0 site=1.0(local)");
  CHECK(names_for("uv sync", " + a==1.0 (from file:///site)\n + b==2.0") == "a=1.0(local) b=2.0");
}

TEST_CASE("two versions in one call, and yarn's words for a missing name") {
  CHECK(names_for("pip install a; pip install -U a",
                  "Successfully installed a-1.0\nSuccessfully installed a-2.0") == "a=1.0 a=2.0");
  for (const auto* output : {R"(error Couldn't find package "nope" on the "npm" registry.)",
                             "➤ YN0035: │ nope@npm:*: Package not found",
                             R"(error Error: https://registry.yarnpkg.com/nope: Not found)"}) {
    CHECK(installs_for("yarn add nope", output).packages.at(0).missing);
  }
}

} // namespace
} // namespace cmdwake::packages
