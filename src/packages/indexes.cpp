// Indexes, channels and taps other than an installer's own.

#include "cmdwake/packages/installers.hpp"
#include "cmdwake/shell/options.hpp"
#include "package_spec.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

constexpr std::string_view k_default_hosts =
    "pypi.org pypi.python.org files.pythonhosted.org registry.npmjs.org registry.npmjs.com "
    "registry.yarnpkg.com rubygems.org proxy.golang.org index.crates.io repo.anaconda.com";
// conda's usual channels, and the words that GOPROXY takes besides addresses.
constexpr std::string_view k_default_names = "conda-forge defaults nodefaults main anaconda direct off";
constexpr std::string_view k_index_variables =
    "pip_index_url pip_extra_index_url pip_find_links uv_index_url uv_extra_index_url uv_index "
    "uv_default_index uv_find_links npm_config_registry yarn_registry yarn_npm_registry_server "
    "bun_config_registry goproxy conda_channels";

bool is_default_index(std::string_view index) {
  const auto spelling = lower(index);
  if (!contains(spelling, "://")) {
    return listed(spelling, k_default_names) || spelling.starts_with("homebrew/");
  }
  const auto address = after(spelling, "://");
  const auto host = before(address, "/");
  if (host == "conda.anaconda.org") {
    return listed(before(after(address, "/"), "/"), k_default_names);
  }
  return listed(host, k_default_hosts);
}

// GOPROXY separates its addresses with commas or bars, and pip's variables with spaces.
void add_index_list(std::string_view list, Installs& installs) {
  const auto spaced = replace_all(replace_all(list, ",", " "), "|", " ");
  for (const auto index : split(spaced, ' ')) {
    add_index(index, installs);
  }
}

// The operands after the setting's verbs; nothing if the command has other verbs.
std::optional<Strings> operands_of(const IndexSetting& setting, const shell::Options& options) {
  Strings operands;
  for (const auto* word : options.operands()) {
    operands.push_back(word->text);
  }
  for (const auto verb : split(setting.verbs, ' ')) {
    if (operands.empty() || (verb != "*" && verb != operands.front()) || operands.front() == "remove") {
      return std::nullopt;
    }
    operands.erase(operands.begin());
  }
  return operands;
}

// The value in `KEY VALUE` or `KEY=VALUE`; empty if the key is not the setting's.
std::string value_of(const IndexSetting& setting, const Strings& operands) {
  if (setting.keys.empty()) {
    return operands.back();
  }
  const auto key = lower(before(operands[0], "="));
  const auto ends_key = [&](std::string_view ending) { return key.ends_with(ending); };
  if (std::ranges::none_of(split(setting.keys, ' '), ends_key)) {
    return {};
  }
  if (contains(operands[0], '=')) {
    return std::string{after(operands[0], "=")};
  }
  return operands.size() > 1 ? operands[1] : std::string{};
}

void add_index_variables(std::span<const shell::Word> assignments, Installs& installs) {
  for (const auto& word : assignments) {
    if (listed(lower(before(word.text, "=")), k_index_variables)) {
      add_index_list(after(word.text, "="), installs);
    }
  }
}

} // namespace

void add_index(std::string_view index, Installs& installs) {
  const bool is_folder = is_local_spec(index);
  if (!is_folder && !is_default_index(index) && installs.foreign_sources.size() < k_max_packages_of_call) {
    add_unique(installs.foreign_sources, index);
  }
}

void add_index_settings(const shell::Invocation& invocation, Installs& installs) {
  add_index_variables(invocation.assignments, installs);
  if (invocation.program == "export") {
    add_index_variables(invocation.arguments, installs);
  }
  for (const auto& setting : index_settings()) {
    if (!listed(without_version(invocation.program), setting.programs)) {
      continue;
    }
    const shell::Options options{invocation.arguments, "-L --location --userconfig --file --priority -p"};
    const auto operands = operands_of(setting, options);
    if (operands && !operands->empty() && !options.has("-r --remove -u --unset -d --delete -h --help")) {
      add_index_list(value_of(setting, *operands), installs);
    }
  }
}

} // namespace cmdwake::packages
