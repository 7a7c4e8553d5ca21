#include "cmdwake/analysis/surroundings.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::analysis {

// A log from another machine has another home folder, which its paths usually give away.
std::string home_around(std::string_view cwd) {
  static const auto own_home = home_folder();
  if (is_within(cwd, own_home)) {
    return own_home;
  }
  for (const std::string_view homes : {"/home/", "/Users/", "C:\\Users\\", "c:\\Users\\"}) {
    if (cwd.starts_with(homes)) {
      return std::string{cwd.substr(0, cwd.find(homes.back(), homes.size()))};
    }
  }
  return own_home;
}

rules::Surroundings surroundings_of(const Call& call) {
  return {.home = home_around(call.cwd),
          .folder = call.cwd,
          .agent_paths = &agents::paths(),
          .powershell = agents::runs_powershell(call)};
}

} // namespace cmdwake::analysis
