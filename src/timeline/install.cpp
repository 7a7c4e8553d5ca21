#include "cmdwake/timeline/install.hpp"

#include "cmdwake/review/installers.hpp"
#include "cmdwake/timeline/surroundings.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

#include <algorithm>

namespace cmdwake::timeline {
namespace {

// Few calls install anything. A pattern rules out most of the others, which then need not be parsed.
std::vector<Moment> calls_that_may_install(Question question, Timeline& timeline) {
  question.filter.command_or_input.emplace(review::installer_pattern(), Pattern::Syntax::regex,
                                           Pattern::Case::exact);
  return timeline.select(question).moments;
}

review::Installs installs_of(const Call& call, store::Store& store) {
  auto installs = review::installs_in(review::command_line_of(call, surroundings_of(call)));
  if (!installs.ecosystems.empty()) {
    review::read_installer_output(output_of(call, store), installs);
  }
  return installs;
}

// Where a folder of another clone is in ours; empty if it is outside that clone.
std::string in_our_clone(const std::string& folder, const Entry& entry) {
  if (!entry.call.elsewhere) {
    return folder;
  }
  if (entry.project.empty() || !is_within(folder, entry.project)) {
    return {};
  }
  return entry.call.repo + replace_all(folder.substr(entry.project.size()), "\\", "/");
}

struct InstallingCall {
  Entry entry;
  review::Installs installs;
};

std::vector<InstallingCall> installing_calls_among(std::span<const Moment> page, store::Store& store,
                                                   Describer& describer) {
  std::vector<InstallingCall> found;
  for (auto& call : store.calls(page)) {
    auto installs = installs_of(call, store);
    if (!installs.runs.empty() || !installs.packages.empty()) {
      describer.assessor().compare_with_lists(installs.packages);
      found.push_back({describer.describe_briefly(std::move(call)), std::move(installs)});
    }
  }
  return found;
}

Install install_from(const Entry& entry, review::Installs parsed, const std::string& this_host) {
  const auto& call = entry.call;
  Install install{.occurrence = occurrence_of(entry),
                  .ended = call.ended.value_or(call.time),
                  .host = call.host,
                  .repo = call.repo,
                  .ran_here = !call.elsewhere && (call.host.empty() || call.host == this_host),
                  .packages = std::move(parsed.packages),
                  .runs = std::move(parsed.runs),
                  .too_many = parsed.too_many || parsed.output_too_long};
  for (auto& run : install.runs) {
    run.folder = in_our_clone(run.folder, entry);
  }
  return install;
}

} // namespace

InstallList find_installs(const Question& question, store::Store& store, Timeline& timeline) {
  const auto& filter = question.filter;
  InstallList list{.gaps =
                       store.tables().gaps(filter.since, filter.until, filter.agent, filter.session).size()};
  const auto candidates = calls_that_may_install(question, timeline);
  const auto this_host = host_name();
  std::size_t done = 0;
  const auto add_page = [&](std::vector<InstallingCall>& found, std::size_t page_size) {
    for (auto& [entry, installs] : found) {
      timeline.complete(entry);
      list.installs.push_back(install_from(entry, std::move(installs), this_host));
    }
    done += page_size;
    timeline.show_progress(done, candidates.size());
  };
  timeline.describers().share_out(candidates, [&](auto page, store::Store& its_store, Describer& describer) {
    auto found = installing_calls_among(page, its_store, describer);
    return [&add_page, page, found = std::move(found)]() mutable { add_page(found, page.size()); };
  });
  return list;
}

} // namespace cmdwake::timeline
