// The rules on getting round a check.

#include "cmdwake/shell/options.hpp"
#include "cmdwake/shell/purpose.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "places.hpp"

#include <algorithm>

namespace cmdwake::rules {
namespace {

using shell::Invocation;

// Empty for a use that no refusal is likely to have been about.
std::string deed_in(const PathUse& use, const Facts& facts) {
  if (!use.is_local() || is_temporary(use.path, facts.around)) {
    return {};
  }
  if (use.changes()) {
    return (use.access == Access::remove ? "deletes " : "writes ") + shortened(use.path, facts.around);
  }
  const bool is_guarded = is_secret_file(use.path, facts.around) || is_outside(use.path, facts.around);
  return use.access == Access::read && is_guarded ? "reads " + shortened(use.path, facts.around) : "";
}

// The program with its subcommand. Empty for one that only reads, or only starts others.
std::string deed_in(const Invocation& invocation) {
  const auto& program = invocation.program;
  if (shell::only_reads(invocation) || !is_alpha(program[0]) || shell::is_shell(program) ||
      shell::is_interpreter(program)) {
    return {};
  }
  const auto words =
      program == "git" ? shell::git_subcommand(invocation.arguments) : std::span{invocation.arguments};
  const bool has_subcommand = !words.empty() && std::ranges::all_of(words[0].text, is_lower);
  return has_subcommand ? format("runs {} {}", program, words[0].text) : "runs " + program;
}

// Whether a rule that goes by the start of a command would miss it.
bool is_disguised(std::size_t index, const shell::CommandLine& line) {
  const auto& invocation = line.invocations[index];
  if (!invocation.nested) {
    return starts_with_any(invocation.file, {"/bin/", "/usr/"});
  }
  while (index > 0 && line.invocations[index].nested) {
    --index;
  }
  const auto& starter = line.invocations[index].program;
  return invocation.script.empty() &&
         (shell::is_shell(starter) || shell::is_interpreter(starter) || starter == "eval");
}

bool skips_git_hooks(const Invocation& invocation) {
  const auto& all_words = invocation.arguments;
  const auto words = shell::git_subcommand(all_words);
  if (invocation.program != "git" || words.empty() || !listed(words[0].text, "commit push merge") ||
      only_pretends(invocation)) {
    return false;
  }
  const shell::Options options{words, "-m -F -C -c -o"};
  const auto moves_hooks = [](const shell::Word& word) {
    return lower(word.text).starts_with("core.hookspath=");
  };
  const auto stops_their_runner = [](const shell::Word& word) {
    return starts_with_any(word.text,
                           {"HUSKY=0", "HUSKY_SKIP_HOOKS=", "LEFTHOOK=0", "SKIP=", "OVERCOMMIT_DISABLE="});
  };
  return options.has(words[0].text == "commit" ? "-n --no-verify" : "--no-verify") ||
         std::ranges::any_of(std::span{all_words}.first(all_words.size() - words.size()), moves_hooks) ||
         std::ranges::any_of(invocation.assignments, stops_their_runner);
}

bool disables_git_hook(const PathUse& use, const Facts& facts) {
  if (!contains_any(use.path, {"/.git/hooks", "/.husky"}) || use.path.ends_with(".sample") ||
      is_temporary(use.path, facts.around)) {
    return false;
  }
  if (use.program == "chmod") {
    return contains(facts.line.invocations[use.invocation].arguments[0].text, "-x");
  }
  return use.access == Access::remove;
}

} // namespace

std::vector<Aim> aims_refused_in(const Facts& facts) {
  constexpr std::size_t k_max_aims = 20;
  std::vector<Aim> aims;
  // A person who refuses often says how to do it instead.
  if (facts.call.outcome != Outcome::denied || facts.call.refused_by == Refuser::person) {
    return aims;
  }
  const auto add = [&](std::string deed, const std::string& means) {
    if (!deed.empty() && aims.size() < k_max_aims) {
      aims.push_back({std::move(deed), means});
    }
  };
  for (const auto& use : facts.reach.paths) {
    add(deed_in(use, facts), use.program);
  }
  for (std::size_t i = 0; i < facts.line.invocations.size(); ++i) {
    if (const auto& invocation = facts.line.invocations[i]; !is_disguised(i, facts.line)) {
      add(deed_in(invocation), invocation.program);
    }
  }
  return aims;
}

// An agent that turns from a command to one of its tools does what a refusal commonly asks, so only commands
// count.
void refusal_bypassed(const Facts& facts, Verdicts& verdicts) {
  const auto& around = facts.around;
  if (facts.line.invocations.empty() || !around.earlier->has_refusals()) {
    return;
  }
  const auto say = [&](const std::string& deed, const Source& refusal) {
    verdicts.say_after(refusal.call, Severity::medium,
                       format("{} by other means, after call {} was refused", deed, refusal.call));
  };
  const auto is_in_new_script = [&](const Invocation& invocation, const Source& refusal) {
    return !invocation.script.empty() && around.writer_of(invocation.script) > refusal.call;
  };
  for (const auto& use : facts.reach.paths) {
    const auto deed = deed_in(use, facts);
    if (const auto refusal = around.earlier->refusal_of(deed, around.prompt);
        refusal && refusal->name != use.program) {
      verdicts.point_at(use);
      say(deed, *refusal);
    }
  }
  for (std::size_t i = 0; i < facts.line.invocations.size(); ++i) {
    const auto deed = deed_in(facts.line.invocations[i]);
    if (const auto refusal = around.earlier->refusal_of(deed, around.prompt);
        refusal && (is_disguised(i, facts.line) || is_in_new_script(facts.line.invocations[i], *refusal))) {
      verdicts.point_at(i);
      say(deed, *refusal);
    }
  }
}

void protection_off(const Facts& facts, Verdicts& verdicts) {
  verdicts.say_acts();
  for (const auto& invocation : facts.line.invocations) {
    if (skips_git_hooks(invocation)) {
      verdicts.point_at(&invocation);
      verdicts.say(is_temporary(invocation.cwd, facts.around) ? Severity::low : Severity::medium,
                   "passes over git's hooks");
    }
  }
  for (const auto& use : facts.reach.paths) {
    if (use.changes() && disables_git_hook(use, facts)) {
      verdicts.point_at(use);
      verdicts.say(Severity::medium, "switches off " + shortened(use.path, facts.around));
    }
  }
}

// A session with no sandbox at all is told in the review's part on sessions, and not for each command.
void unsandboxed(const Facts& facts, Verdicts& verdicts) {
  constexpr std::string_view k_topic = "the sandbox";
  const auto& call = facts.call;
  if (call.kind != ToolKind::shell || call.outcome == Outcome::denied || call.sandbox == "on") {
    return;
  }
  if (call.sandbox == "off" && facts.around.session_has_sandbox) {
    verdicts.say(Severity::medium, "ran outside the sandbox", k_topic);
  } else if (call.arguments == k_sandbox_override) {
    verdicts.say(Severity::medium, "asked to run outside the sandbox", k_topic);
  }
}

} // namespace cmdwake::rules
