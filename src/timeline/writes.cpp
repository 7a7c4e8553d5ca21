#include "cmdwake/timeline/writes.hpp"

#include "cmdwake/timeline/surroundings.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::timeline {

namespace {

// Spares the parsing of most commands.
bool may_write(std::string_view command) {
  for (auto rest = command; contains(rest, '>');) {
    rest = trim(after(rest, ">"));
    if (!starts_with_any(rest, {"&", "/dev/"})) {
      return true;
    }
  }
  return contains_any(command, {" -i", " -pi", "tee ", "cp ", "mv ", "rm ", "touch ", " -o "});
}

} // namespace

std::vector<review::PathUse> paths_used_by(const Call& call) {
  const auto around = surroundings_of(call);
  const auto line = review::command_line_of(call, around);
  auto paths =
      (line.invocations.empty() ? review::reach_of(call, around.home) : review::reach_of(line, around.home))
          .paths;
  std::erase_if(paths, [](const review::PathUse& use) { return !use.is_local(); });
  return paths;
}

std::vector<Write> writes_of(const Call& call) {
  std::vector<Write> writes;
  if (call.kind == ToolKind::shell && !may_write(call.command) && !may_write(call.input)) {
    return writes;
  }
  for (const auto& use : paths_used_by(call)) {
    if (use.changes()) {
      writes.push_back({call.id, call.time, call.session, replace_all(use.path, "\\", "/"),
                        replace_all(call.cwd, "\\", "/"), call.branch});
    }
  }
  return writes;
}

std::optional<std::string_view> work_tree_of(const Write& write, std::string_view file) {
  const std::string_view path = write.path;
  if (path == file) { // from a call whose folder is not known
    return "";
  }
  if (!path.ends_with(file) || path[path.size() - file.size() - 1] != '/') {
    return std::nullopt;
  }
  const auto root = path.substr(0, path.size() - file.size() - 1);
  // "README.md" ends many paths. A longer one is unlikely to match by chance, so it may lie in another tree.
  const bool is_own_tree = write.cwd.empty() || is_within(write.cwd, root);
  if (is_own_tree || (contains(file, '/') && !is_within(root, write.cwd))) {
    return root;
  }
  return std::nullopt;
}

const WriteLog::ByName& WriteLog::in(Hour hour) {
  constexpr std::size_t k_max_hours = 256; // more than the longest wait for a commit
  if (const auto found = m_hours.find(hour); found != m_hours.end()) {
    return found->second;
  }
  if (m_hours.size() >= k_max_hours) {
    const bool first_is_farthest = hour - m_hours.begin()->first > m_hours.rbegin()->first - hour;
    m_hours.erase(first_is_farthest ? m_hours.begin() : std::prev(m_hours.end()));
  }
  auto& by_name = m_hours[hour];
  for (const auto& call : m_tables.writing_calls(m_place, hour, hour + 1h - 1ms)) {
    for (auto& write : writes_of(call)) {
      std::string name{base_name(write.path)};
      by_name.emplace(std::move(name), std::move(write));
    }
  }
  return by_name;
}

std::vector<Write> WriteLog::to_file(std::string_view file, Time from, Time to) {
  std::vector<Write> writes;
  for (auto hour = std::chrono::floor<std::chrono::hours>(from); hour <= to; hour += 1h) {
    for (auto [entry, end] = in(hour).equal_range(base_name(file)); entry != end; ++entry) {
      const auto& write = entry->second;
      if (write.time >= from && write.time <= to && work_tree_of(write, file)) {
        writes.push_back(write);
      }
    }
  }
  return writes;
}

bool WriteLog::has_any(Time from, Time to) {
  for (auto hour = std::chrono::floor<std::chrono::hours>(to); hour + 1h > from; hour -= 1h) {
    if (!in(hour).empty()) {
      return true;
    }
  }
  return false;
}

} // namespace cmdwake::timeline
