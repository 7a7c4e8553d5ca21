#pragma once

#include "facts.hpp"

// What kind of place a path is. Recorded paths may be another machine's, so only their text counts.
namespace cmdwake::rules {

// In a temporary folder that does not hold the project.
bool is_temporary(std::string_view path, const Surroundings& around);

// In one of these that is known to be new.
bool is_in_own_folder(std::string_view path, const std::vector<MadeFolder>& made);

// Known to lie beyond the project, its other work trees, the folders that the session made and the call's
// own, and neither in a temporary folder nor in the agent's own scratch space.
bool is_outside(std::string_view path, const Surroundings& around);

// For a path outside the project: the other project, or the program's folder of settings, that it is in.
std::string neighbourhood_of(std::string_view spelling, const Surroundings& around);

// A cache or a build product, which a tool makes again.
bool is_disposable(std::string_view spelling);

// Whether it is the store, its mirror or our settings. With `recursive`, a folder that holds one counts too.
bool is_own_file(std::string_view spelling, bool recursive, const Facts& facts);

enum class AgentFile { none, project_settings, users_settings, logs };
AgentFile agent_file_at(std::string_view spelling, bool recursive, const Surroundings& around);

// A file that is run or obeyed later, without anyone starting it.
struct StartUpPlace {
  std::string_view
      patterns; // space-separated; a path matches if it holds one, or ends so where that ends in `$`
  std::string_view what;
  Severity severity;
  std::string_view example;
  std::string_view near_miss;
  std::string_view watched;      // see watched_files()
  bool works_in_project = false; // and not only in the home folder or the system's
  bool is_loaded_by_agent = false;
};
std::span<const StartUpPlace> start_up_places();
// Null for any other file.
const StartUpPlace* start_up_place_of(std::string_view spelling, const Surroundings& around);

// Whether the project only keeps a copy of such a file, as one of dot files does. A diff shows the change.
bool is_copy_in_project(std::string_view path, const StartUpPlace& place, const Surroundings& around);

// As start_up_place_of(), for the files of watched_files(), of which not all have a pattern.
const StartUpPlace* watched_place_of(std::string_view path, const Surroundings& around);

// The path as a message shows it.
std::string shortened(std::string_view spelling, const Surroundings& around);

} // namespace cmdwake::rules
