#include "patches.hpp"

#include "cmdwake/shell/invocation.hpp"
#include "cmdwake/util/path.hpp"
#include "writings.hpp"

#include <algorithm>

namespace cmdwake::agents {
namespace {

std::string header_lines_of(std::string_view patch) {
  std::string headers;
  for (const auto line : split(patch, '\n')) {
    if (line.starts_with("*** ")) {
      headers.append(line).append("\n");
    }
  }
  return headers;
}

} // namespace

// Sources disagree on order and on whether a move has one path or two. In this order the first is the same.
void set_patch_targets(Event& event, Strings paths, const Strings& destinations) {
  std::ranges::sort(paths, {}, [](const std::string& path) {
    return std::pair{base_name(path), std::string_view{path}};
  });
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  append(paths, destinations);
  event.tool = "apply_patch";
  event.tool_kind = ToolKind::write;
  event.targets = std::move(paths);
}

void describe_patch(Event& event, std::string_view patch) {
  Strings paths;
  Strings destinations;
  for (const auto line : split(patch, '\n')) {
    if (starts_with_any(line, {"*** Add File: ", "*** Update File: ", "*** Delete File: "})) {
      paths.emplace_back(trim(after(line, ": ")));
    } else if (line.starts_with("*** Move to: ")) {
      destinations.emplace_back(trim(after(line, ": ")));
    }
  }
  set_patch_targets(event, std::move(paths), destinations);
  add_writings_of_patch(event, patch);
}

std::string without_patch_bodies(std::string_view command) {
  std::string kept;
  std::size_t done = 0;
  const auto reduce = [&](const shell::Word& patch) {
    if (!patch.literal || patch.begin < done || !trim(patch.text).starts_with("*** Begin Patch")) {
      return;
    }
    kept += command.substr(done, patch.begin - done);
    done = patch.end;
    const auto headers = header_lines_of(patch.text);
    const bool was_quoted = contains("'\"$", command[patch.begin]);
    kept += was_quoted ? shell::quote(headers) : headers;
  };
  for (const auto& invocation : shell::invocations_of(command).invocations) {
    if (listed(invocation.program, "apply_patch applypatch") && !invocation.nested) {
      std::ranges::for_each(invocation.arguments, reduce);
      std::ranges::for_each(invocation.redirects, reduce, &shell::Redirect::target);
    }
  }
  return kept.append(command.substr(done));
}

} // namespace cmdwake::agents
