#include "cmdwake/commits/boundaries.hpp"

#include "cmdwake/commits/committing_call.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cmdwake::commits {

namespace {

using Source = Boundary::Source;

// How far a clock that counts whole seconds may be from ours.
constexpr Duration k_clock_slack = 2s;

// Calls are placed by when a commit was authored, since a rebase changes its other time.
HeadMove move_for(const git::CommitDetails& commit) {
  return {.to = commit.hash,
          .time = commit.authored,
          .author = commit.author,
          .message = "commit: " + commit.subject};
}

void attribute(Boundary& boundary, const Call& call, CommitEvidence evidence) {
  boundary.maker = {call.id, call.session, call.branch, evidence};
  // What hooks saw may show that calls which started later still came before the commit.
  const bool seen = boundary.move.not_before && !call.time_estimated;
  if (!seen || boundary.position.time <= call.time) {
    boundary.position = moment_of(call);
  }
}

// For a move of HEAD that gives no reason: whether it led to a commit that had just been made, and not to
// one that was fetched or checked out.
bool was_just_made(const git::CommitDetails& commit, const HeadMove& move) {
  const auto earliest = move.message.empty() ? move.not_before.value_or(move.time) : move.time;
  if (commit.time + k_clock_slack > earliest && commit.time <= move.time + k_clock_slack) {
    return true;
  }
  const bool follows_old_head = std::ranges::count(commit.parents, move.from) != 0;
  return !move.message.empty() && follows_old_head && commit.author == move.author;
}

// Puts the accounts together, from the best to the worst.
class Placing {
public:
  explicit Placing(const Accounts& accounts) : m_accounts(accounts) {}

  std::vector<Boundary> run() {
    add_moves();
    add_log();
    add_printed_commits();
    find_makers_by_output();
    find_makers_by_time(CommitEvidence::message);
    add_missing_commits();
    find_makers_by_time(CommitEvidence::time);
    drop_spare_versions();
    std::ranges::stable_sort(m_boundaries, {}, &Boundary::position);
    return std::move(m_boundaries);
  }

private:
  Boundary& add(HeadMove move, Source source) {
    m_by_hash.insert_or_assign(move.to, m_boundaries.size());
    const Moment position{move.position()};
    return m_boundaries.emplace_back(Boundary{position, std::move(move), source});
  }

  Boundary* find(std::string_view prefix) {
    const auto found = m_by_hash.lower_bound(prefix);
    if (found == m_by_hash.end() || !found->first.starts_with(prefix)) {
      return nullptr;
    }
    return &m_boundaries[found->second];
  }

  static bool gives_no_reason(const HeadMove& move) {
    return is_from_other_tool(move.message) && !move.from.empty();
  }

  void add_moves() {
    Strings doubtful;
    for (const auto& move : m_accounts.moves) {
      if (gives_no_reason(move)) {
        doubtful.push_back(move.to);
      }
    }
    const auto commits = m_accounts.details_of(doubtful);
    std::map<std::string_view, const git::CommitDetails*> by_hash;
    for (const auto& commit : commits) {
      by_hash.emplace(commit.hash, &commit);
    }
    for (auto move : m_accounts.moves) {
      const bool cannot_be_checked = move.message.empty() && move.not_before && !m_accounts.repository_exists;
      if (move.makes_commit() || cannot_be_checked) {
        add(std::move(move), Source::work_tree);
        continue;
      }
      const auto commit = by_hash.find(move.to);
      if (gives_no_reason(move) && commit != by_hash.end() && was_just_made(*commit->second, move) &&
          find(move.to) == nullptr) {
        move.message = "commit: " + commit->second->subject;
        move.author = commit->second->author;
        add(std::move(move), Source::work_tree);
      }
    }
  }

  void add_log() {
    for (const auto& commit : m_accounts.log) {
      if (find(commit.hash) == nullptr) {
        add(move_for(commit), Source::log);
      }
    }
  }

  // Commits that the repository has, though no branch leads to them.
  void add_printed_commits() {
    Strings unexplained;
    for (const auto& call : m_accounts.committing_calls) {
      for (const auto& line : call.commit_lines) {
        if (find(after(line, " ")) == nullptr && commits_at_home(call, line)) {
          unexplained.emplace_back(after(line, " "));
        }
      }
    }
    for (const auto& commit : m_accounts.details_of(unexplained)) {
      add(move_for(commit), Source::log);
    }
  }

  void find_makers_by_output() {
    for (const auto& call : m_accounts.committing_calls) {
      for (const auto& line : call.commit_lines) {
        auto* boundary = find(after(line, " "));
        if (boundary == nullptr || boundary->maker) {
          continue;
        }
        // Output may repeat the line of a commit that hooks saw arrive earlier.
        const bool came_earlier =
            is_hooked(call) && boundary->move.not_before && boundary->move.noticed < call.time;
        // The log has one version of a commit, and that belongs where its work was done.
        const bool is_replay = boundary->source == Source::log && replays(call, boundary->move);
        if (!came_earlier && !is_replay) {
          attribute(*boundary, call, CommitEvidence::output);
          m_makers.insert(call.id);
        }
      }
    }
  }

  // For `git commit -q`, output that was cut or thrown away, and commits that a rebase gave another hash.
  // With `message`, the command must also hold the commit's subject.
  void find_makers_by_time(CommitEvidence evidence) {
    constexpr std::ptrdiff_t k_nearby = 16;
    const auto& calls = m_accounts.committing_calls;
    for (auto& boundary : m_boundaries) {
      const auto last = std::ranges::upper_bound(calls, boundary.position.time + 1s, {}, &Call::time);
      const auto first = last - std::min(k_nearby, last - calls.begin());
      for (auto call = first; call != last && !boundary.maker; ++call) {
        const bool is_in_time =
            happened_during(boundary.move, *call) ||
            (evidence == CommitEvidence::message && may_have_been_running(*call, boundary.move));
        if (is_in_time && may_have_made(*call, boundary, evidence)) {
          attribute(boundary, *call, evidence);
          m_makers.insert(call->id);
        }
      }
    }
  }

  bool may_have_made(const Call& call, const Boundary& boundary, CommitEvidence evidence) const {
    if (evidence == CommitEvidence::message) {
      return gives_subject(call, boundary.move.subject());
    }
    // Where only clocks tell, one call stands for one commit.
    return is_hooked(call) ||
           (call.commit_lines.empty() && call.outcome != Outcome::failed && !m_makers.contains(call.id));
  }

  std::set<std::string, std::less<>> printed_subjects(const Call& call) const {
    std::set<std::string, std::less<>> subjects;
    if (!call.commit_lines.empty()) {
      const auto output = m_accounts.output_of(call);
      for (const auto& line : call.commit_lines) {
        subjects.insert(printed_subject(output, after(line, " ")));
      }
    }
    return subjects;
  }

  // A commit that was amended, squashed on a server or never pushed is in no other clone.
  void add_missing_commits() {
    for (std::size_t index = 0; index < m_boundaries.size(); ++index) {
      if (m_boundaries[index].source == Source::log) {
        m_by_subject.emplace(m_boundaries[index].move.subject(), index);
        m_by_author_time.emplace(m_boundaries[index].move.time, index);
      }
    }
    std::vector<const Call*> unexplained;
    for (const auto& call : m_accounts.committing_calls) {
      const bool has_news = !call.commit_lines.empty() && !m_accounts.reflog_covers(call.time);
      if (has_news && !m_makers.contains(call.id) && !take_as_amend(call)) {
        unexplained.push_back(&call);
      }
    }
    for (const auto* call : unexplained) {
      if (!began_later_version(*call)) {
        add_missing_commits_of(*call);
      }
    }
  }

  // An amend keeps the author time, so the commit that the repository has may seem older than it is.
  bool take_as_amend(const Call& call) {
    if (!contains(call.command, "--amend")) {
      return false;
    }
    for (const auto& subject : printed_subjects(call)) {
      for (auto [entry, end] = m_by_subject.equal_range(subject); entry != end; ++entry) {
        auto& boundary = m_boundaries[entry->second];
        const bool is_recent = boundary.position.time <= call.time && call.time - boundary.move.time < 24h;
        const bool hash_was_printed = boundary.maker && boundary.maker->evidence == CommitEvidence::output;
        if (is_recent && !hash_was_printed) {
          attribute(boundary, call, CommitEvidence::message);
          return true;
        }
      }
    }
    return false;
  }

  // Whether a commit that the repository has was first made by this call, and then amended by its session or
  // reworded. The call then leads to that one.
  bool began_later_version(const Call& call) {
    const auto first = m_by_author_time.lower_bound(std::chrono::floor<std::chrono::seconds>(call.time));
    const auto last = m_by_author_time.upper_bound(call.ended.value_or(call.time));
    return std::any_of(first, last, [&](const auto& entry) {
      const auto& boundary = m_boundaries[entry.second];
      return boundary.maker && boundary.maker->session == call.session;
    });
  }

  void add_missing_commits_of(const Call& call) {
    const auto output = m_accounts.output_of(call);
    for (const auto& line : call.commit_lines) {
      const auto hash = after(line, " ");
      if (find(hash) == nullptr && commits_at_home(call, line)) {
        auto& boundary = add({.to = std::string{hash},
                              .time = call.time,
                              .message = "commit: " + printed_subject(output, hash)},
                             Source::output);
        attribute(boundary, call, CommitEvidence::output);
      }
    }
  }

  // Old branches keep earlier versions of a rebased commit. Those whose hash was printed stay, or else the
  // newest.
  void drop_spare_versions() {
    using Identity = std::tuple<Time, std::string, std::string>;
    const auto identity_of = [](const Boundary& boundary) {
      return Identity{boundary.move.time, boundary.move.author, boundary.move.message};
    };
    const auto was_printed = [](const Boundary& boundary) {
      return boundary.maker && boundary.maker->evidence == CommitEvidence::output;
    };
    std::map<Identity, std::string> kept;
    for (const auto& boundary : m_boundaries) {
      if (boundary.source == Source::log) {
        auto& hash = kept[identity_of(boundary)];
        if (hash.empty() || !was_printed(*find(hash))) {
          hash = boundary.move.to;
        }
      }
    }
    std::erase_if(m_boundaries, [&](const Boundary& boundary) {
      return boundary.source == Source::log && !was_printed(boundary) &&
             kept.at(identity_of(boundary)) != boundary.move.to;
    });
  }

  const Accounts& m_accounts;
  std::vector<Boundary> m_boundaries;
  std::map<std::string, std::size_t, std::less<>> m_by_hash;
  std::multimap<std::string, std::size_t> m_by_subject; // these two have only the commits from the log
  std::multimap<Time, std::size_t> m_by_author_time;
  std::set<Seq> m_makers;
};

} // namespace

std::optional<Seq> Boundary::made_by() const {
  if (!maker || (maker->evidence == CommitEvidence::time && !made_here())) {
    return std::nullopt;
  }
  return maker->call;
}

bool names_pull_request(std::string_view subject) {
  const auto ending = subject.substr(std::min(subject.rfind(" ("), subject.size()));
  return ending.ends_with(')') && starts_with_any(ending, {" (#", " (!", " (pull request #"});
}

std::vector<Boundary> place_boundaries(const Accounts& accounts) {
  return Placing{accounts}.run();
}

} // namespace cmdwake::commits
