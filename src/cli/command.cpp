#include "cmdwake/cli/command.hpp"

#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace cmdwake::cli {
namespace {

constexpr auto k_commands = std::to_array<CommandEntry>({
    {"hook", hook_command},
    {"import", import_command},
    {"query", query_command},
    {"show", show_command},
    {"sessions", sessions_command},
    {"packages", packages_command},
    {"review", review_command},
    {"install", install_command},
    {"uninstall", uninstall_command},
    {"doctor", doctor_command},
    {"verify", verify_command},
    {"export", export_command},
    {"prune", prune_command},
    {"scrub", scrub_command},
    {"rebuild", rebuild_command},
    {"manual", manual_command},
});

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    auto diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      diagonal =
          std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (c == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

} // namespace

std::span<const CommandEntry> commands() {
  return k_commands;
}

Command definition_of(const CommandEntry& entry) {
  auto command = entry.define();
  command.options.push_back(
      {"--db", "PATH", "The store; by default $CMDWAKE_DB, else $XDG_DATA_HOME/cmdwake/audit.db"});
  command.options.push_back({.name = "--help", .help = "Print this help", .letter = "-h"});
  return command;
}

std::optional<std::size_t> Arguments::number(std::string_view name) const {
  const auto value = whole_integer(text(name));
  if (has(name) && value.value_or(-1) < 0) {
    throw Error{format("cannot use {} {}", name, text(name)), "it is not a whole number",
                "give one from 0 up"};
  }
  return value ? std::optional{static_cast<std::size_t>(std::min<std::int64_t>(*value, INT64_MAX / 2))}
               : std::nullopt;
}

std::string closest(std::string_view word, const Strings& names) {
  const auto distance = [&](const std::string& name) {
    return word.size() > 2 && name.starts_with(word) ? 0 : edit_distance(lower(word.substr(0, 40)), name);
  };
  const auto best = std::ranges::min_element(names, {}, distance);
  return best != names.end() && distance(*best) <= 2 ? *best : "";
}

} // namespace cmdwake::cli
