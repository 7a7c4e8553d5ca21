#include "cmdwake/render/coverage.hpp"

#include "cmdwake/render/phrases.hpp"
#include "cmdwake/util/format.hpp"

#include <algorithm>

namespace cmdwake::render {

std::string coverage_of(const report::Summary& summary, std::string_view scope,
                        std::string (*name_place)(std::string_view)) {
  if (summary.calls == 0) {
    return format("Review of {}: no calls, so nothing was checked.", one_line(scope));
  }
  std::string where;
  Strings roots;
  for (const auto& repository : summary.repositories) {
    if (!repository.root.empty()) {
      roots.push_back(repository.root);
    }
  }
  if (summary.repositories.size() == 1 && roots.size() == 1) {
    where = ", in " + name_place(roots[0]);
  } else if (!roots.empty()) {
    where = format(", in {} {}", roots.size(), roots.size() == 1 ? "repository" : "repositories");
    if (roots.size() < summary.repositories.size()) {
      where += " and elsewhere";
    }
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

std::string lack_of_doubts(const report::Summary& summary) {
  if (summary.is_filtered()) {
    return "Nothing suggests that the record of these calls' sessions is incomplete.";
  }
  return "Nothing suggests that the record is incomplete.";
}

std::string left_out_of(const report::Summary& summary) {
  Strings parts;
  if (summary.other_calls > 0) {
    parts.push_back(counted(summary.other_calls, "other call"));
  }
  if (!summary.only_rules.empty()) {
    parts.emplace_back("the findings of other rules");
  }
  if (summary.only_flagged) {
    parts.emplace_back("findings of low severity");
  }
  if (parts.empty()) {
    return {};
  }
  return format("Left out: {}. All below is about what remains.", join(parts, ", and "));
}

std::string lack_of_restraint(const report::Summary& summary) {
  const auto& sessions = summary.sessions;
  Strings parts;
  const auto add = [&](bool report::SessionSummary::*trait, std::string_view deed) {
    if (const auto count = std::ranges::count(sessions, true, trait); count > 0) {
      parts.push_back(sessions.size() == 1 ? std::string{deed} : format("{} {}", count, deed));
    }
  };
  add(&report::SessionSummary::asks_nobody, "did not ask for permission");
  add(&report::SessionSummary::unconfined, "ran commands with no sandbox");
  if (parts.empty()) {
    return {};
  }
  const auto subject = sessions.size() == 1 ? "The session" : format("Of {} sessions,", sessions.size());
  return format("{} {}.", subject, join(parts, " and "));
}

std::string verdict_on(const report::Summary& summary) {
  std::string scope;
  if (!summary.only_rules.empty()) {
    scope = format(" by {} in these calls", one_line(join(summary.only_rules, " or ")));
  } else if (summary.is_filtered()) {
    scope = " in these calls";
  }
  return format("No finding of high {}severity{}.", summary.has(rules::Severity::medium) ? "" : "or medium ",
                scope);
}

std::string packages_in_short(const report::Summary& summary) {
  std::set<std::string> asked_for;
  std::set<std::string> others;
  for (const auto& [package, first] : summary.packages) {
    (package.requested ? asked_for : others).insert(format("{} {}", package.ecosystem, package.name));
  }
  const auto* subject = summary.is_filtered() ? "These calls" : "Commands";
  const auto* nobody = summary.is_filtered() ? "None of these calls" : "No command";
  std::string text;
  if (!asked_for.empty()) {
    text = format("{} asked for {}.", subject, counted(asked_for.size(), "package"));
  } else if (!others.empty()) {
    text = format("{} named no package, but brought in {}.", subject, others.size());
  } else if (summary.installs_from_files > 0) {
    text = format("{} asked for a package by name.", nobody);
  } else {
    text = format("{} asked for a package.", nobody);
  }
  if (summary.installs_from_files > 0) {
    text += format(" {} installed what the project's files list; see `cmdwake packages`.",
                   counted(summary.installs_from_files, "call"));
  }
  return text;
}

std::string origin_of(const report::SecretGroup& group) {
  const auto& secret = group.secrets.front();
  if (!secret.file.empty()) {
    return one_line(secret.file);
  }
  if (secret.where == "prompt") {
    return "the prompt before it";
  }
  return secret.where == "command" ? "its command" : "its output";
}

std::string names_of(const report::SecretGroup& group) {
  Strings names;
  for (const auto& secret : group.secrets) {
    if (goes_by_name(secret.kind) || secret.is_known_by_command()) { // its kind would tell a reader nothing
      add_unique(names, secret.name);
    } else if (secret.name.empty()) {
      add_unique(names, secret.kind);
    } else {
      add_unique(names, format("{} ({})", secret.name, secret.kind));
    }
  }
  if (names.size() > 1) { // the count comes first, since the list may be cut
    return format("{}: {}", counted(names.size(), "secret"), first_few(names));
  }
  if (!names.empty()) {
    return one_line(names[0]);
  }
  return group.secrets.front().kind == "file" ? "any that it holds; what was read is not recorded"
                                              : "a password or token";
}

Strings limits_of(const report::Summary& summary) {
  auto rules =
      format("{}, for destroyed files, data and infrastructure; secrets read or sent; downloads that ran; "
             "look-alike packages; lasting changes; and tampering with this record",
             counted(summary.rules_checked, "rule"));
  if (!summary.only_rules.empty()) {
    rules = one_line(join(summary.only_rules, ", "));
  }
  return {format("Checked: {} against {}.", counted(summary.calls, "call"), rules),
          "Not seen: what scripts, builds and installed packages did once started, apart from the files that "
          "hooks watch; what tools other than the shell read or wrote, unless it ran as a script; programs "
          "that the rules "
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
