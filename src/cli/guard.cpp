#include "cmdwake/cli/hook.hpp"
#include "cmdwake/review/assess.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"

#include <unistd.h>

namespace cmdwake::cli {

void Guard::feed(std::string_view bytes) noexcept {
  try {
    m_reader.feed(bytes);
    for (const auto& event : m_reader.take_events()) {
      // A skill's inline command comes by another event, which takes no verdict.
      if (!m_gave_verdict && event.route == Route::hook && event.kind == EventKind::call_started &&
          !contains(event.call, ":preamble")) {
        judge(event);
      }
    }
  } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
  }
}

void Guard::judge(const Event& event) {
  Strings doubts;
  const Call call{.agent = event.agent,
                  .tool = event.tool,
                  .kind = event.tool_kind,
                  .command = event.command,
                  .cwd = event.cwd};
  for (const auto& package : review::Assessor{m_config, {}}.packages_of(call)) {
    add_unique(doubts, package.looks_like.empty()
                           ? ""
                           : format("\"{}\" looks like \"{}\"", package.name, package.looks_like));
  }
  if (doubts.empty()) {
    return;
  }
  // Codex runs the command when told to ask, and when the reply has a key that it does not know.
  const bool asks = event.agent == "claude";
  const auto reason = format("cmdwake: the package name {}. {}", join(doubts, ", and "),
                             asks ? "Check the spelling before it is installed."
                                  : "The command was not run. Ask the user which package they want.");
  const auto verdict = JsonWriter{}
                           .add("hookEventName", "PreToolUse")
                           .add("permissionDecision", asks ? "ask" : "deny")
                           .add("permissionDecisionReason", reason)
                           .finish();
  m_gave_verdict =
      write_all(STDOUT_FILENO, JsonWriter{}.add_raw("hookSpecificOutput", verdict).finish() + "\n");
}

} // namespace cmdwake::cli
