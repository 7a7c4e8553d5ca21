#include "cmdwake/record/secret_outputs.hpp"

namespace cmdwake::record {

PrintedSecret SecretOutputs::expected_in(const Event& event, PrintedSecret printed) {
  using Extent = PrintedSecret::Extent;
  if (!event.is_about_a_call()) {
    return {};
  }
  if (!event.command.empty()) {
    m_by_call.erase(event.call);
    if (printed.extent != Extent::none) {
      m_by_call.emplace(event.call, std::move(printed));
    }
  } else if (event.kind == EventKind::call_started) { // another call has the same id
    m_by_call.erase(event.call);
  } else if (event.kind == EventKind::call_input && printed.extent != Extent::none) {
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
