#include "cmdwake/agents/setup.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/path.hpp"
#include "hook_settings.hpp"

#include <algorithm>

namespace cmdwake::agents {

Strings our_command(Json handler) {
  const auto command = handler["command"].text();
  auto words = handler["args"].texts();
  if (!words.empty()) {
    words.emplace(words.begin(), command);
  } else if (const auto script = shell::parse(command); script.understood && script.commands.size() == 1) {
    std::ranges::transform(script.commands[0].words, std::back_inserter(words), &shell::Word::text);
  }
  if (std::ranges::count(words, "hook") == 0) {
    return {};
  }
  const auto program = base_name(words[0]);
  const bool as_installed = words.size() >= 4 && words[1] == "hook" && words[2] == "--agent";
  if (program == "cmdwake" || (as_installed && contains(program, "cmdwake"))) {
    return words;
  }
  return {};
}

std::vector<Handler> our_handlers(Json settings) {
  std::vector<Handler> found;
  for (const auto& [event, list] : settings["hooks"].members()) {
    std::size_t group_index = 0;
    for (const auto group : list.items()) {
      std::size_t index = 0;
      for (const auto handler : group["hooks"].items()) {
        if (auto words = our_command(handler); !words.empty()) {
          found.push_back({event, group_index, index, group, handler, std::move(words)});
        }
        ++index;
      }
      ++group_index;
    }
  }
  return found;
}

HookOptions HookOptions::of(const Strings& words) {
  HookOptions options{.guard = std::ranges::count(words, "--guard") != 0};
  if (const auto option = std::ranges::find(words, "--mirror"); words.end() - option > 1) {
    options.mirror = *std::next(option);
  }
  return options;
}

std::string HookOptions::described() const {
  Strings parts;
  if (guard) {
    parts.emplace_back("the guard");
  }
  if (!mirror.empty()) {
    parts.push_back("a mirror to " + abbreviate_home(mirror));
  }
  return parts.empty() ? "" : ", with " + join(parts, " and ");
}

} // namespace cmdwake::agents
