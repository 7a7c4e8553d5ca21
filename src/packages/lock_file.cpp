#include "cmdwake/packages/lock_file.hpp"

#include "cmdwake/config/toml.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/pattern.hpp"
#include "document.hpp"
#include "lock_formats.hpp"

#include <algorithm>
#include <array>

namespace cmdwake::packages {
namespace {

// uv writes tables with a name, Cargo and pdm write text, and poetry makes each name a key.
void add_toml_needs(Json list, Strings& needs) {
  for (const auto item : list.items()) {
    needs.push_back(leading_name(item.is_string() ? item.text() : item["name"].text()));
  }
  for (const auto& member : list.members()) {
    needs.emplace_back(member.first);
  }
}

// toml++ sets no limit on the parts of a key such as a.b.c, and overflows the stack on very many. Unlike the
// name of a wheel, a key ends at a sign.
void refuse_long_dotted_keys(std::string_view text) {
  static const Pattern long_key{R"((\.[ \t]*([\w-]+|"([^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){16}[=\]])",
                                Pattern::Syntax::regex, Pattern::Case::exact};
  if (long_key.found_in(text)) {
    throw Malformed{"it has a key of more than 16 parts"};
  }
}

// toml++ builds a tree, in which a value takes some hundred bytes.
void refuse_too_many_values(std::string_view text) {
  constexpr std::ptrdiff_t k_max_values = 1'500'000;
  if (std::ranges::count_if(text, [](char c) { return contains(",=[", c); }) > k_max_values) {
    throw Malformed{format("it has more than {} values", k_max_values)};
  }
}

// uv.lock, poetry.lock, pdm.lock and Cargo.lock all have a [[package]] for each, and pylock.toml a
// [[packages]].
LockFile read_toml_lock(std::string_view name, std::string_view text) {
  const auto document = parse_toml_lock(text);
  if (!document.root().any({"package", "version", "metadata", "lock-version"})) {
    throw Malformed{"it has no [[package]], so it is no lock file"};
  }
  const bool is_cargo = name == "Cargo.lock";
  LockFile lock;
  for (const auto entry : document.root().any({"package", "packages"}).items()) {
    LockedPackage package{.name = std::string{entry["name"].text()},
                          .version = std::string{entry["version"].text()}};
    const auto source = entry["source"];
    package.local = source.any({"editable", "virtual", "directory"}) ||
                    source["type"].text() == "directory" || entry["editable"].is_true() ||
                    entry["directory"] || (is_cargo && !source);
    add_toml_needs(entry["dependencies"], package.needs);
    for (const auto& extra : entry["optional-dependencies"].members()) {
      add_toml_needs(extra.second, package.needs);
    }
    add_locked(lock.packages, std::move(package));
  }
  return lock;
}

LockFile read_pipenv_lock(std::string_view text) {
  LockFile lock;
  bool has_mark = false;
  walk_json(text, [&](Keys keys, std::string_view value) {
    if (keys.empty() || keys[0] == "_meta") {
      has_mark = has_mark || !keys.empty();
    } else if (keys.size() == 2) {
      add_locked(lock.packages, {.name = keys[1]});
    } else if (keys.size() == 3 && keys[2] == "version") {
      lock.packages.back().version = after(value, "==");
    } else if (keys.size() == 3 && keys[2] == "path") {
      lock.packages.back().local = true;
    }
  });
  if (!has_mark) {
    throw Malformed{"it has no _meta, so it is no lock file"};
  }
  return lock;
}

struct LockFormat {
  std::string_view names;
  LockFile (*read)(std::string_view text);
};

constexpr auto k_lock_formats = std::to_array<LockFormat>({
    {"package-lock.json npm-shrinkwrap.json", read_npm_lock},
    {"pnpm-lock.yaml", read_pnpm_lock},
    {"yarn.lock", read_yarn_lock},
    {"bun.lock", read_bun_lock},
    {"Pipfile.lock", read_pipenv_lock},
    {"go.mod", read_go_mod},
    {"package.json", read_package_json},
    {"pnpm-workspace.yaml", read_pnpm_workspace},
    {"pyproject.toml", read_pyproject},
    {"Pipfile", read_pipfile},
});

LockFile read_by_name(std::string_view name, std::string_view text) {
  for (const auto& known : k_lock_formats) {
    if (listed(name, known.names)) {
      return known.read(text);
    }
  }
  if (listed(name, "uv.lock poetry.lock pdm.lock Cargo.lock") || name.ends_with(".toml")) {
    return read_toml_lock(name, text);
  }
  return read_requirements(text);
}

// Returns false if there is nothing on that line to take away.
bool blank_line(std::string& text, std::size_t number) {
  std::string_view rest = text;
  for (; number > 1; --number) {
    rest = after(rest, "\n");
  }
  const auto line = before(rest, "\n");
  const bool has_text = number == 1 && !trim(line).empty();
  if (has_text) {
    text.erase(text.size() - rest.size(), line.size());
  }
  return has_text;
}

// A parser stops at the first bad line, so it is tried again without that. If a few tries do not help, the
// file is refused for its first fault.
LockFile read_without_odd_lines(std::string_view name, std::string_view text) {
  constexpr std::size_t k_most_tries = 10;
  std::string mended;
  Strings odd_lines;
  for (;;) {
    try {
      auto lock = read_by_name(name, odd_lines.empty() ? text : mended);
      lock.odd_lines.insert(lock.odd_lines.begin(), odd_lines.begin(), odd_lines.end());
      return lock;
    } catch (const Malformed& problem) {
      if (odd_lines.empty()) {
        mended = text;
      }
      odd_lines.push_back(problem.cause);
      if (odd_lines.size() == k_most_tries || !blank_line(mended, problem.line)) {
        throw Malformed{odd_lines.front()};
      }
    }
  }
}

} // namespace

JsonDocument parse_toml_lock(std::string_view text) {
  refuse_too_many_values(text);
  refuse_long_dotted_keys(text);
  try {
    return parse_toml(text, "");
  } catch (const Error& error) {
    const auto line = leading_integer(after(error.what(), "line ")).value_or(0);
    throw Malformed{format("line {} does not parse", line), static_cast<std::size_t>(line)};
  }
}

std::string leading_name(std::string_view requirement) {
  return std::string{requirement.substr(0, requirement.find_first_of(" \t<>=!~[;@("))};
}

void add_locked(std::vector<LockedPackage>& packages, LockedPackage package) {
  if (packages.size() == k_max_locked_packages) {
    throw Malformed{format("it has more than {} packages", k_max_locked_packages)};
  }
  packages.push_back(std::move(package));
}

void add_odd_line(LockFile& lock, std::string problem) {
  constexpr std::size_t k_most_named = 10;
  if (lock.odd_lines.size() < k_most_named) {
    lock.odd_lines.push_back(std::move(problem));
  }
}

LockFile read_lock_file(const std::string& path, std::string_view text) {
  try {
    if (base_name(path) == "bun.lockb") {
      throw Malformed{"it is in bun's binary format; `bun install --save-text-lockfile` writes one in text"};
    }
    auto lock = read_without_odd_lines(base_name(path), with_line_feeds(checked_text(text)));
    std::erase_if(lock.packages, [](const LockedPackage& package) { return package.name.empty(); });
    return lock;
  } catch (const Malformed& problem) {
    throw Error{path, problem.cause, {}};
  } catch (const std::bad_alloc&) {
    throw Error{path, "there is not enough memory to read it", {}};
  }
}

} // namespace cmdwake::packages
