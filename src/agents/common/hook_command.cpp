#include "hook_command.hpp"

#include "cmdwake/config/config.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"
#include "cmdwake/util/system_log.hpp"

#include <unistd.h>

namespace cmdwake::agents {
namespace {

struct HookCommand {
  Strings words;
  std::string_view agent;
  std::vector<SetVariable> variables;
};

const SetVariable* variable_named(std::string_view name, const HookCommand& command) {
  for (const auto& variable : command.variables) {
    if (variable.name == name && !variable.value.empty()) {
      return &variable;
    }
  }
  return nullptr;
}

std::string with_home_filled_in(const std::string& word) {
  return replace_all(expand_home(word), "$HOME", home_folder());
}

bool is_on_path(std::string_view program, std::string_view path) {
  return std::ranges::any_of(split(path, ':'), [&](std::string_view folder) {
    return access(format("{}/{}", folder, program).c_str(), X_OK) == 0;
  });
}

void check_program(const HookCommand& command, Checks& checks) {
  const auto program = with_home_filled_in(command.words[0]);
  if (contains(program, '$')) { // only the agent knows that variable
    return;
  }
  if (contains(program, '/')) {
    if (access(program.c_str(), X_OK) != 0) {
      checks.push_back({Check::Status::broken, format("the hook's program, {}, is missing", command.words[0]),
                        format("run `cmdwake install {}` again", command.agent)});
    }
  } else if (const auto* path = variable_named("PATH", command)) {
    if (!is_on_path(program, path->value)) {
      checks.push_back(
          {Check::Status::broken,
           format("the hook's program, {}, is not on the PATH that {} sets", program, path->layer->name()),
           "add its folder there"});
    }
  } else if (find_program(program).empty()) {
    checks.push_back({Check::Status::broken, format("the hook's program, {}, is missing from PATH", program),
                      format("put it there, or run `cmdwake install {}`, which names it by its full path",
                             command.agent)});
  }
}

// Where a hook writes, and the variable that sends it there, if one does.
struct Destination {
  std::string store;
  const SetVariable* set_by = nullptr;
};

Destination destination_of(const HookCommand& command) {
  const auto& words = command.words;
  if (const auto option = std::ranges::find(words, "--db"); words.end() - option > 1) {
    return {real_path(with_home_filled_in(option[1]))};
  }
  if (const auto* variable = variable_named("CMDWAKE_DB", command)) {
    return {real_path(variable->value), variable};
  }
  const auto* data = variable_named("XDG_DATA_HOME", command);
  if (data != nullptr && environment("CMDWAKE_DB").empty()) {
    return {real_path(data->value + "/cmdwake/audit.db"), data};
  }
  return {store_path({})};
}

void check_hook_command(const HookCommand& command, const std::string& store, Examination& found) {
  check_program(command, found.recording);
  if (is_unusable_mirror(HookOptions::of(command.words).mirror)) {
    found.recording.push_back({Check::Status::warning,
                               format("the mirror does not work: {}", k_no_system_log),
                               std::string{k_instead_of_system_log}});
  }

  const auto [destination, set_by] = destination_of(command);
  found.writes_elsewhere = destination != store;
  if (set_by != nullptr && set_by->layer->of_project && found.writes_elsewhere) {
    // The user did not choose this, and the agent may be able to write there.
    found.recording.push_back(
        {Check::Status::broken,
         format("env.{} in {} sends this project's events to another store, {}", set_by->name,
                set_by->layer->name(), abbreviate_home(destination)),
         format("remove that setting, or name your store in the hooks with `cmdwake install {} --db {}`",
                command.agent, abbreviate_home(store))});
  } else if (found.writes_elsewhere) {
    found.recording.push_back({Check::Status::warning,
                               "the hooks write to another store, " + abbreviate_home(destination),
                               "give it with --db, or set CMDWAKE_DB"});
  }
}

} // namespace

void check_hook_commands(const HookCommands& commands, const std::string& store, Examination& found) {
  Checks faults;
  bool one_works = false;
  found.writes_elsewhere = true;
  for (const auto& words : commands.lines) {
    Examination one;
    check_hook_command({words, commands.agent, commands.variables}, store, one);
    one_works |= !any_is_broken(one.recording);
    found.writes_elsewhere &= one.writes_elsewhere;
    for (auto& fault : one.recording) {
      if (std::ranges::count(faults, fault.text, &Check::text) == 0) {
        faults.push_back(std::move(fault));
      }
    }
  }
  if (one_works) {
    lower_to_warnings(faults);
  }
  append(found.recording, faults);
}

} // namespace cmdwake::agents
