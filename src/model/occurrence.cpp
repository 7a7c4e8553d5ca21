#include "cmdwake/model/occurrence.hpp"

#include "cmdwake/util/path.hpp"

namespace cmdwake {
namespace {

std::string short_path(const std::string& path, std::string_view root) {
  if (is_within(path, root) && path.size() > root.size() + 1) {
    return path.substr(root.size() + (root.ends_with('/') ? 0 : 1));
  }
  return path == root ? "." : abbreviate_home(path);
}

} // namespace

std::string action_of(const Call& call, std::string_view root) {
  if (call.kind == ToolKind::shell) {
    return call.command;
  }
  Strings words{call.tool};
  for (const auto& target : call.targets) {
    words.push_back(short_path(target, root));
  }
  add_unique(words, call.arguments.empty() ? call.description : call.arguments);
  return join(words, " ");
}

} // namespace cmdwake
