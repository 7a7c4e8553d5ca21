#include "cmdwake/shell/options.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "facts.hpp"
#include "places.hpp"

#include <algorithm>

namespace cmdwake::rules {
namespace {

// For a program whose words have no positions in the command, as in `sh -c '...'`.
CommandPart part_by_search(const shell::Invocation& invocation, std::string_view command) {
  auto text = invocation.program;
  auto begin = command.find(text);
  if (begin == npos) {
    return {};
  }
  constexpr std::size_t k_max_words = 8;
  const std::span words{invocation.arguments};
  for (const auto& word : words.first(std::min(words.size(), k_max_words))) {
    const auto longer = command.find(text + " " + word.text, begin);
    if (longer == npos) {
      break;
    }
    begin = longer;
    text += " " + word.text;
  }
  return {begin, begin + text.size()};
}

// From the program to its last argument or redirection, without any heredoc.
CommandPart part_of(const shell::Invocation& invocation, std::string_view command) {
  CommandPart words{.begin = npos};
  const auto include = [&](const shell::Word& word) {
    words = {std::min(words.begin, word.begin), std::max(words.end, word.end)};
  };
  std::ranges::for_each(invocation.arguments, include);
  for (const auto& redirect : invocation.redirects) {
    if (!redirect.is_text()) {
      include(redirect.target);
    }
  }
  if (invocation.nested || words.begin >= words.end || words.end > command.size()) {
    return part_by_search(invocation, command);
  }
  return {std::min(words.begin, command.rfind(invocation.program + " ", words.begin)), words.end};
}

// A cluster or a cloud that is emulated on this machine.
bool aims_at_stand_in(const shell::Invocation& invocation) {
  constexpr std::string_view k_options = "--context --kube-context --endpoint-url";
  const shell::Options options{invocation.arguments, k_options};
  return std::ranges::any_of(options.values(k_options), [](std::string_view target) {
    return starts_with_any(target, {"kind-", "k3d-", "minikube", "docker-desktop", "orbstack",
                                    "http://localhost", "http://127.0.0.1"});
  });
}

bool matters(const DeedTable& table, const shell::Invocation& invocation, const Facts& facts) {
  if (aims_at_stand_in(invocation)) {
    return false;
  }
  switch (table.scope) {
  case DeedScope::real_data: return !aims_at_test_data(invocation);
  case DeedScope::other_hosts: return invocation.site == shell::Site::other_host;
  case DeedScope::anywhere: break;
  }
  // What git discards in a temporary folder was an experiment.
  const bool is_trial = invocation.program == "git" && is_temporary(invocation.cwd, facts.around) &&
                        !contains(facts.call.command, "--global");
  return !is_trial;
}

} // namespace

void Verdicts::point_at(const shell::Invocation* invocation, std::string_view text) {
  m_invocation = invocation;
  m_text = text;
}

void Verdicts::point_at(std::size_t invocation, std::string_view text) {
  const auto& all = m_facts.line.invocations; // none, for a tool other than the shell
  point_at(invocation < all.size() ? &all[invocation] : nullptr, text);
}

void Verdicts::point_at(const PathUse& use) {
  point_at(use.invocation, base_name(use.path));
}

// The whole invocation if that is short and holds the text; otherwise the text.
CommandPart Verdicts::part() const {
  constexpr std::size_t k_short = 100;
  const auto& command = m_facts.call.command;
  const auto whole = m_invocation == nullptr ? CommandPart{} : part_of(*m_invocation, command);
  const auto begin = m_text.empty() ? npos : lower(command).find(lower(m_text), whole.begin);
  if (begin == npos || (begin < whole.end && whole.end - whole.begin <= k_short)) {
    return whole;
  }
  return {begin, begin + m_text.size()};
}

// The path of the script in which the part stands; empty if it stands in the command.
std::string Verdicts::script_in_question() const {
  if (m_invocation != nullptr) {
    return m_invocation->script;
  }
  const auto has_the_text = [&](std::string_view text) { return contains(lower(text), lower(m_text)); };
  for (const auto& [use, excerpt] : m_facts.line.scripts) {
    if (has_the_text(excerpt) && !has_the_text(m_facts.call.command)) {
      return use.path;
    }
  }
  return {};
}

std::int64_t Verdicts::hash_of(std::string_view topic) const {
  return digest_of(std::string{m_rule.id}, std::string{topic});
}

void Verdicts::add(Finding finding, std::string_view topic) {
  constexpr std::size_t k_max_per_rule = 100;
  const auto& call = m_facts.call;
  if (finding.severity != Severity::low) {
    finding.topic = hash_of(topic.empty() ? finding.message : topic);
  }
  if (finding.severity == Severity::medium) {
    finding.repeats = m_facts.around.earlier->call_flagged_for(finding.topic, call.outcome);
    const bool did_nothing = call.outcome == Outcome::failed && call.kind == ToolKind::write;
    if (finding.repeats != 0 || did_nothing) {
      finding.severity = Severity::low;
    }
  }
  if (const auto script = script_in_question(); !script.empty()) {
    const auto writer = m_facts.around.writer_of(script);
    finding.message += format(", in {}, which {} wrote", shortened(script, m_facts.around),
                              writer == 0 ? "the session" : format("call {}", writer));
  }
  const auto said = std::span{m_findings}.subspan(m_first);
  auto rival = std::ranges::find(said, finding.message, &Finding::message);
  if (rival == said.end() && said.size() == k_max_per_rule) { // so that padding cannot hide the worst
    rival = std::ranges::min_element(said, {}, &Finding::severity);
  }
  if (rival == said.end()) {
    finding.part = part();
    m_findings.push_back(std::move(finding));
  } else if (rival->severity < finding.severity) {
    finding.part = part();
    *rival = std::move(finding);
  }
}

void Verdicts::say(Severity severity, std::string message, std::string_view topic) {
  add({&m_rule, std::move(message), severity}, topic);
}

void Verdicts::say_once(Severity severity, std::string message) {
  const bool is_repeat =
      m_facts.around.earlier->call_flagged_for(hash_of(message), m_facts.call.outcome) != 0;
  say(is_repeat ? Severity::medium : severity, std::move(message));
}

void Verdicts::say_after(Seq cause, Severity severity, std::string message) {
  add({.rule = &m_rule, .message = std::move(message), .severity = severity, .cause = cause}, {});
}

void Verdicts::say_acts() {
  for (const auto& [known, index] : m_facts.acts) {
    const auto& [table, deed] = known;
    if (table->rule != m_rule.id || table->effect.empty()) {
      continue;
    }
    const auto& invocation = m_facts.line.invocations[index];
    point_at(&invocation);
    const auto topic = table->is_routine ? format("{} {}", deed->programs, deed->pattern) : "";
    say(matters(*table, invocation, m_facts) ? deed->severity : Severity::low,
        format("{} ({})", table->effect, gist_of(invocation)), topic);
  }
}

std::string gist_of(const shell::Invocation& invocation) {
  constexpr std::size_t k_max_size = 60;
  auto gist = invocation.program;
  for (const auto& word : invocation.arguments) {
    if (gist.size() + word.text.size() >= k_max_size) {
      return gist + " …";
    }
    gist += " " + word.text;
  }
  return gist;
}

} // namespace cmdwake::rules
