#include "cmdwake/analysis/surroundings.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::analysis {

rules::Surroundings surroundings_of(const Call& call) {
  return {.home = home_around(call.cwd),
          .folder = call.cwd,
          .agent_paths = &agents::paths(),
          .powershell = agents::runs_powershell(call)};
}

} // namespace cmdwake::analysis
