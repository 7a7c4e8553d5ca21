#include "cmdwake/report/groups.hpp"

#include "cmdwake/util/colours.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace cmdwake::report {
namespace {

struct OpenGroup {
  CommandGroup group;
  std::unordered_set<std::string> sessions;
  std::vector<Seq> failures; // oldest first
};

// A line with no word, such as a closing brace, tells nobody what went wrong.
std::string last_line_of(std::string_view output) {
  const auto plain = without_colours(output);
  for (auto text = trim(plain); !text.empty();) {
    const auto start = text.find_last_of("\r\n") + 1; // 0 if there is none
    const auto line = trim(text.substr(start));
    if (std::ranges::any_of(line,
                            [](char c) { return is_alpha(c) || static_cast<unsigned char>(c) >= 0x80U; })) {
      return timeline::shortened(line);
    }
    text = trim(text.substr(0, start));
  }
  return {};
}

// Times, counts and line numbers differ between two runs that fail for the same reason.
std::string without_numbers(std::string line) {
  std::erase_if(line, is_digit);
  return line;
}

// Of equally common lines it takes the newest.
void add_commonest_last_line(OpenGroup& open, store::Store& store) {
  std::unordered_map<std::string, std::uint64_t> counts;
  for (const auto id : open.failures) {
    auto line = last_line_of(store.output_of(store.tables().call(id).value_or(Call{})));
    if (line.empty()) {
      continue;
    }
    if (const auto count = ++counts[without_numbers(line)]; count >= open.group.last_line_calls) {
      open.group.last_line = std::move(line);
      open.group.last_line_calls = count;
    }
  }
}

} // namespace

GroupList group_calls(timeline::Question question, timeline::Timeline& timeline) {
  const auto limit = std::exchange(question.limit, std::nullopt).value_or(npos);
  const bool all_have_failed_tests = question.filter.tests == TestResult::failed;
  std::unordered_map<std::string, OpenGroup> by_gist;
  timeline.for_each_reading(question, timeline.select(question).moments,
                            [&](const analysis::Reading& reading) {
                              auto& [group, sessions, failures] = by_gist[reading.assessment.gist];
                              ++group.calls;
                              group.newest = reading.moment.id;
                              sessions.insert(reading.context->session);
                              if (reading.outcome == Outcome::failed || all_have_failed_tests) {
                                failures.push_back(reading.moment.id);
                              }
                            });

  std::vector<OpenGroup*> ranked;
  for (auto& [gist, open] : by_gist) {
    open.group.command = gist;
    open.group.failed = open.failures.size();
    open.group.sessions = open.sessions.size();
    ranked.push_back(&open);
  }
  std::ranges::sort(ranked, std::greater{}, [](const OpenGroup* open) {
    return std::tie(open->group.calls, open->group.sessions, open->group.newest);
  });
  GroupList list{.total = ranked.size()};
  ranked.resize(std::min(ranked.size(), limit));
  for (auto* open : ranked) {
    add_commonest_last_line(*open, timeline.store());
    list.groups.push_back(std::move(open->group));
  }
  return list;
}

} // namespace cmdwake::report
