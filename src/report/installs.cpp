#include "cmdwake/report/installs.hpp"

#include "cmdwake/packages/inventory.hpp"
#include "cmdwake/util/format.hpp"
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

struct AllPackages : packages::InventoryListener {
  bool wants(const packages::Package& /*package*/, bool /*in_passing*/) override { return true; }
  void on_package(const packages::InstalledPackage& installed) override { all.push_back(installed.package); }
  void on_dependencies(const packages::Install& /*install*/, std::string_view /*ecosystem*/,
                       const packages::LockSource& /*lock*/, std::size_t /*count*/,
                       const Strings& /*scripted*/) override {}

  std::vector<packages::Package> all;
};

} // namespace

packages::InstallList install_of(const Moment& call, timeline::Timeline& timeline) {
  auto list = find_installs({.filter = {.since = call.time, .until = call.time}}, timeline);
  std::erase_if(list.installs,
                [&](const packages::Install& install) { return install.occurrence.call != call.id; });
  return list;
}

std::vector<packages::Package> packages_of(const packages::InstallList& list) {
  AllPackages found;
  packages::take_inventory(list, found);
  return std::move(found.all);
}

Strings scripted_packages_of(const Occurrence& call, timeline::Timeline& timeline) {
  Strings names;
  for (const auto& package : packages_of(install_of({call.time, call.call}, timeline))) {
    if (package.install_script == true) {
      add_unique(names, trim(format("{} {}", package.name, package.version)));
    }
  }
  return names;
}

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
