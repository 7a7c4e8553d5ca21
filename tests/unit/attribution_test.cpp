#include "catch.hpp"
#include "cmdwake/commits/attribution.hpp"
#include "cmdwake/util/format.hpp"

#include <random>

namespace cmdwake::commits {
namespace {

// A history in words, a step to each text and a minute to each step:
//
//   "a runs"  "a writes x"   a call of session a, whose clone is /home/a. A capital means that hooks saw it.
//   "1 here x +y by a"       commit 1 changes x and adds y. It was made in the work tree, by a call of
//   session a. "1 ours x"  "1 anyones x as Bob"   only git's log has it, and it is or is not by the
//   repository's one author. "wait 25"                so many hours pass.
class Story {
public:
  explicit Story(const Strings& steps) {
    for (const auto& step : steps) {
      m_now = {m_now.time + 1min, m_now.id + 1};
      const auto words = split(step, ' ');
      if (words[0] == "wait") {
        m_now.time += std::chrono::hours{whole_integer(words[1]).value_or(0)};
      } else if (is_digit(step[0])) {
        add_commit(words);
      } else {
        add_call(words);
      }
    }
  }

  std::size_t commits() const { return m_commits.size(); }

  // As "1:a:head 2:b:files". The pass is taken up at commit number `first`.
  std::string parts(std::size_t first = 0) const {
    Strings found;
    for (const auto& part : all_parts(first)) {
      found.push_back(format("{}:{}:{}", part.link.hash, part.session, name_of(part.link.evidence)));
    }
    return join(found, " ");
  }

  // For each call, its commit or "-".
  std::string commits_of_calls() const {
    std::map<std::string, std::vector<Link>> by_session;
    for (const auto& part : all_parts(0)) {
      by_session[part.session].push_back(part.link);
    }
    std::string found;
    for (const auto& [moment, presence] : m_calls) {
      const auto links = links_of_call(by_session[presence.session], moment, true);
      found += links.empty() ? "-" : links.front().hash;
    }
    return found;
  }

private:
  void add_call(const std::vector<std::string_view>& words) {
    const Presence presence{lower(words[0]), is_upper(words[0][0])};
    m_calls.emplace_back(m_now, presence);
    const auto root = presence.observed ? "/site" : format("/home/{}", presence.session[0]);
    for (std::size_t i = 2; i < words.size(); ++i) {
      m_writes.push_back(
          {m_now, presence.session, format("{}/{}", root, words[i]), root, "", presence.observed});
    }
  }

  void add_commit(const std::vector<std::string_view>& words) {
    Boundary commit{
        .position = m_now,
        .move = {.to = std::string{words[0]}, .time = m_now.time, .author = "Dev", .message = "commit: Fix"},
        .source = words[1] == "here" ? Boundary::Source::work_tree : Boundary::Source::log,
        .ours = words[1] != "anyones"};
    auto& changes = m_changes.emplace_back();
    for (std::size_t i = 2; i < words.size(); ++i) {
      if (words[i] == "by") {
        commit.maker = {m_now.id, lower(words[++i]), "", CommitEvidence::output};
        add_call({words[i]});
      } else if (words[i] == "as") {
        commit.move.author = words[++i];
      } else if (words[i] == "squash") {
        commit.move.message += " (#7)";
      } else if (words[i].starts_with('+')) {
        changes.push_back({std::string{words[i].substr(1)}, ChangeKind::added});
      } else {
        changes.push_back({std::string{words[i]}});
      }
    }
    m_commits.push_back(std::move(commit));
  }

  std::vector<Presence> at_work(const Moment& after, const Moment& until) const {
    std::map<std::string, Presence> by_session;
    for (const auto& [moment, presence] : m_calls) {
      if (moment > after && moment <= until) {
        by_session[presence.session] = presence;
      }
    }
    std::vector<Presence> found;
    found.reserve(by_session.size());
    for (const auto& [session, presence] : by_session) {
      found.push_back(presence);
    }
    return found;
  }

  // It is given no more of the past than its header asks for.
  std::vector<Part> all_parts(std::size_t first) const {
    auto start = k_latest;
    Moment last_own{k_earliest, 0};
    for (std::size_t i = 0; i < m_commits.size(); ++i) {
      if (i >= first) {
        start = std::min(start, m_commits[i].position.time - wait_for(m_commits[i]));
      } else if (m_commits[i].ours) {
        last_own = m_commits[i].position;
      }
    }
    const auto oldest = std::ranges::lower_bound(m_commits, Moment{start, 0}, {}, &Boundary::position);
    Attribution attribution{
        {oldest, m_commits.end()}, last_own, [this](const Moment& after, const Moment& until) {
          return at_work(after, until);
        }};
    std::vector<Part> parts;
    auto write = std::ranges::lower_bound(m_writes, Moment{start, 0}, {}, &Write::moment);
    for (auto i = static_cast<std::size_t>(oldest - m_commits.begin()); i < m_commits.size(); ++i) {
      for (; write != m_writes.end() && write->moment <= m_commits[i].position; ++write) {
        attribution.add(*write);
      }
      if (i < first) {
        attribution.pass_over(m_commits[i], m_changes[i]);
      } else {
        std::ranges::move(attribution.parts_in(m_commits[i], m_changes[i]), std::back_inserter(parts));
      }
    }
    return parts;
  }

  Moment m_now{from_millis(1'790'000'000'000), 0};
  std::vector<std::pair<Moment, Presence>> m_calls;
  std::vector<Write> m_writes;
  std::vector<Boundary> m_commits;
  std::vector<git::Changes> m_changes;
};

TEST_CASE("the sessions that had a part in each commit, and each call's commit") {
  struct Case {
    std::string_view name;
    Strings steps;
    std::string_view parts;
    std::string_view commits_of_calls;
  };
  const std::vector<Case> cases{
      {"hooks saw it in the tree", {"A runs", "1 here x", "A runs"}, "1:a:head", "1-"},
      {"however late the commit", {"A runs", "wait 900", "1 here x"}, "1:a:head", "1"},
      {"an onlooker", {"A writes x", "B runs", "1 here x by A"}, "1:a:head 1:b:head", "111"},
      {"two sessions, each with a file of its own",
       {"A writes x", "B writes y", "1 here x by A", "2 here y by B"},
       "1:a:head 2:b:head",
       "1212"},
      {"a person commits the second one's file",
       {"A writes x", "B writes y", "1 here x by A", "2 here y"},
       "1:a:head 2:b:head",
       "121"},
      {"a commit that nobody else claims", {"A writes x", "1 here y"}, "1:a:head", "1"},
      {"a printed hash", {"a runs", "b runs", "1 anyones x by a"}, "1:a:output", "1-1"},
      {"a stranger's commit", {"a runs", "1 anyones x"}, "", "-"},
      {"the only author's commit", {"a runs", "1 ours x"}, "1:a:time", "1"},
      {"clocks count only without better evidence", {"a runs", "b writes x", "1 ours x"}, "1:b:files", "-1"},
      {"clocks point only to the next commit",
       {"a runs", "1 ours x by b", "a runs", "2 ours y"},
       "1:b:output 2:a:time",
       "-12"},
      {"a write goes into one commit", {"a writes x", "1 anyones x", "2 anyones x"}, "1:a:files", "1"},
      {"a write waits a day", {"a writes x", "wait 25", "1 anyones x"}, "", "-"},
      {"and a week for a squash", {"a writes x", "wait 160", "1 anyones x squash"}, "1:a:files", "1"},
      {"a file of that name in another folder", {"a writes docs/x", "1 anyones x"}, "", "-"},
      {"the clone with more of the files",
       {"a writes x y", "b writes x", "1 anyones x y"},
       "1:a:files",
       "1-"},
      {"or else the fresher", {"a writes x", "b writes x", "1 anyones x"}, "1:b:files", "-1"},
      {"two sessions in one clone",
       {"a1 writes x", "a2 writes y", "1 anyones x y"},
       "1:a1:files 1:a2:files",
       "11"},
      {"one file of many", {"a writes p", "1 anyones p q r s t u"}, "", "-"},
      {"unless it is new", {"a writes p", "1 anyones +p q r s t u"}, "1:a:files", "1"},
      {"a session that commits under another name",
       {"a writes x", "1 anyones x as Bob", "2 anyones y by a"},
       "2:a:output",
       "22"},
  };
  for (const auto& [name, steps, parts, commits_of_calls] : cases) {
    CAPTURE(name);
    const Story story{steps};
    CHECK(story.parts() == parts);
    CHECK(story.commits_of_calls() == commits_of_calls);
  }
}

TEST_CASE("the pass gives the same wherever it is taken up") {
  std::mt19937 random{GENERATE(range(1U, 41U))};
  const auto one_of = [&](std::string_view words) {
    const auto all = split(words, ' ');
    return all[random() % all.size()];
  };
  Strings steps;
  for (int number = 100; number < 160; ++number) {
    steps.push_back(format("{} writes {}", one_of("a b C D"), one_of("x y z")));
    steps.push_back(format("wait {}", one_of("0 0 1 9 30")));
    steps.push_back(format("{} {} {} as {}{}", number, one_of("here ours anyones"), one_of("x y z +w"),
                           one_of("Dev Bob"), replace_all(one_of("_squash _by_a _by_C  "), "_", " ")));
  }
  const Story story{steps};
  const auto whole = " " + story.parts();
  REQUIRE(whole.size() > 100);
  for (std::size_t first = 1; first < story.commits(); ++first) {
    auto rest = npos;
    for (auto number = 100 + first; number < 160 && rest == npos; ++number) {
      rest = whole.find(format(" {}:", number));
    }
    CHECK(story.parts(first) == (rest == npos ? "" : whole.substr(rest + 1)));
  }
}

} // namespace
} // namespace cmdwake::commits
