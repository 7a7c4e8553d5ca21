// The default review: what a person should look at, on one screen or two.

#include "cmdwake/render/coverage.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/review.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"

#include <algorithm>
#include <numeric>

namespace cmdwake::render {
namespace {

using report::Summary;
using rules::Severity;

constexpr std::size_t k_max_lines = 60;

// A part of the brief. When there are too many lines, the part that is furthest over its share gives up its
// last item.
struct Part {
  Strings head;
  std::vector<Strings> items;
  std::size_t share = 0; // of lines
  std::size_t left_out = 0;

  std::size_t size() const {
    const std::size_t fixed = head.size() + (left_out > 0 ? 1 : 0);
    return std::accumulate(items.begin(), items.end(), fixed,
                           [](std::size_t sum, const Strings& item) { return sum + item.size(); });
  }

  void add(Strings item) {
    if (items.size() < k_max_lines) {
      items.push_back(std::move(item));
    } else {
      ++left_out;
    }
  }

  // The first line is a table's header.
  void add_table(const Strings& lines) {
    head.push_back(lines.front());
    for (const auto& line : std::span{lines}.subspan(1)) {
      add({line});
    }
  }
};

std::size_t lines_in(const std::vector<Part>& parts) {
  return std::accumulate(parts.begin(), parts.end(), std::size_t{0},
                         [](std::size_t sum, const Part& part) { return sum + part.size(); });
}

void shorten(std::vector<Part>& parts) {
  const auto excess = [](const Part& part) {
    return part.items.empty()
               ? -static_cast<std::ptrdiff_t>(k_max_lines)
               : static_cast<std::ptrdiff_t>(part.size()) - static_cast<std::ptrdiff_t>(part.share);
  };
  while (lines_in(parts) > k_max_lines) {
    auto& longest = *std::ranges::max_element(parts, {}, excess);
    if (longest.items.empty()) {
      return;
    }
    longest.items.pop_back();
    ++longest.left_out;
  }
}

// By bytes, of which a text has at least as many as it has characters or columns.
std::string cut_to(std::size_t size, const std::string& printable) {
  constexpr std::string_view k_ellipsis = "…";
  if (printable.size() <= size) {
    return printable;
  }
  return format("{}{}", head_of(printable, size - k_ellipsis.size()), k_ellipsis);
}

// Empty for a package that is not worth a look.
std::string doubt_about(const packages::Package& package) {
  const bool is_unpopular = package.requested && !package.common && !package.local;
  if (package.looks_like.empty() && !package.missing && !is_unpopular) {
    return {};
  }
  const auto notes = notes_on_package(package);
  return notes.empty() ? "not a popular name" : join(notes, ", ");
}

std::string hosts_in_short(const std::vector<report::HostGroup>& hosts) {
  constexpr std::size_t k_named = 3;
  Strings names;
  for (const auto& host : std::span{hosts}.first(std::min(hosts.size(), k_named))) {
    names.push_back(host.uploads > 0 ? host.host + " (was sent data)" : host.host);
  }
  return format("Hosts that calls name: {}.", some_of(names, k_named, hosts.size()));
}

class Brief {
public:
  Brief(Terminal& out, const Review& review) : m_out(out), m_review(review), m_summary(review.summary) {}

  void print() {
    auto parts = all_parts(true);
    if (lines_in(parts) > k_max_lines) {
      parts = all_parts(false);
    }
    shorten(parts);
    for (const auto& part : parts) {
      write(part.head);
      std::ranges::for_each(part.items, [&](const Strings& item) { write(item); });
      if (part.left_out > 0) {
        write({m_out.styled(Style::faint, format("  and {} more, which --full lists", part.left_out))});
      }
    }
  }

private:
  // With `stories`, each high finding has its task, its commit and the like.
  std::vector<Part> all_parts(bool stories) const {
    return {opening(), repositories(), high_findings(stories), secrets(), packages(), other_rules(),
            limits(),  closing()};
  }

  void write(const Strings& lines) {
    for (const auto& line : lines) {
      m_out.line(m_out.is_terminal() ? line : cut_to(k_widest_line, line));
    }
  }

  Strings paragraph(const std::string& printable, Style style = Style::plain) const {
    constexpr std::size_t k_longest = 400;
    return m_out.wrapped("", fitted(printable, k_longest), style, k_widest_line);
  }

  Part titled(std::string_view title, std::size_t share) const {
    return {.head = {"", m_out.styled(Style::bold, title)}, .share = share};
  }

  Part opening() const {
    Part part{.head = paragraph(coverage_of(m_summary, m_review.scope), Style::bold), .share = 10};
    if (const auto left_out = left_out_of(m_summary); !left_out.empty()) {
      append(part.head, paragraph(left_out));
    }
    const auto doubts = doubts_about(m_summary);
    for (const auto& doubt : doubts) {
      part.add(paragraph(doubt, Style::yellow));
    }
    if (doubts.empty()) {
      part.add(paragraph(lack_of_doubts(m_summary)));
    }
    if (const auto restraint = lack_of_restraint(m_summary); !restraint.empty()) {
      part.add(paragraph(restraint));
    }
    return part;
  }

  Part repositories() const {
    Part part{.share = 14};
    if (m_summary.repositories.size() > 1) {
      part.head.emplace_back();
      part.add_table(lines_on_repositories(m_out, m_summary));
    }
    return part;
  }

  Part high_findings(bool story) const {
    std::vector<const report::FindingGroup*> groups;
    for (const auto& group : m_summary.findings) {
      if (group.finding.severity == Severity::high) {
        groups.push_back(&group);
      }
    }
    if (groups.empty()) {
      return {.head = {"", verdict_on(m_summary)}};
    }
    auto part = titled("Look at this first", 16);
    if (!story) {
      groups = taking_turns_by_rule(std::move(groups));
    }
    const rules::Rule* rule = nullptr;
    for (const auto* group : groups) {
      Strings lines;
      if (std::exchange(rule, group->finding.rule) != group->finding.rule && story) {
        lines = lines_on_class(m_out, report::class_of(group->finding));
      }
      append(lines, lines_on_finding(m_out, m_summary, *group, story));
      part.add(std::move(lines));
    }
    return part;
  }

  // So that many findings of one rule cannot push another's only one off the screen.
  static std::vector<const report::FindingGroup*>
  taking_turns_by_rule(std::vector<const report::FindingGroup*> groups) {
    std::map<const rules::Rule*, std::size_t> seen;
    std::map<const report::FindingGroup*, std::size_t> turns;
    for (const auto* group : groups) {
      turns[group] = seen[group->finding.rule]++;
    }
    std::ranges::stable_sort(groups, {}, [&](const auto* group) { return turns[group]; });
    return groups;
  }

  Part secrets() const {
    if (m_summary.secrets.empty()) {
      return {};
    }
    auto part = titled("Secrets to replace", 10);
    part.add_table(lines_on_secrets(m_out, m_summary));
    return part;
  }

  Part packages() const {
    auto groups = m_summary.packages;
    std::erase_if(groups, [](const auto& group) { return doubt_about(group.package).empty(); });
    if (groups.empty()) {
      return {};
    }
    std::ranges::stable_sort(groups, {}, [](const auto& group) {
      return std::tuple{group.package.looks_like.empty(), !group.package.missing,
                        -progress_of(group.first.outcome)};
    });
    Columns columns{{"CALL", "FROM", "PACKAGE", "OUTCOME", "WHY"}};
    std::set<std::string> listed_names;
    for (const auto& [package, first] : groups) {
      if (listed_names.insert(format("{} {}", package.ecosystem, package.name)).second) {
        columns.add({{std::to_string(first.call)},
                     {package.ecosystem},
                     {one_line(package.name)},
                     {std::string{name_of(first.outcome)}, outcome_style(first.outcome)},
                     {doubt_about(package), package.looks_like.empty() ? Style::plain : Style::red}});
      }
    }
    auto part = titled("New packages worth a look", 7);
    part.add_table(columns.lines(m_out, "  ", {1}));
    return part;
  }

  // For each rule, the first group that is not told above.
  std::vector<const report::FindingGroup*> examples_of_other_rules() const {
    std::vector<const report::FindingGroup*> examples;
    for (const auto& group : m_summary.findings) {
      const auto kind = report::class_of(group.finding);
      const bool is_first =
          std::ranges::none_of(examples, [&](const auto* other) { return other->finding.rule == kind.rule; });
      if (is_first && kind.severity != Severity::high && m_summary.shows(kind.severity)) {
        examples.push_back(&group);
      }
    }
    return examples;
  }

  Part other_rules() const {
    constexpr std::size_t k_shortest_example = 24;
    const auto examples = examples_of_other_rules();
    if (examples.empty()) {
      return {};
    }
    std::size_t id_width = 0;
    for (const auto* group : examples) {
      id_width = std::max(id_width, width_of(one_line(group->finding.rule->id)));
    }
    const auto width = std::min(m_out.width(), k_widest_line);
    auto part = titled("Other findings", 18);
    for (const auto* group : examples) {
      const auto& rule = *group->finding.rule;
      const auto& calls = m_summary.calls_by_rule.at(&rule);
      const bool counts_low = m_summary.shows(Severity::low) && !m_summary.only_flagged;
      const auto hint = m_review.hint(format("query {}--rule {}", counts_low ? "" : "--flagged ", rule.id),
                                      "--flagged --rule");
      auto text = format("  {} {}  ", padded(one_line(rule.id), id_width),
                         padded(counted(counts_low ? calls.all : calls.flagged, "call"), 8));
      // Recorded text never follows a command, with which it might be copied.
      if (const auto used = text.size() + hint.size() + 2; used + k_shortest_example <= width) {
        text += cut_to(width - used,
                       format("as in call {}: {}", group->worst.call, one_line(group->finding.message))) +
                "  ";
      }
      part.add({text + m_out.styled(Style::faint, hint)});
    }
    return part;
  }

  // Where nothing was found, the reader has to know what was looked for.
  Part limits() const {
    Part part{.head = {""}, .share = k_max_lines};
    if (!m_summary.has(Severity::high) && !m_summary.has(Severity::medium)) {
      for (const auto& limit : limits_of(m_summary)) {
        part.add(paragraph(limit));
      }
    }
    return part;
  }

  Part closing() const {
    auto lines = paragraph(packages_in_short(m_summary));
    if (const auto& hosts = m_summary.hosts; !hosts.empty()) {
      lines.push_back(fitted(hosts_in_short(hosts), m_out.width()));
    }
    append(lines, paragraph("All groups and tables: " + m_review.hint("review --full"), Style::faint));
    return {.head = std::move(lines)};
  }

  Terminal& m_out;
  const Review& m_review;
  const Summary& m_summary;
};

} // namespace

void print_brief(Terminal& out, const Review& review) {
  Brief{out, review}.print();
}

} // namespace cmdwake::render
