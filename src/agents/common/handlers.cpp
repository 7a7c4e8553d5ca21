#include "handlers.hpp"

#include "cmdwake/agents/setup.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::agents {

namespace {

constexpr std::string_view k_never_fails = " || true";

std::string_view line_of(Json handler) {
  return handler.any({"command", "bash"}).text();
}

bool is_our_command(const Strings& words) {
  if (std::ranges::count(words, "hook") == 0) {
    return false;
  }
  const auto program = base_name(words[0]);
  const bool as_installed = words.size() >= 4 && words[1] == "hook" && words[2] == "--agent";
  return program == "cmdwake" || (as_installed && contains(program, "cmdwake"));
}

} // namespace

Strings our_command(std::string_view line) {
  if (line.ends_with(k_never_fails)) {
    line.remove_suffix(k_never_fails.size());
  }
  Strings words;
  if (const auto script = shell::parse(line); script.understood && script.commands.size() == 1) {
    std::ranges::transform(script.commands[0].words, std::back_inserter(words), &shell::Word::text);
  }
  return is_our_command(words) ? words : Strings{};
}

Strings our_command_in(Json handler) {
  auto words = handler["args"].texts();
  if (words.empty()) {
    return our_command(line_of(handler));
  }
  words.emplace(words.begin(), line_of(handler));
  return is_our_command(words) ? words : Strings{};
}

bool mentions_us(std::string text) {
  std::erase(text, '\0');
  return contains(text, "cmdwake");
}

std::string never_failing(const std::string& command) {
  return command + std::string{k_never_fails};
}

bool Handler::never_fails() const {
  return line_of(json).ends_with(k_never_fails);
}

std::vector<Handler> our_handlers(Json settings) {
  std::vector<Handler> found;
  for (const auto& [event, list] : settings["hooks"].members()) {
    std::size_t group_index = 0;
    for (const auto entry : list.items()) {
      if (!entry["hooks"]) {
        found.push_back({event, group_index, 0, {}, entry, our_command_in(entry)});
      }
      std::size_t index = 0;
      for (const auto handler : entry["hooks"].items()) {
        found.push_back({event, group_index, index++, entry, handler, our_command_in(handler)});
      }
      ++group_index;
    }
  }
  std::erase_if(found, [](const Handler& handler) { return handler.words.empty(); });
  return found;
}

Strings our_first_command(Json settings) {
  const auto handlers = our_handlers(settings);
  return handlers.empty() ? Strings{} : handlers.front().words;
}

HookOptions HookOptions::of(const Strings& words) {
  const auto choice_of = [&](const std::string& name) -> std::optional<bool> {
    if (std::ranges::count(words, "--" + name) != 0) {
      return true;
    }
    if (std::ranges::count(words, "--no-" + name) != 0) {
      return false;
    }
    return std::nullopt;
  };
  HookOptions options{.guard = choice_of("guard"), .notify = choice_of("notify")};
  if (const auto option = std::ranges::find(words, "--mirror"); words.end() - option > 1) {
    options.mirror = *std::next(option);
  }
  return options;
}

std::string HookOptions::described() const {
  Strings parts;
  if (guard == true) {
    parts.emplace_back("the guard");
  }
  if (notify == true) {
    parts.emplace_back("notices");
  }
  if (!mirror.empty()) {
    parts.push_back("a mirror to " + abbreviate_home(mirror));
  }
  if (parts.size() < 2) {
    return parts.empty() ? "" : ", with " + parts.front();
  }
  return format(", with {} and {}", join({parts.begin(), parts.end() - 1}, ", "), parts.back());
}

} // namespace cmdwake::agents
