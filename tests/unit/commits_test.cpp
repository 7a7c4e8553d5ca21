#include "catch.hpp"
#include "cmdwake/commits/boundaries.hpp"
#include "cmdwake/commits/kinship.hpp"
#include "cmdwake/git/reflog.hpp"
#include "cmdwake/model/task.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::commits {

namespace {

std::string hash_of(char digit) {
  std::string hash(40, digit);
  return hash;
}

Time at_second(int second) {
  return from_millis(1'790'000'000'000) + std::chrono::seconds{second};
}

// Each step is the new HEAD's digit and the message, as in "a commit: Add".
git::Reflog reflog_of(const Strings& steps) {
  std::string text;
  auto head = hash_of('0');
  for (const auto& step : steps) {
    text +=
        format("{} {} Dev <dev@example.com> 1790000000 +0000\t{}\n", head, hash_of(step[0]), step.substr(2));
    head = hash_of(step[0]);
  }
  return git::Reflog{text};
}

git::CommitDetails commit_at_second(char digit, int second, std::string subject, Strings parents = {}) {
  return {hash_of(digit), at_second(second),  at_second(second),
          "Dev",          std::move(subject), std::move(parents)};
}

Call committing_call(Seq id, int second, std::string command, Strings lines = {}) {
  return {.id = id,
          .time = at_second(second),
          .ended = at_second(second + 2),
          .session = "s",
          .command = std::move(command),
          .outcome = Outcome::ok,
          .commits = true,
          .commit_lines = std::move(lines)};
}

Call without_result(Call call) {
  call.ended.reset();
  call.outcome = Outcome::unknown;
  return call;
}

// "a:1:output b": each boundary's digit, with the call that made it and the evidence.
std::string placed(const Accounts& accounts) {
  Strings words;
  for (const auto& boundary : place_boundaries(accounts)) {
    words.push_back(boundary.move.to.substr(0, 1));
    if (boundary.made_by()) {
      words.back() += format(":{}:{}", boundary.maker->call, name_of(boundary.maker->evidence));
    }
  }
  return join(words, " ");
}

// Each change is "path=content", or "path=earlier>content".
FullCommit version_of(char digit, char parent, std::string subject, const Strings& changes) {
  FullCommit version{commit_at_second(digit, digit, std::move(subject), {hash_of(parent)})};
  for (const auto& change : changes) {
    const auto contents = after(change, "=");
    const bool has_earlier = contains(contents, '>');
    version.changes.push_back({.path = std::string{before(change, "=")},
                               .earlier_content = std::string{has_earlier ? before(contents, ">") : ""},
                               .content = std::string{has_earlier ? after(contents, ">") : contents}});
  }
  return version;
}

} // namespace

TEST_CASE("reflog messages that mean a commit was made here") {
  for (const auto* message :
       {"commit: A", "commit:", "commit (initial): A", "commit (amend): A", "commit (merge): A",
        "cherry-pick: A", "revert: Revert A", "am: A", "merge side: Merge made by the 'ort' strategy.",
        "pull origin main: Merge made by the 'ort' strategy.", "rebase (continue): A",
        "rebase -i (continue): A"}) {
    CAPTURE(message);
    CHECK(tells_of_commit(message));
  }
  for (const auto* message : {"pull: Fast-forward", "merge side: Fast-forward", "rebase (pick): A (continue)",
                              "reset: moving to HEAD~1", "checkout: moving from a to b", "clone: from hub",
                              "cherry-pick: fast-forward", "export from jj", ""}) {
    CAPTURE(message);
    CHECK(!tells_of_commit(message));
  }
}

TEST_CASE("what a reflog proves of squashes") {
  struct Case {
    Strings steps;
    std::string_view folded; // into the last step's commit
  };
  const std::vector<Case> cases{
      {{"a commit (initial): A", "b commit: B", "c pull: Fast-forward"}, ""},
      {{"a commit: A", "b commit: B", "c commit (amend): B"}, ""},
      {{"a commit: A", "b commit: B", "c commit: C", "a reset: moving to HEAD~2", "d commit: Both"}, "cb"},
      {{"a commit: A", "b commit: B", "c commit: C", "a rebase (start): checkout a", "d rebase (pick): B",
        "e rebase (fixup): B"},
       "c"},
  };
  for (const auto& [steps, folded] : cases) {
    CAPTURE(steps);
    const auto reflog = reflog_of(steps);
    std::string found;
    for (const auto& hash : reflog.folded_into(reflog.lines().back())) {
      found += hash[0];
    }
    CHECK(found == folded);
  }
}

TEST_CASE("boundaries from a log and the calls that committed") {
  struct Case {
    git::Commits log;
    std::vector<Call> calls;
    std::string_view expected;
  };
  const auto fix = commit_at_second('a', 11, "Fix it");
  const std::vector<Case> cases{
      {{fix}, {}, "a"},
      {{fix}, {committing_call(1, 10, "git commit -F m", {"main aaaaaaa"})}, "a:1:output"},
      {{fix}, {committing_call(1, 10, "git commit -qm 'Fix it'")}, "a:1:message"},
      {{fix}, {committing_call(1, 10, "git commit -qm Other")}, "a"},
      {{fix}, {committing_call(1, 90, "git commit -qm 'Fix it'")}, "a"},
      {{fix}, {without_result(committing_call(1, 2, "git commit -qm 'Fix it'"))}, "a:1:message"},
      {{fix}, {without_result(committing_call(1, 2, "git commit -qm Other"))}, "a"},
      {{fix}, {without_result(committing_call(1, -900, "git commit -qm 'Fix it'"))}, "a"},
      {{fix}, {committing_call(1, 90, "git commit -m Lost", {"main bbbbbbb"})}, "a b:1:output"},
      {{fix}, {committing_call(1, 90, "cd /tmp && git init && git commit -m Lost", {"main bbbbbbb"})}, "a"},
      {{fix},
       {committing_call(1, 10, "git commit -m Draft", {"main bbbbbbb"}),
        committing_call(2, 90, "git commit --amend", {"main aaaaaaa"})},
       "a:2:output"},
      {{fix, commit_at_second('b', 11, "Fix it")}, {}, "b"},
      {{fix, commit_at_second('b', 11, "Fix it")},
       {committing_call(1, 10, "git commit", {"main aaaaaaa"})},
       "a:1:output"},
  };
  for (const auto& [log, calls, expected] : cases) {
    CAPTURE(expected);
    CHECK(placed({.committing_calls = calls, .log = log, .reflog_covers = [](Time /*time*/) {
                    return false;
                  }}) == expected);
  }
}

TEST_CASE("boundaries from a reflog") {
  const std::vector<HeadMove> moves{
      {.to = hash_of('a'), .time = at_second(11), .message = "commit: A"},
      {.to = hash_of('b'), .time = at_second(20), .message = "pull: Fast-forward"},
      {.to = hash_of('c'), .time = at_second(30), .message = "commit: C"}};
  CHECK(placed({.moves = moves}) == "a c");
  CHECK(placed({.moves = moves, .committing_calls = {committing_call(1, 29, "git commit -q -F -")}}) ==
        "a c:1:time");
}

TEST_CASE("the parts of a squash") {
  struct Case {
    FullCommit whole;
    std::string_view parts;
  };
  const std::vector candidates{version_of('a', '0', "A", {"x=1"}), version_of('b', 'a', "B", {"x=2", "y=1"}),
                               version_of('c', '0', "C", {"z=1"})};
  auto listing = version_of('f', '1', "Feature", {"z=7"});
  listing.listed_subjects = {"A", "C"};
  const auto by_another = [](FullCommit commit) {
    commit.author = "Other";
    return commit;
  };
  const std::vector<Case> cases{
      {version_of('f', '1', "Feature", {"x=2", "y=1"}), "ba"},
      {by_another(version_of('f', '1', "Feature", {"x=2", "y=1"})), "ba"},
      {by_another(version_of('f', '1', "The same bump", {"x=2", "y=5"})), ""},
      {by_another(version_of('f', '1', "Feature (#3)", {"x=2", "y=5"})), "ba"},
      {version_of('f', '1', "Feature", {"x=1>2", "y=1"}), "b"},
      {version_of('f', '1', "Feature", {"x=9"}), ""},
      {version_of('f', '1', "Feature", {"z=1", "p=1", "q=1"}), ""},
      {version_of('f', '1', "C (#3)", {"z=7"}), "c"},
      {listing, "c"},
  };
  for (const auto& [whole, parts] : cases) {
    std::string found;
    for (const auto* part : parts_of(whole, candidates)) {
      found += part->hash[0];
    }
    CHECK(found == parts);
  }
}

TEST_CASE("replies that say nothing of the task") {
  for (const auto* reply : {"yes", "Y", "Yes, please do.", "ok, let’s do this", "1+2", "go with option B",
                            "continue", "好的", "👍"}) {
    CAPTURE(reply);
    CHECK(is_bare_reply(reply));
  }
  for (const auto* task : {"fix lint", "yes, and add tests", "/review", "commit this", "why?", "修复测试"}) {
    CAPTURE(task);
    CHECK(!is_bare_reply(task));
  }
}

} // namespace cmdwake::commits
