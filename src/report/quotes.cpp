#include "cmdwake/report/quotes.hpp"

#include "cmdwake/util/unicode.hpp"

namespace cmdwake::report {
namespace {

struct Wanted {
  Occurrence* occurrence;
  std::size_t flagged_part = 0; // where it begins in the command
};

std::map<Moment, std::vector<Wanted>> occurrences_in(Summary& summary) {
  std::map<Moment, std::vector<Wanted>> wanted;
  const auto want = [&](Occurrence& occurrence, std::size_t flagged_part = 0) {
    wanted[{occurrence.time, occurrence.call}].push_back({&occurrence, flagged_part});
  };
  for (auto& group : summary.findings) {
    want(group.worst, group.finding.part.begin);
  }
  for (auto& group : summary.secrets) {
    want(group.first);
  }
  for (auto& group : summary.packages) {
    want(group.first);
  }
  for (auto& group : summary.tasks) {
    want(group.first);
  }
  return wanted;
}

// A long command is quoted from shortly before the part that was flagged.
void quote(const timeline::Entry& entry, const Wanted& wanted) {
  constexpr std::size_t k_in_view = 40; // of a row in a narrow terminal
  constexpr std::size_t k_lead = 12;
  auto& occurrence = *wanted.occurrence;
  const auto times = occurrence.times;
  occurrence = occurrence_of(entry);
  occurrence.times = times;
  if (wanted.flagged_part > k_in_view) {
    const std::string_view command = entry.call.command;
    const auto left_out = head_of(command, wanted.flagged_part - k_lead);
    occurrence.action = "…" + timeline::shortened(command.substr(left_out.size()));
  }
}

} // namespace

void add_quotes(Summary& summary, const timeline::Question& question, timeline::Timeline& timeline) {
  auto wanted = occurrences_in(summary);
  std::vector<Moment> moments;
  moments.reserve(wanted.size());
  for (const auto& [moment, list] : wanted) {
    moments.push_back(moment);
  }
  std::vector<timeline::Timeline::CommitName> names; // of the commits of flagged calls
  std::vector<Occurrence*> named;
  timeline.for_each_page(question, moments, [&](const std::vector<timeline::Entry>& page) {
    for (const auto& entry : page) {
      for (const auto& one : wanted[moment_of(entry.call)]) {
        quote(entry, one);
        if (entry.assessment.flagged() && !entry.commit.empty()) {
          names.push_back({entry.place, entry.commit});
          named.push_back(one.occurrence);
        }
      }
    }
  });
  const auto found = timeline.commits_named(names, commits::Detail::plain);
  for (std::size_t i = 0; i < found.size(); ++i) {
    named[i]->commit_subject = found[i].subject;
  }
}

} // namespace cmdwake::report
