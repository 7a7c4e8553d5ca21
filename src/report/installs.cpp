#include "cmdwake/report/installs.hpp"

#include "cmdwake/util/process.hpp"

namespace cmdwake::report {
namespace {

bool installs_anything(const rules::Assessment& assessment) {
  return !assessment.installers.empty() || !assessment.packages.empty();
}

packages::Install install_from(timeline::Entry& entry, const analysis::Context& context,
                               const std::string& this_host) {
  const auto& call = entry.call;
  auto& assessment = entry.assessment;
  packages::Install install{.occurrence = occurrence_of(entry),
                            .ended = call.ended.value_or(call.time),
                            .host = call.host,
                            .repo = call.repo,
                            .ran_here = !call.elsewhere && (call.host.empty() || call.host == this_host),
                            .packages = std::move(assessment.own_tools),
                            .runs = std::move(assessment.installers),
                            .too_many = assessment.too_many_packages};
  std::ranges::move(assessment.packages, std::back_inserter(install.packages));
  for (auto& run : install.runs) {
    run.folder = context.in_our_clone(run.folder);
  }
  return install;
}

} // namespace

packages::InstallList find_installs(const timeline::Question& question, timeline::Timeline& timeline) {
  const auto selection = timeline.select(question);
  std::vector<Moment> moments;
  std::map<Seq, const analysis::Context*> contexts;
  timeline.for_each_reading(question, selection.moments, [&](const analysis::Reading& reading) {
    if (installs_anything(reading.assessment)) {
      moments.push_back(reading.moment);
      contexts[reading.moment.id] = reading.context;
    }
  });
  packages::InstallList list{.gaps = timeline.gaps_among(question, selection).size()};
  const auto this_host = host_name();
  timeline.for_each_page(question, moments, [&](std::vector<timeline::Entry>& page) {
    for (auto& entry : page) {
      list.installs.push_back(install_from(entry, *contexts.at(entry.call.id), this_host));
    }
  });
  return list;
}

} // namespace cmdwake::report
