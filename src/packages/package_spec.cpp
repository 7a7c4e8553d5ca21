#include "package_spec.hpp"

#include "cmdwake/packages/lookalike.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

bool is_url(std::string_view spec) {
  return (contains(spec, "://") && !contains(spec, "file://")) ||
         starts_with_any(spec, {"git+", "git@", "github:", "gitlab:", "bitbucket:", "gist:"});
}

bool is_local(std::string_view spec) {
  return starts_with_any(spec, {".", "/", "~", "file:", "link:", "workspace:"}) || contains(spec, '\\') ||
         std::ranges::any_of(
             std::array{".whl", ".gz", ".tgz", ".zip", ".txt", ".deb", ".gem", ".toml", ".yml"},
             [&](const char* ending) { return spec.ends_with(ending); });
}

// Whether it is one version, with at least so many dots, rather than a range.
bool is_exact(std::string_view version, std::ptrdiff_t dots) {
  if (version.starts_with('v')) {
    version.remove_prefix(1);
  }
  return !version.empty() && is_digit(version[0]) && std::ranges::count(version, '.') >= dots &&
         !version.ends_with(".x") &&
         std::ranges::all_of(version, [](char c) { return is_alnum(c) || contains(".-+_!:~", c); });
}

// name[extras]==1.0; marker, name @ URL, or poetry's and uv's name@1.0
Package read_python(std::string_view spec, Installs& installs) {
  const auto name = spec.substr(0, spec.find_first_of("[<>=!~;@ ("));
  auto rest = trim(before(spec.substr(name.size()), ";"));
  if (rest.starts_with('[')) {
    rest = trim(after(rest, "]"));
  }
  if (is_url(spec)) {
    const bool is_name_at_url = rest.starts_with('@') && !is_url(name) && name != "git";
    if (is_name_at_url) {
      add_unique(installs.foreign_sources, trim(rest.substr(1)));
      return {.name = normalise_for_pypi(name)};
    }
    add_unique(installs.foreign_sources, spec);
    const auto egg = before(after(spec, "#egg="), "&");
    return {.name = normalise_for_pypi(before(egg, "["))};
  }
  if (contains(name, '/')) {
    return {};
  }
  Package package{.name = normalise_for_pypi(name)};
  if (starts_with_any(rest, {"==", "@"})) {
    const auto version = trim(rest.substr(std::min(rest.find_first_not_of("=@"), rest.size())));
    if (is_exact(version, 0)) {
      package.version = version;
    }
  }
  return package;
}

// name@range, @scope/name@range, alias@npm:name@range, or user/repository
Package read_npm(std::string_view spec, Installs& installs) {
  if (contains(spec, "npm:") && !is_url(spec)) {
    spec = after(spec, "npm:");
  }
  const auto at = spec.find('@', 1);
  const auto name = spec.substr(0, at);
  const auto range = at == npos ? "" : spec.substr(at + 1);
  if (is_url(range)) {
    add_unique(installs.foreign_sources, range);
    return {.name = std::string{name}};
  }
  const bool scoped = name.starts_with('@');
  const bool on_github = !scoped && std::ranges::count(name, '/') == 1 && !name.ends_with('/');
  if (is_url(spec) || on_github) {
    add_unique(installs.foreign_sources, spec);
    return {};
  }
  const bool range_is_path = is_local(range) && !range.starts_with('~'); // ~1.2 is a range of versions
  const bool name_is_path = !scoped && contains(name, '/');
  if (range_is_path || name_is_path) {
    return {};
  }
  return {.name = std::string{name}, .version = std::string{is_exact(range, 2) ? range : ""}};
}

// name@1.0 for cargo and go, name:1.0 for gem, name=1.0 for apt and conda. Homebrew's @ is part of the name.
Package read_other(std::string_view ecosystem, std::string_view spec, Installs& installs) {
  if (is_url(spec)) {
    add_unique(installs.foreign_sources, spec);
    return {};
  }
  if (ecosystem == "conda" && contains(spec, "::")) { // conda's channel::name
    add_index(before(spec, "::"), installs);
    spec = after(spec, "::");
  }
  if (ecosystem == "brew" && std::ranges::count(spec, '/') == 2) { // user/tap/name
    add_index(spec.substr(0, spec.rfind('/')), installs);
  }
  const auto name = spec.substr(0, spec.find_first_of(ecosystem == "brew" ? " " : "@:=<>~ "));
  const auto version = spec.substr(std::min(spec.find_first_not_of("@:=", name.size()), spec.size()));
  const bool own_module = ecosystem == "go" && !contains(before(name, "/"), '.');
  if (own_module) {
    return {};
  }
  const int dots = listed(ecosystem, "cargo go") ? 2 : 0; // to these, 1.2 means any 1.2.x
  return {.name = std::string{name}, .version = std::string{is_exact(version, dots) ? version : ""}};
}

// The package has no name if the argument names none.
Package read_spec(std::string_view ecosystem, std::string_view spec, Installs& installs) {
  if (ecosystem == "pypi") {
    return read_python(spec, installs);
  }
  if (ecosystem == "npm") {
    return read_npm(spec, installs);
  }
  return read_other(ecosystem, spec, installs);
}

} // namespace

bool is_package_name(std::string_view name) {
  constexpr std::size_t k_max_name = 214;
  return !name.empty() && name.size() <= k_max_name && !contains("-./", name[0]) &&
         std::ranges::all_of(name, [](char c) {
           return is_alnum(c) || contains("-_./@+", c) || static_cast<unsigned char>(c) >= 0x80;
         });
}

std::string kept_form_of(const Package& package) {
  return join({package.ecosystem, package.name, package.listed_in}, " ");
}

void add_listed(const Strings& kept, Installs& installs) {
  auto& all = installs.packages;
  for (const std::string_view form : std::span{kept}.first(std::min(kept.size(), k_max_packages_of_call))) {
    const auto ecosystem = before(form, " ");
    const auto name = between(form, " ", " ");
    auto known = std::ranges::find_if(
        all, [&](const Package& package) { return package.name == name && package.ecosystem == ecosystem; });
    if (known == all.end()) {
      known = all.insert(
          known, {.ecosystem = std::string{ecosystem}, .name = std::string{name}, .requested = false});
    }
    if (!known->requested) {
      known->listed_in = after(after(form, " "), " ");
    }
  }
}

InstallerRun run_for(const Package& package, std::span<const InstallerRun> runs) {
  std::optional<InstallerRun> found;
  for (const auto& run : runs) {
    if (run.ecosystem == package.ecosystem && (!found || std::ranges::count(run.names, package.name) != 0)) {
      found = run;
    }
  }
  return found.value_or(InstallerRun{});
}

bool is_local_spec(std::string_view spec) {
  return is_local(spec) && !is_url(spec);
}

std::string add_spec(std::string_view ecosystem, std::string_view spec, Installs& installs) {
  spec = trim(spec);
  const bool is_brace_list = spec.rfind('{') == 0 && spec.ends_with('}');
  if (is_brace_list) { // the shell makes a word of each item in {a,b}
    for (const auto one : split(spec.substr(1, spec.size() - 2), ',')) {
      add_spec(ecosystem, one, installs);
    }
    return {};
  }
  if (spec.empty() || is_local_spec(spec)) {
    return {};
  }
  if (installs.packages.size() + installs.foreign_sources.size() >= k_max_packages_of_call) {
    installs.too_many = true;
    return {};
  }
  auto package = read_spec(ecosystem, spec, installs);
  if (!is_package_name(package.name)) {
    return {};
  }
  package.ecosystem = ecosystem;
  package.pinned = !package.version.empty();
  const auto same = [&](const Package& other) {
    return other.name == package.name && other.ecosystem == ecosystem && other.version == package.version;
  };
  if (std::ranges::none_of(installs.packages, same)) {
    installs.packages.push_back(package);
  }
  return package.name;
}

} // namespace cmdwake::packages
