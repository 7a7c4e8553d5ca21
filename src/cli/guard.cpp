#include "cmdwake/cli/guard.hpp"

#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/record/effects.hpp"
#include "cmdwake/redact/redactor.hpp"
#include "cmdwake/rules/assess.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <unistd.h>

namespace cmdwake::cli {
namespace {

// The agent logs the reply and shows it to its model, so a secret that a finding quotes is masked.
std::string doubt_for(const std::vector<rules::Finding>& findings, const Config& config) {
  constexpr std::size_t k_max_shown = 5;
  Strings sentences;
  bool has_lookalike = false;
  for (const auto& finding : std::span{findings}.first(std::min(findings.size(), k_max_shown))) {
    const auto& message = finding.message;
    if (finding.rule->id == "lookalike-package" && contains(message, " looks like ")) {
      const auto original = before(after(message, " looks like "), ",");
      const auto place = after(message, format(" looks like {}", original));
      sentences.push_back(
          format(R"(the package name "{}" looks like "{}"{})", before(message, " "), original, place));
      has_lookalike = true;
    } else {
      sentences.push_back(format("{} ({})", message, finding.rule->id));
    }
  }
  auto doubt = format("cmdwake: {}.", join(sentences, ", and "));
  if (has_lookalike) {
    doubt += format(" If the name is right, the user can add it to trusted_packages in {}.",
                    abbreviate_home(config_path()));
  }
  return redact::Redactor{config, {}}.mask(doubt, redact::Syntax::text);
}

} // namespace

void Guard::feed(std::string_view bytes) noexcept {
  try {
    m_reader.feed(bytes);
    for (auto& event : m_reader.take_events()) {
      if (!m_gave_verdict && traits_of(event.route).from_hook && event.kind == EventKind::call_started) {
        judge(std::move(event));
      }
    }
  } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
  }
}

void Guard::judge(Event event) {
  const auto* agent = agents::find(event.agent);
  if (agent == nullptr) {
    return;
  }
  const auto tree = git::WorkTree::find(event.cwd);
  event.repo = tree ? tree->root() : "";
  event.happening = true;
  record::Effects{m_store, m_config}.add_files_used(event);
  Call call{.agent = event.agent,
            .tool = event.tool,
            .kind = event.tool_kind,
            .command = event.command,
            .targets = event.targets,
            .arguments = event.arguments,
            .cwd = event.cwd};
  rules::Surroundings around{.home = home_folder(),
                             .project = event.cwd,
                             .folder = event.cwd,
                             .powershell = agents::runs_powershell(call),
                             .scripts = shell::source_of_kept(event.scripts),
                             .lookalikes = event.lookalikes};
  const bool has_default_rules = m_config.guard_rules == Config{}.guard_rules;
  if (!has_default_rules) { // the default needs none of this
    around.agent_paths = &agents::paths();
    if (tree && tree->root() != around.home) {
      around.project = tree->root();
      call.branch = tree->head().branch;
    }
  }
  rules::Assessor assessor{m_config, m_store};
  const auto findings = assessor.doubts_about(call, around);
  if (findings.empty()) {
    return;
  }
  if (const auto reply = agent->guard_reply(event, doubt_for(findings, m_config))) {
    m_gave_verdict = write_all(STDOUT_FILENO, *reply + "\n");
  }
}

} // namespace cmdwake::cli
