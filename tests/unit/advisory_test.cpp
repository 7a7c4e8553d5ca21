#include "catch.hpp"
#include "cmdwake/packages/advisory.hpp"
#include "cmdwake/packages/version.hpp"
#include "cmdwake/packages/watch_list.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::packages {
namespace {

// "ecosystem:name=versions" for each, where * is every version and ? any other, and then a ! for each
// problem.
std::string listed_in(std::string_view text) {
  const auto advisory = read_advisory("list", text);
  Strings items;
  for (const auto& package : advisory.packages) {
    items.push_back(format("{}{}{}={}{}{}", package.ecosystem, package.ecosystem.empty() ? "" : ":",
                           package.name, join(package.versions, ","), package.every_version ? "*" : "",
                           package.other_versions ? "?" : ""));
  }
  items.insert(items.end(), advisory.problems.size(), "!");
  return join(items, " ");
}

TEST_CASE("one advisory in the forms in which it is published and saved") {
  for (const auto* text : {
           "package_name,package_versions,sources\n@a/b,\"1.0.1, 1.0.2\",\"x, y\"\nc,2.0.0,x\n",
           "Package,Version\r\n@a/b,= 1.0.1 || = 1.0.2\r\nc,= 2.0.0\r\n",
           "\xEF\xBB\xBFsep=;\rPACKAGE NAME;AFFECTED VERSIONS\r'@a/b;1.0.1, 1.0.2\r;\rc;2.0.0",
           "Fixed version\tVersions\tName\n3.0.0\t1.0.1 1.0.2\t@a/b\n\n3.0.0\tv2.0.0\tc\n",
           "| Package | Versions |\n|---|---|\n| `@a/b` | 1.0.1, 1.0.2 |\n| **c** | 2.0.0 |\n",
           "Package   Version\n-------   -------\n@a/b      1.0.1, 1.0.2\nc         2.0.0\n",
           "name,version\n@a/b,1.0.1,1.0.2\nname,version\nc,2.0.0\n",
           "id,scope,name,version,note\n1,@a,b,\"1.0.1\n1.0.2\",\"say \"\"x\"\", y\"\n2,,c,2.0.0,\n",
           "@a/b,1.0.1,1.0.2\nc,2.0.0\n",
           "# Affected\n- @a/b@1.0.1, @1.0.2\n- `c@2.0.0`  # removed\n",
           "1. @a/b (1.0.1, 1.0.2)\n2. c (v2.0.0)\n",
           "@a/b: 1.0.1 and 1.0.2\nc==2.0.0\n",
           "@a/b@1.0.1, 1.0.2, c@2.0.0",
           R"({"@a/b": ["1.0.1", "1.0.2"], "c": "2.0.0"})",
           R"(# Affected
```json
{
  // so far
  "@a/b": ["1.0.1", "1.0.2"], "c": "2.0.0"
}
```
)",
           R"({"name": "Worm", "packages": [{"name": "@a/b", "versions": ["1.0.1", "1.0.2"]}, "c@2.0.0"]})",
           R"({"package": "@a/b", "version": "1.0.1, 1.0.2"}
{"package": "c", "version": "2.0.0"}
)",
       }) {
    CAPTURE(text);
    CHECK(listed_in(text) == "@a/b=1.0.1,1.0.2 c=2.0.0");
  }
}

TEST_CASE("ranges, bare names and ecosystems in an advisory") {
  CHECK(listed_in("a\nb@<2.0.0\nc >=1.0, <2\nd@*\ne@1.x") == "a=* b=? c=? d=* e=?");
  CHECK(listed_in("name,version\na,\nb,all versions\nc,1.0.0 - 1.2.0") == "a=? b=* c=?");
  CHECK(listed_in("Package,Source\na,x") == "a=*");
  CHECK(listed_in("Ecosystem,Package,Version\nPyPI,a,1.0\nMaven,b:c,2.0") == "pypi:a=1.0 other:b:c=?");
  CHECK(listed_in("pkg:npm/%40a/b@1.0.0?x=y\nnpm:c@2.0.0\npypi,d,3.0") ==
        "npm:@a/b=1.0.0 npm:c=2.0.0 pypi:d=3.0");
}

TEST_CASE("OSV records") {
  const auto record = [](std::string_view affected, std::string_view more = "") {
    return listed_in(format(
        R"({{"id": "X-1", {} "affected": [{{"package": {{"ecosystem": "crates.io", "name": "a"}}, {}}}]}})",
        more, affected));
  };
  CHECK(record(R"("versions": ["1.0.0"])") == "cargo:a=1.0.0");
  CHECK(record(R"("ranges": [{"events": [{"introduced": "0"}]}])") == "cargo:a=*?");
  CHECK(record(R"("ranges": [{"events": [{"introduced": "0"}, {"fixed": "2.0.0"}]}])") == "cargo:a=?");
  CHECK(record(R"("versions": ["1.0.0"])", R"("withdrawn": "2026-01-01T00:00:00Z",)").empty());
}

TEST_CASE("what an advisory does not say clearly is reported, and clears nothing") {
  CHECK(listed_in("Affected packages, 6 October\n\nname,version\na,1.0.0") == "a=1.0.0");
  CHECK(listed_in("name,version\na,01/02/2003\nb,2-Jan\n,1.0.0") == "a=? b=? ! ! !");
  CHECK(listed_in("a@1.0.0 was removed on Monday\nSee our blog for more") == "a=1.0.0 !");
  CHECK(listed_in("package_version\n1.0.0") == "!");
  CHECK(listed_in(R"({"error": "not found"})") == "!");
  for (const auto* text : {"<!DOCTYPE html>", "{\n\"id\": ", "PK\x03\x04"}) {
    CHECK_THROWS_AS(read_advisory("list", text), Error);
  }
}

TEST_CASE("versions are compared by the rules of their ecosystem") {
  const auto are_equal = [](const char* ecosystem, const char* one, const char* other) {
    return comparable_version(ecosystem, one) == comparable_version(ecosystem, other);
  };
  for (const auto& [one, other] : {std::pair{"2.0.0b1", "2.0-Beta.1"},
                                   {"3.1.0rc1", "3.1.c1"},
                                   {"0.8.4.post2", "0.8.4-2"},
                                   {"0.2.4.dev0", "0.2.4dev"},
                                   {"1.2", "0!01.02.0"},
                                   {"1.0a0.post0.dev1", "1_alpha.rev-dev1"}}) {
    CAPTURE(one, other);
    CHECK(are_equal("pypi", one, other));
  }
  CHECK_FALSE(are_equal("pypi", "1.0rc1", "1.0"));
  CHECK_FALSE(are_equal("pypi", "1!1.0", "1.0"));
  CHECK_FALSE(are_equal("pypi", "1.10", "1.1"));
  CHECK_FALSE(are_equal("npm", "2.0.0-beta1", "2.0.0-b1"));
  CHECK_FALSE(are_equal("apt", "1.2+dfsg-1", "1.2+dfsg-2"));
  CHECK(are_equal("go", "v2.0.0+incompatible", "2.0.0"));
  CHECK(are_equal("gem", "1.0.0-rc1", "1.0.0.pre.rc1"));
}

TEST_CASE("a package is a hit, possible, or no match") {
  packages::WatchList list;
  for (auto& package :
       read_advisory("list", "Typing_Extensions==4.1\na.b@1.0.0\nc@<2\npkg:golang/x.org/d@1.2.0\ne")
           .packages) {
    list.add(std::move(package));
  }
  const auto verdict = [&](const char* ecosystem, const char* name, const char* version) {
    const auto match = list.match({.ecosystem = ecosystem, .name = name, .version = version});
    return match ? name_of(*match) : "no";
  };
  CHECK(verdict("pypi", "typing-extensions", "4.1.0") == "hit");
  CHECK(verdict("pypi", "typing-extensions", "4.10") == "no");
  CHECK(verdict("npm", "a.b", "") == "possible");
  CHECK(verdict("npm", "a-b", "1.0.0") == "no");
  CHECK(verdict("npm", "a.b", "1.0.0-rc.0") == "no");
  CHECK(verdict("npm", "c", "3.0.0") == "possible");
  CHECK(verdict("go", "x.org/d", "v1.2.0+incompatible") == "hit");
  CHECK(verdict("npm", "x.org/d", "1.2.0") == "no");
  CHECK(verdict("go", "x.org/d/cmd/tool", "v1.2.0") == "hit");
  CHECK(verdict("go", "x.org/d/cmd/tool", "") == "possible");
  CHECK(verdict("go", "x.org/dd", "v1.2.0") == "no");
  CHECK_FALSE(list.match({.ecosystem = "go", .name = "x.org/d/v2", .requested = false}));
  CHECK(verdict("npm", "e", "") == "hit");
}

} // namespace
} // namespace cmdwake::packages
