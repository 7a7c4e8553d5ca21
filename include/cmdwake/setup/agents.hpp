#pragma once

#include "cmdwake/util/json.hpp"
#include "cmdwake/util/text.hpp"

#include <compare>
#include <span>

namespace cmdwake::setup {

struct Version {
  std::int64_t major_part = 0;
  std::int64_t minor_part = 0;
  std::int64_t patch = 0;

  auto operator<=>(const Version&) const = default;
};

// Where an agent keeps its hooks.
struct Agent {
  std::string_view id; // also its program's name
  std::string_view title;
  std::string (*folder)();
  std::string_view project_folder;
  std::string_view file;
  std::string_view managed_file;
  std::string_view log_folder;

  std::string user_file() const { return folder().append("/").append(file); }
  std::string project_file(std::string_view project) const;
};

std::span<const Agent> agents();

struct HookEvent {
  std::string_view name;
  int timeout; // in seconds
};

// The events to subscribe to. Claude Code before 2.1.101 drops a whole settings file, deny rules and all,
// over an event that it does not know, so newer ones are given only to a client known to be newer.
std::vector<HookEvent> events_for(const Agent& agent, const std::optional<Version>& client);

// Asks the agent's program on PATH, if there is one.
std::optional<Version> client_version(const Agent& agent);

// The folder whose project settings apply here: the work tree's root, or else this folder.
std::string project_here();

// The options of our command that protect the user, and so outlast another `install`.
struct HookOptions {
  bool guard = false;
  std::string mirror;

  static HookOptions of(const Strings& words);
  // ", with the guard" and the like; empty if there are none.
  std::string described() const;
};

// The words of a handler's command if it is `cmdwake hook` and nothing else, even under another name.
Strings our_command(std::string_view command, const Strings& args = {});

} // namespace cmdwake::setup
