#include "cmdwake/render/records.hpp"

namespace cmdwake::render {

Record record_of(const timeline::Entry& entry, const rules::Finding& finding) {
  const auto& call = entry.call;
  Strings read_before;
  for (const auto& read : entry.assessment.read_before) {
    read_before.push_back(read.name);
  }
  return {{"rule", finding.rule->id},
          {"severity", name_of(finding.severity)},
          {"message", finding.message},
          {"call", call.id},
          {"time", call.time},
          {"session", call.session},
          {"repo", call.repo},
          {"commit", entry.commit},
          {"host", call.host},
          {"agent", call.agent},
          {"command", action_of(call, call.cwd)},
          {"outcome", name_of(call.outcome)},
          {"task", entry.task},
          {"read_before", std::move(read_before)}};
}

} // namespace cmdwake::render
