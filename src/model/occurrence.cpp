#include "cmdwake/model/occurrence.hpp"

#include "cmdwake/util/path.hpp"

namespace cmdwake {

std::string action_of(const Call& call) {
  if (call.kind == ToolKind::shell) {
    return call.command;
  }
  Strings words{call.tool};
  for (const auto& target : call.targets) {
    const bool inside = is_within(target, call.cwd) && target.size() > call.cwd.size() + 1;
    words.push_back(inside ? target.substr(call.cwd.size() + 1) : abbreviate_home(target));
  }
  add_unique(words, call.arguments.empty() ? call.description : call.arguments);
  return join(words, " ");
}

} // namespace cmdwake
