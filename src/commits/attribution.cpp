#include "cmdwake/commits/attribution.hpp"

#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::commits {
namespace {

// A squash on a server is dated by its merge, after the review.
constexpr Duration k_usual_wait = 24h;
constexpr Duration k_review_wait = 7 * 24h;
constexpr Duration k_wait_after_sweep = 5min;

// The session's part, with this evidence unless it has better.
Part& part_of(const std::string& session, CommitEvidence evidence, const Boundary& commit,
              std::vector<Part>& parts) {
  const auto found = std::ranges::find(parts, session, &Part::session);
  if (found == parts.end()) {
    return parts.emplace_back(Part{session, {commit.move.to, commit.position, evidence}});
  }
  found->link.evidence = std::min(found->link.evidence, evidence);
  return *found;
}

} // namespace

std::vector<Link> links_of_call(std::span<const Link> links, const Moment& call, bool may_commit) {
  const std::span later{std::ranges::lower_bound(links, call, {}, &Link::position), links.end()};
  std::vector<Link> found;
  if (may_commit) {
    const auto end = std::ranges::upper_bound(later, Moment{call.time + k_usual_wait}, {}, &Link::position);
    std::copy_if(later.begin(), end, std::back_inserter(found),
                 [&](const Link& link) { return link.maker == call.id; });
  }
  const auto next = std::ranges::find_if(later, [&](const Link& link) { return link.after < call; });
  if (found.empty() && next != later.end()) {
    found.push_back(*next);
  }
  return found;
}

Duration wait_for(const Boundary& commit) {
  return names_pull_request(commit.move.subject()) ? k_review_wait : k_usual_wait;
}

Attribution::Attribution(std::span<const Boundary> commits, Moment last_own, SessionsAtWork sessions_at_work)
    : m_sessions_at_work(std::move(sessions_at_work)), m_last_own(last_own) {
  for (const auto& commit : commits) {
    if (commit.made_by() && !commit.made_here() && !commit.move.author.empty()) {
      m_authors[commit.maker->session].emplace(commit.position.time, commit.move.author);
    }
  }
}

void Attribution::add(Write write) {
  while (!m_writes.empty() && m_writes.front().write.moment.time < write.moment.time - k_review_wait - 1s) {
    const auto same_name = m_by_name.find(std::string{base_name(m_writes.front().write.path)});
    same_name->second.pop_front();
    if (same_name->second.empty()) {
      m_by_name.erase(same_name);
    }
    m_writes.pop_front();
  }
  auto& waiting = m_writes.emplace_back(Waiting{std::move(write)});
  m_by_name[std::string{base_name(waiting.write.path)}].push_back(&waiting);
}

// Newest first.
std::vector<Attribution::Waiting*> Attribution::waiting_for(const Boundary& commit,
                                                            const git::Change& change) {
  std::vector<Waiting*> found;
  const auto same_name = m_by_name.find(std::string{base_name(change.path)});
  if (same_name == m_by_name.end()) {
    return found;
  }
  const auto oldest = commit.position.time - wait_for(commit);
  const auto& writes = same_name->second;
  for (auto next = writes.rbegin(); next != writes.rend() && (*next)->write.moment.time >= oldest; ++next) {
    if (!(*next)->taken && work_tree_of((*next)->write, change.path)) {
      found.push_back(*next);
    }
  }
  return found;
}

// Whether the session made commits around that time, and all of them under other names.
bool Attribution::is_someone_elses(const std::string& session, const Boundary& commit) const {
  const auto authors = m_authors.find(session);
  if (authors == m_authors.end()) {
    return false;
  }
  const auto first = authors->second.lower_bound(commit.position.time - k_usual_wait);
  const auto last = authors->second.upper_bound(commit.position.time + k_usual_wait);
  return first != last &&
         std::none_of(first, last, [&](const auto& one) { return one.second == commit.move.author; });
}

bool Attribution::may_be_in(const Boundary& commit, const Write& write) const {
  if (commit.made_here()) {
    return write.moment <= commit.position;
  }
  return commit.made_by() || !is_someone_elses(write.session, commit);
}

// Whether it has written files that wait for another commit.
bool Attribution::has_other_work(const std::string& session, const Boundary& commit) const {
  const auto oldest = commit.position.time - k_usual_wait;
  for (auto next = m_writes.rbegin(); next != m_writes.rend() && next->write.moment.time >= oldest; ++next) {
    const auto& write = next->write;
    if (!next->taken && write.session == session && write.moment <= commit.position &&
        !write.path.ends_with('/')) {
      return true;
    }
  }
  return false;
}

void Attribution::add_makers_and_writers(const Boundary& commit, const git::Changes& changes,
                                         std::vector<Part>& parts) {
  if (commit.maker && (commit.ours || commit.made_by())) {
    part_of(commit.maker->session, commit.maker->evidence, commit, parts);
  }
  std::vector<FileWrites> files;
  for (const auto& change : changes) {
    auto& file = files.emplace_back(FileWrites{&change});
    for (const auto* waiting : waiting_for(commit, change)) {
      if (may_be_in(commit, waiting->write)) {
        file.writes.push_back(&waiting->write);
      }
    }
    drop_onlookers(file.writes);
  }
  for (const auto* write : writes_held_by(commit, files)) {
    const auto evidence =
        write->observed && commit.made_here() ? CommitEvidence::head : CommitEvidence::files;
    part_of(write->session, evidence, commit, parts).writing_calls.push_back(write->moment.id);
  }
}

// The session that has just run a formatter, a patch or the like over files which it does not name.
void Attribution::add_sweeper(const Boundary& commit, const git::Changes& changes, std::vector<Part>& parts) {
  const auto sweeps = m_by_name.find("");
  const bool only_changes_files =
      std::ranges::count(changes, ChangeKind::changed, &git::Change::kind) == std::ssize(changes);
  if (sweeps == m_by_name.end() || changes.empty() || !only_changes_files) {
    return;
  }
  const auto& last = sweeps->second.back()->write;
  if (commit.position.time - last.moment.time <= k_wait_after_sweep && may_be_in(commit, last)) {
    part_of(last.session, CommitEvidence::time, commit, parts);
  }
}

// The sessions that were at work since the last commit of ours, and of which nothing else tells.
void Attribution::add_bystanders(const Boundary& commit, const git::Changes& changes,
                                 std::vector<Part>& parts) {
  const auto has_evidence = [](const Part& part) { return part.link.evidence != CommitEvidence::time; };
  const auto has_part = [&](const std::string& session) {
    return std::ranges::count(parts, session, &Part::session) != 0;
  };
  const auto sessions = m_sessions_at_work(m_last_own, commit.position);
  const bool is_known_work_of_others = !parts.empty() && !changes.empty();
  for (const auto& [session, observed] : sessions) {
    if (!observed || !commit.made_here()) {
      continue;
    }
    if (!is_known_work_of_others || has_part(session) || !has_other_work(session, commit)) {
      part_of(session, CommitEvidence::head, commit, parts);
    }
  }
  if (std::ranges::any_of(parts, has_evidence)) {
    return;
  }
  for (const auto& [session, observed] : sessions) {
    if (!has_part(session)) {
      part_of(session, CommitEvidence::time, commit, parts).link.after = m_last_own;
    }
  }
}

std::vector<Part> Attribution::parts_in(const Boundary& commit, const git::Changes& changes) {
  std::vector<Part> parts;
  add_makers_and_writers(commit, changes, parts);
  if (parts.empty() && !commit.ours) {
    add_sweeper(commit, changes, parts);
  }
  if (commit.ours) {
    add_bystanders(commit, changes, parts);
    m_last_own = commit.position;
  }
  for (auto& part : parts) {
    if (commit.maker && commit.maker->session == part.session) {
      part.link.maker = commit.maker->call;
    }
  }
  pass_over(commit, changes);
  return parts;
}

void Attribution::pass_over(const Boundary& commit, const git::Changes& changes) {
  for (const auto& change : changes) {
    for (auto* waiting : waiting_for(commit, change)) {
      waiting->taken = waiting->write.moment <= commit.position;
    }
  }
}

} // namespace cmdwake::commits
