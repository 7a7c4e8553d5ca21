#include "hook_checks.hpp"

#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

#include <unistd.h>

namespace cmdwake::setup {
namespace {

using Status = Check::Status;

// One of our handlers, and where it stands.
struct Handler {
  const Layer* layer;
  std::string_view event;
  std::size_t group_index;
  std::size_t index;
  Json group;
  Json json;
  Strings words;
};

std::vector<Handler> our_handlers(const Layers& layers) {
  std::vector<Handler> found;
  for (const auto& layer : layers.files) {
    for (const auto& [event, list] : layer.root()["hooks"].members()) {
      const auto groups = list.items();
      for (std::size_t g = 0; g < groups.size(); ++g) {
        const auto handlers = groups[g]["hooks"].items();
        for (std::size_t h = 0; h < handlers.size(); ++h) {
          if (auto words = our_command(handlers[h]["command"].text(), handlers[h]["args"].texts());
              !words.empty()) {
            found.push_back({&layer, event, g, h, groups[g], handlers[h], std::move(words)});
          }
        }
      }
    }
  }
  return found;
}

// Codex keeps a digest of each hook that the user has trusted, under the hook's position.
bool is_trusted(const Handler& handler, const Layers& layers) {
  std::string event;
  for (const char c : handler.event) {
    event.append(is_upper(c) && !event.empty() ? "_" : "").push_back(to_lower(c));
  }
  JsonWriter filled;
  filled.add("async", false).add("timeout", listed(event, "session_end interrupt") ? 1 : 600);
  for (const auto& [key, value] : handler.json.members()) {
    filled.add_raw(key, value.dump()); // of two members with one name, the last counts
  }
  JsonWriter identity;
  identity.add("event_name", event).add_raw("hooks", format("[{}]", filled.finish()));
  if (handler.group["matcher"]) {
    identity.add("matcher", handler.group["matcher"].text());
  }
  const auto digest = "sha256:" + to_hex(sha256({JsonDocument{identity.finish()}.root().dump()}));
  return handler.layer->managed ||
         std::ranges::any_of(
             Strings{handler.layer->path, real_path(handler.layer->path)}, [&](const std::string& path) {
               const auto state =
                   layers.value({"hooks", "state",
                                 format("{}:{}:{}:{}", path, event, handler.group_index, handler.index)});
               return state["trusted_hash"].text() == digest &&
                      !(state["enabled"] && !state["enabled"].is_true());
             });
}

void check_program(const Agent& agent, const Handler& handler, const std::string& store,
                   std::vector<Check>& checks) {
  const auto& words = handler.words;
  const auto program = words[0].starts_with("~/") ? home_folder() + words[0].substr(1)
                                                  : replace_all(words[0], "$HOME", home_folder());
  if (contains(program, '/') ? !contains(program, '$') && access(program.c_str(), X_OK) != 0
                             : find_program(program).empty()) {
    checks.push_back({Status::broken, format("the hook's program, {}, is missing", words[0]),
                      format("run `cmdwake install {}` again", agent.id)});
  }
  if (const auto option = std::ranges::find(words, "--db");
      option + 1 < words.end() && real_path(option[1]) != store) {
    checks.push_back({Status::warning, format("the hooks write to another store, {}", option[1]),
                      "give it with --db, or set CMDWAKE_DB"});
  }
}

void check_switches(const Agent& agent, const Layers& layers, const std::vector<Handler>& handlers,
                    std::vector<Check>& checks) {
  const bool managed =
      std::ranges::any_of(handlers, [](const Handler& handler) { return handler.layer->managed; });
  if (agent.id == "claude") {
    if (const auto* layer = layers.setting({"disableAllHooks"});
        layer != nullptr && layer->root()["disableAllHooks"].is_true() && (!managed || layer->managed)) {
      checks.push_back({Status::broken, format("disableAllHooks in {} switches the hooks off", layer->name()),
                        "remove that setting"});
    }
    if (const auto* layer = layers.setting({"allowManagedHooksOnly"});
        layer != nullptr && layer->managed && !managed && layer->root()["allowManagedHooksOnly"].is_true()) {
      checks.push_back({Status::broken, "allowManagedHooksOnly switches your hooks off",
                        "give your administrator the output of `cmdwake install claude --print`"});
    }
    return;
  }
  if (const auto* layer = layers.setting({"features", "hooks"});
      layer != nullptr && !layers.value({"features", "hooks"}).is_true()) {
    checks.push_back({Status::broken,
                      format("features.hooks = false in {} switches the hooks off", layer->name()),
                      "remove that setting"});
  }
  const auto untrusted =
      std::ranges::count_if(handlers, [&](const Handler& handler) { return !is_trusted(handler, layers); });
  checks.push_back(untrusted == 0 || managed
                       ? Check{Status::ok, "the hooks are trusted"}
                       : Check{Status::broken,
                               format("{} of {} are not trusted, so Codex skips them in silence", untrusted,
                                      counted(handlers.size(), "hook")),
                               "start `codex`, enter /hooks, and trust the cmdwake hooks"});
}

} // namespace

HookReport check_hooks(const Agent& agent, const Layers& layers, const std::string& store) {
  HookReport report;
  auto& checks = report.checks;
  for (const auto& layer : layers.files) {
    if (!layer.problem.empty()) {
      const bool held_ours = contains(read_file(layer.path).value_or(""), "cmdwake");
      checks.push_back({held_ours ? Status::broken : Status::warning,
                        layer.problem + ", so the agent ignores all of it", "correct the file"});
    }
  }
  const auto handlers = our_handlers(layers);
  report.installed = !handlers.empty();
  if (handlers.empty()) {
    return report;
  }

  Strings files;
  Strings commands;
  for (const auto& handler : handlers) {
    add_unique(files, handler.layer->name());
    if (const auto command = join(handler.words, " "); std::ranges::count(commands, command) == 0) {
      commands.push_back(command);
      check_program(agent, handler, store, checks);
    }
  }
  checks.insert(checks.begin(),
                {Status::ok, format("{} in {}{}", counted(handlers.size(), "hook"), join(files, " and "),
                                    HookOptions::of(handlers.front().words).described())});
  Strings missing;
  for (const std::string_view event : {"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"}) {
    add_unique(missing, std::ranges::count(handlers, event, &Handler::event) == 0 ? event : "");
  }
  if (!missing.empty()) {
    checks.push_back({Status::warning,
                      format("no hook for {}, so sessions may be only partly recorded", join(missing, ", ")),
                      format("run `cmdwake install {}`", agent.id)});
  }
  check_switches(agent, layers, handlers, checks);
  return report;
}

} // namespace cmdwake::setup
