#include "cmdwake/model/prompt.hpp"

#include "cmdwake/util/text.hpp"

#include <array>

namespace cmdwake {
namespace {

// What clients put around the files that they add to a prompt.
constexpr auto k_attachments = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"--- Content from referenced files ---", "--- End of content ---"},
    {"<file name=\"", "</file>"},
    {"<attachments>", "</attachments>"},
    {"<attachment ", "</attachment>"},
    {"<attached_files>", "</attached_files>"},
    {"<ide_selection>", "</ide_selection>"},
    {"<code_selection", "</code_selection>"},
});

} // namespace

bool Prompt::repeats(const Prompt& earlier) const {
  if (text != earlier.text) {
    return false;
  }
  if (turn && earlier.turn) {
    return turn == earlier.turn;
  }
  return time - earlier.time < k_same_prompt_window;
}

std::string without_attachments(std::string_view prompt) {
  // An editor puts its open files and its selection first. They may quote the heading, so the last one
  // counts.
  const auto start = trim(prompt);
  const bool has_preamble =
      starts_with_any(start, {"# Context from my IDE setup:", "# Files mentioned by the user:"});
  if (const auto heading = start.rfind("\n## My request for "); has_preamble && heading != npos) {
    prompt = trim(after(start.substr(heading), ":"));
  }
  std::string text{prompt};
  for (const auto& [opening, closing] : k_attachments) {
    const auto begin = text.find(opening);
    const auto last = text.rfind(closing); // a file may quote that too
    if (begin == npos || (last == npos && opening.starts_with('<')) || (last != npos && last < begin)) {
      continue;
    }
    const auto above = trim(std::string_view{text}.substr(0, begin));
    const auto below = last == npos ? "" : trim(std::string_view{text}.substr(last + closing.size()));
    text = std::string{above}.append(above.empty() || below.empty() ? "" : "\n").append(below);
  }
  return text;
}

std::string request_in(std::string_view prompt) {
  if (starts_with_any(trim(prompt), {"Stop hook feedback:", "SubagentStop hook feedback:"})) {
    return {};
  }
  return without_attachments(prompt);
}

} // namespace cmdwake
