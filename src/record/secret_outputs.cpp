#include "cmdwake/record/secret_outputs.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/rules/assess.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::record {
namespace {

using Extent = PrintedSecret::Extent;

PrintedSecret secret_printed_by(const Event& event, const std::string& command) {
  const Call call{.agent = event.agent,
                  .tool = event.tool,
                  .kind = ToolKind::shell,
                  .command = command,
                  .cwd = event.cwd};
  return rules::secret_printed_by(
      call,
      {.home = home_folder(), .agent_paths = &agents::paths(), .powershell = agents::runs_powershell(call)});
}

} // namespace

PrintedSecret SecretOutputs::expected_in(const Event& event) {
  if (!event.is_about_a_call() || event.copied) {
    return {};
  }
  if (!event.command.empty()) {
    m_by_call.erase(event.call);
    if (auto printed = secret_printed_by(event, event.command); printed.extent != Extent::none) {
      m_by_call.emplace(event.call, std::move(printed));
    }
  } else if (event.kind == EventKind::call_started) { // another call has the same id
    m_by_call.erase(event.call);
  } else if (event.kind == EventKind::call_input &&
             secret_printed_by(event, event.text).extent != Extent::none) {
    m_by_call.emplace(event.call, PrintedSecret{.extent = Extent::among_other_output});
  }

  const auto found = m_by_call.find(event.call);
  if (found == m_by_call.end() || event.outcome == Outcome::denied) {
    return {};
  }
  // What a failed command prints is most likely the reason.
  return event.outcome == Outcome::failed ? PrintedSecret{.extent = Extent::among_other_output}
                                          : found->second;
}

} // namespace cmdwake::record
