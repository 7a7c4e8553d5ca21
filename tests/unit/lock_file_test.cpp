#include "catch.hpp"
#include "cmdwake/packages/lock_file.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <set>

namespace cmdwake::packages {
namespace {

std::string lock_sample(std::string_view name) {
  return read_file(format("{}/../lock-files/{}", parent_of(__FILE__), name)).value_or("");
}

// "name=version>dependency" for each package from a registry, sorted.
std::string locked_in(const std::string& path, std::string_view text) {
  std::set<std::string> items;
  for (const auto& package : read_lock_file(path, text).packages) {
    Strings needs = package.needs;
    std::erase(needs, "supports-color"); // an optional peer, which only some formats list
    if (!package.local) {
      items.insert(format("{}={}{}{}", package.name, package.version, needs.empty() ? "" : ">",
                          lower(join(needs, ","))));
    }
  }
  return join({items.begin(), items.end()}, " ");
}

std::string refusal_of(const std::string& path, std::string_view text) {
  try {
    read_lock_file(path, text);
  } catch (const Error& error) {
    return error.what();
  }
  return "no refusal";
}

TEST_CASE("the lock files that the real tools wrote, also as Windows saves them") {
  constexpr std::string_view k_node = "@types/ms=0.7.34 debug=4.3.4>ms ms=2.0.0 ms=2.1.2";
  const std::vector<std::pair<std::string, std::string_view>> samples{
      {"npm1/package-lock.json", k_node},
      {"npm3/package-lock.json", k_node},
      {"pnpm5/pnpm-lock.yaml", k_node},
      {"pnpm6/pnpm-lock.yaml", k_node},
      {"pnpm9/pnpm-lock.yaml", k_node},
      {"yarn1/yarn.lock", k_node},
      {"yarn4/yarn.lock", k_node},
      {"bun/bun.lock", k_node},
      {"uv/uv.lock", "font-tools=1.4.0 pdf-maker=2.0.0>font-tools"},
      {"uv/requirements.txt", "font-tools=1.4.0 pdf-maker=2.0.0"},
      {"poetry/poetry.lock", "font-tools=1.4.0 pdf-maker=2.0.0>font.tools"},
      {"pdm/pdm.lock", "font-tools=1.4.0 pdf-maker=2.0.0>font-tools"},
      {"cargo/Cargo.lock", "font_tools=1.4.0 pdf-maker=2.0.0>font_tools"},
      {"go/go.mod", "example.com/fonts/v2=v2.0.1 example.com/fork=v1.2.1"}};
  for (const auto& [path, expected] : samples) {
    CAPTURE(path);
    const auto text = lock_sample(path);
    CHECK(locked_in(path, text) == expected);
    CHECK(locked_in(path, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n")) == expected);
    CHECK(contains(refusal_of(path, "\xFF\xFE" + replace_all(text, "e", std::string_view{"e\0", 2})),
                   "UTF-16"));
  }
}

TEST_CASE("peers, nested folders and archives in the lock files of Node") {
  CHECK(locked_in("pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n  '@a/b@1.0.0': {}\nsnapshots:\n"
                                    "  '@a/b@1.0.0(c@2.0.0)':\n    dependencies:\n      c: 2.0.0(d@1.0.0)\n"
                                    "      old: ms@2.0.0\n") == "@a/b=1.0.0>c,ms");
  CHECK(locked_in("pnpm-lock.yaml",
                  "lockfileVersion: 5.4\npackages:\n  /@a/b_c/1.0.0_@d+e@2.0.0:\n    dev: true\n") ==
        "@a/b_c=1.0.0");
  CHECK(locked_in("package-lock.json", R"({"lockfileVersion": 2, "packages": {
      "web/node_modules/a/node_modules/@b/c": {"version": "1.0.0", "resolved": "file:../c.tgz"}},
      "dependencies": {"stale": {"version": "1.0.0"}}})") == "@b/c=1.0.0");
  CHECK(locked_in("package-lock.json", R"({"lockfileVersion": 1, "dependencies": {"a": {"dependencies":
      {"b": {"version": "2.0.0"}}, "version": "1.0.0"}, "c": {"version": "github:x/c#1"}}})") ==
        "a=1.0.0 b=2.0.0 c=");
}

TEST_CASE("requirements files and Pipfile.lock") {
  const std::string text =
      "-r base.txt\n--index-url https://example.com\n-e .\n./a.whl\ngit+https://example.com/x\n"
      "a[x] == 1.0 ; python_version < '4' \\\n    --hash=sha256:00\nb>=2  # why\nc==3.*\n"
      "d==4.0 --hash=sha256:00\n";
  CHECK(locked_in("dev.txt", text) == "a=1.0 b= c= d=4.0");
  CHECK(read_lock_file("dev.txt", text).includes == Strings{"base.txt"});
  CHECK(locked_in("Pipfile.lock", R"({"_meta": {}, "default": {"a": {"version": "==1.0"}},
                                      "develop": {"b": {"hashes": [], "version": "==2.0"}}})") ==
        "a=1.0 b=2.0");
}

// Under UBSan this also shows that the undefined behaviour of toml++ is kept away.
TEST_CASE("a letter with an accent outside TOML's quotes costs its line") {
  CHECK(read_lock_file("uv.lock", "version = 1\nrevision = 1é\n").odd_lines ==
        Strings{"line 2 does not parse"});
}

TEST_CASE("an odd line costs only itself, and is named") {
  for (const auto* path :
       {"npm3/package-lock.json", "pnpm9/pnpm-lock.yaml", "yarn1/yarn.lock", "yarn4/yarn.lock", "uv/uv.lock",
        "uv/requirements.txt", "go/go.mod", "cargo/Cargo.lock"}) {
    const auto sample = lock_sample(path);
    const auto lines = split(sample, '\n');
    for (const auto at : {std::size_t{0}, lines.size() / 2}) {
      CAPTURE(path, at);
      Strings damaged{lines.begin(), lines.end()};
      damaged.emplace(damaged.begin() + static_cast<std::ptrdiff_t>(at), "<<<<<<< HEAD");
      const auto text = join(damaged, "\n");
      CHECK(locked_in(path, text) == locked_in(path, sample));
      const auto odd_lines = read_lock_file(path, text).odd_lines;
      REQUIRE(odd_lines.size() == 1);
      CHECK(odd_lines[0].starts_with(format("line {} ", at + 1)));
    }
  }
}

TEST_CASE("line ends make no difference to a lock file") {
  for (const auto* path : {"uv/requirements.txt", "go/go.mod", "yarn1/yarn.lock", "uv/uv.lock"}) {
    for (const auto* line_end : {"\r\n", "\r"}) {
      CAPTURE(path, line_end);
      const auto sample = lock_sample(path);
      CHECK(locked_in(path, replace_all(sample, "\n", line_end)) == locked_in(path, sample));
    }
  }
}

TEST_CASE("the forms in which pip and uv take a version") {
  for (const auto* text :
       {"a \\\n  ==1.0\n", "a (==1.0)\n", "https://example.com/a-1.0-py3-none-any.whl#sha256=00\n",
        "a @ https://example.com/a-1.0.tar.gz\n", "a-1.0-py3-none-any.whl\n", "${WHEEL}\na==1.0\n"}) {
    CAPTURE(text);
    CHECK(locked_in("pins.txt", text) == "a=1.0");
  }
  CHECK(locked_in("pylock.toml", "lock-version = '1.0'\n[[packages]]\nname = 'a'\nversion = '1.0'\n") ==
        "a=1.0");
  const auto wheel = format("a-1.0-{}-none-any.whl", join(Strings(20, "py3"), "."));
  CHECK(locked_in("uv.lock", format("[[package]]\nname = 'a'\nversion = '1.0'\nwheels = [{{url = '{}'}}]",
                                    wheel)) == "a=1.0");
}

TEST_CASE("what Go and yarn fetch in the place of a name") {
  const auto go = [](std::string_view more) {
    return locked_in("go.mod", format("module m\nrequire(\n\ta.org/b v1.0.0\n)\n{}", more));
  };
  CHECK(go("") == "a.org/b=v1.0.0");
  CHECK(go("replace a.org/b v1.0.0 => a.org/c v2.0.0") == "a.org/c=v2.0.0");
  CHECK(go("replace a.org/b v0.9.0 => a.org/c v2.0.0") == "a.org/b=v1.0.0");
  CHECK(go("replace (\n a.org/b => ./fork\n)").empty());
  for (const auto* heading : {R"("shown@npm:real")", R"(shown@1.0.2, "shown@npm:real@2.0.5")"}) {
    CHECK(locked_in("yarn.lock", format("{}:\n  version \"2.0.5\"\n", heading)) == "real=2.0.5");
  }
}

TEST_CASE("a lock file of another kind, or past a limit, is refused by name") {
  std::string many;
  for (std::size_t i = 0; i <= k_max_locked_packages; ++i) {
    many += format("a{}\n", i);
  }
  CHECK(refusal_of("pins.txt", many) == "pins.txt: it has more than 200000 packages");
  for (const auto* name :
       {"package-lock.json", "pnpm-lock.yaml", "bun.lock", "Cargo.lock", "go.mod", "Pipfile.lock"}) {
    CHECK(refusal_of(name, "").starts_with(name));
  }
  CHECK(contains(refusal_of("bun.lockb", ""), "--save-text-lockfile"));
  CHECK(contains(refusal_of("pnpm-lock.yaml", std::string(100000, '[')), "nested"));
  CHECK(contains(refusal_of("uv.lock", join(Strings(100000, R"(a . "\"".'b')"), ".") + " = 1"), "16 parts"));
}

} // namespace
} // namespace cmdwake::packages
