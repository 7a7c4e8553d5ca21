#include "cmdwake/render/coverage.hpp"

#include "cmdwake/render/phrases.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::render {

std::string coverage_of(const report::Summary& summary, std::string_view scope) {
  if (summary.calls == 0) {
    return format("Review of {}: no calls, so nothing was checked.", one_line(scope));
  }
  std::string where;
  if (summary.repos.size() == 1) {
    where = ", in " + place_text(*summary.repos.begin());
  } else if (summary.repos.size() > 1) {
    where = format(", in {} repositories", summary.repos.size());
  }
  const auto first = date_and_time(summary.first);
  const auto last = date_and_time(summary.last);
  const auto when = first == last ? "at " + last : format("from {} to {}", first, last);
  return format("Review of {}: {} ({}) in {}{}, {} {}.", one_line(scope), counted(summary.calls, "call"),
                counted(summary.commands, "command"), counted(summary.sessions.size(), "session"), where,
                when, format_local(summary.last, "%Z"));
}

Strings doubts_about(const report::Summary& summary) {
  Strings doubts;
  for (const auto& [reason, labels] : report::partial_sessions(summary.sessions)) {
    doubts.push_back(partial_warning(reason, labels));
  }
  if (!summary.gaps.empty()) {
    doubts.push_back(format("The record has {}.", counted(summary.gaps.size(), "gap")));
  }
  if (const auto unknown = summary.outcomes.find(Outcome::unknown); unknown != summary.outcomes.end()) {
    doubts.push_back(format("The outcome of {} is unknown.", counted(unknown->second, "command")));
  }
  if (summary.not_understood > 0) {
    doubts.push_back(format("{} could not be fully understood.", counted(summary.not_understood, "command")));
  }
  if (summary.estimated > 0) {
    doubts.push_back(format("The time of {} is estimated.", counted(summary.estimated, "call")));
  }
  if (!summary.erasures.empty()) {
    doubts.push_back(erasure_warning(summary.erasures));
  }
  if (summary.pruned_before > summary.first) {
    doubts.push_back(format("Output from before {} was pruned, and with it what installers reported.",
                            date_and_time(*summary.pruned_before)));
  }
  if (!summary.muted_rules.empty()) {
    doubts.push_back(format("The settings mute {}.", one_line(join(summary.muted_rules, ", "))));
  }
  return doubts;
}

Strings limits_of(const report::Summary& summary) {
  return {
      format("Checked: {} against {}, for destroyed files, data and infrastructure; secrets read or sent; "
             "downloads that ran; look-alike packages; lasting changes; and tampering with this record.",
             counted(summary.calls, "call"), counted(summary.rules_checked, "rule")),
      "Not seen: what scripts, builds and installed packages did once started, apart from the files that "
      "hooks watch; the text that was written to files, unless it ran as a script; programs that the rules "
      "do not know; and sessions that were not recorded."};
}

std::string partial_warning(std::string_view reason, const Strings& labels) {
  const auto subject =
      labels.size() == 1 ? "Session " + one_line(labels[0]) : counted(labels.size(), "session");
  return partly_recorded(subject, reason);
}

std::string erasure_warning(std::span<const store::ErasureNote> erasures) {
  if (erasures.empty()) {
    return {};
  }
  const auto& last = erasures.back();
  auto text = format("The record was changed after the fact on {} ({})", date_and_time(last.time),
                     one_line(last.reason));
  if (erasures.size() > 1) {
    text += format(", and {} before", counted(erasures.size() - 1, "time"));
  }
  return text + ". `cmdwake verify --against` a mirror checks that.";
}

} // namespace cmdwake::render
