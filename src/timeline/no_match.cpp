#include "cmdwake/timeline/no_match.hpp"

#include "cmdwake/timeline/timeline.hpp"

namespace cmdwake::timeline {
namespace {

// The question's text, if it has only one.
std::optional<Pattern> only_text_of(const Question& question) {
  std::optional<Pattern> found;
  for (const auto* text : {&question.filter.pattern, &question.filter.output, &question.prompt}) {
    if (*text && found) {
      return std::nullopt;
    }
    if (*text) {
      found = *text;
    }
  }
  return found;
}

Question without_texts(Question question) {
  question.filter.pattern.reset();
  question.filter.output.reset();
  question.prompt.reset();
  question.limit.reset();
  question.context = 0;
  return question;
}

bool lacks(const Strings& names, const std::string& name) {
  return std::ranges::none_of(names, [&](const std::string& one) { return lower(one) == lower(name); });
}

} // namespace

NoMatch explain_no_match(const Question& question, store::Store& store) {
  using Cause = NoMatch::Cause;
  const auto& filter = question.filter;
  const auto newest = store.select({}, 1);
  if (newest.empty()) {
    if (const auto pruned = store.tables().pruned_before()) {
      return {Cause::all_pruned, *pruned};
    }
    return {Cause::nothing_recorded};
  }
  if (!filter.session.empty() && !store.tables().session(filter.session)) {
    return {Cause::unknown_session};
  }
  if (!filter.branch.empty()) {
    if (auto branches = store.branches(); std::ranges::count(branches, filter.branch) == 0) {
      return {.cause = Cause::unknown_branch, .names = std::move(branches)};
    }
  }
  if (!filter.host.empty()) {
    if (auto hosts = store.hosts(); lacks(hosts, filter.host)) {
      return {.cause = Cause::unknown_host, .names = std::move(hosts)};
    }
  }
  // A question about commits has a `since` that the person did not give.
  if (!question.commits && filter.since > newest[0].time) {
    return {Cause::since_too_late, newest[0].time};
  }
  return {Cause::other};
}

Elsewhere look_elsewhere(const Question& question, Timeline& timeline) {
  constexpr std::size_t k_newest_looked_at = 20000;
  Elsewhere found;
  if (question.filter.shell_only) {
    auto all_tools = question;
    all_tools.filter.shell_only = false;
    all_tools.limit.reset();
    found.other_tools = timeline.count(all_tools);
  }
  if (question.file) {
    auto any_file = question;
    any_file.file.reset();
    any_file.limit.reset();
    timeline.for_each_reading(any_file, timeline.select(any_file).moments,
                              [&](const analysis::Reading& reading) {
                                found.unwatched += reading.assessment.may_have_changed_more ? 1 : 0;
                              });
  }
  const bool has_text = question.filter.pattern || question.filter.output || question.prompt;
  if (!has_text) {
    return found;
  }
  auto others = without_texts(question);
  found.searched = timeline.count(others);
  const auto text = only_text_of(question);
  if (!text || found.searched == 0) {
    return found;
  }
  if (found.searched > k_newest_looked_at) {
    found.only_newest = true;
    others.filter.since = timeline.store().select(others.filter, k_newest_looked_at).front().time;
  }
  if (!question.filter.pattern) {
    auto in_commands = others;
    in_commands.filter.pattern = text;
    found.commands = timeline.count(in_commands);
  }
  if (!question.filter.output) {
    auto in_outputs = others;
    in_outputs.filter.output = text;
    found.outputs = timeline.count(in_outputs);
  }
  if (!question.prompt) {
    auto in_prompts = others;
    in_prompts.prompt = text;
    found.prompts = timeline.count(in_prompts);
  }
  return found;
}

bool was_recorded(const store::CallFilter& filter, store::Store& store) {
  const store::CallFilter any_call{.since = filter.since,
                                   .until = filter.until,
                                   .agent = filter.agent,
                                   .session = filter.session,
                                   .repo = filter.repo,
                                   .branch = filter.branch,
                                   .host = filter.host};
  if (!store.select(any_call, 1).empty()) {
    return true;
  }
  if (!filter.branch.empty() || !filter.host.empty()) { // a misspelt name must not pass for a quiet session
    return false;
  }
  return std::ranges::any_of(store.sessions(filter), [](const Session& session) {
    return session.last_turn_end && !session.has_gaps;
  });
}

} // namespace cmdwake::timeline
