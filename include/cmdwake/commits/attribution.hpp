#pragma once

#include "cmdwake/commits/claims.hpp"
#include "cmdwake/model/session.hpp"

#include <deque>
#include <map>
#include <unordered_map>

namespace cmdwake::commits {

// A commit, as one that a session had a part in.
struct Link {
  std::string hash;
  Moment position;
  CommitEvidence evidence = CommitEvidence::time;
  Moment after{k_earliest, 0}; // only later calls led to it
  Seq maker = 0;               // the session's call that made it, if one did
};

struct Part {
  std::string session;
  Link link;
  std::vector<Seq> writing_calls; // those that wrote the commit's files
};

// The commits that a call made, or else the one that it led to: the next that its session had a part in.
// `links` are its session's, in order.
std::vector<Link> links_of_call(std::span<const Link> links, const Moment& call, bool may_commit);

// How long a write may wait for this commit.
Duration wait_for(const Boundary& commit);

// Works out which sessions had a part in each commit of one workplace, in one pass from the oldest commit on.
// docs/commits.md gives the rules. All that it carries from one commit to the next is which writes still wait
// for theirs, so the pass can be taken up anywhere, given the writes and commits of the `wait_for` before.
class Attribution {
public:
  using SessionsAtWork = std::function<std::vector<Presence>(const Moment& after, const Moment& until)>;

  // `last_own` is the position of the last commit of ours before the first that `parts_in` is asked about.
  Attribution(std::span<const Boundary> commits, Moment last_own, SessionsAtWork sessions_at_work);

  // In order, and before each commit all up to a second after it, since a commit's time is cut to whole
  // seconds.
  void add(Write write);
  std::vector<Part> parts_in(const Boundary& commit, const git::Changes& changes);
  // For a commit whose parts are known.
  void pass_over(const Boundary& commit, const git::Changes& changes);

private:
  struct Waiting {
    Write write;
    bool taken = false; // its file has been committed since
  };

  std::vector<Waiting*> waiting_for(const Boundary& commit, const git::Change& change);
  bool may_be_in(const Boundary& commit, const Write& write) const;
  bool is_someone_elses(const std::string& session, const Boundary& commit) const;
  bool has_other_work(const std::string& session, const Boundary& commit) const;
  void add_makers_and_writers(const Boundary& commit, const git::Changes& changes, std::vector<Part>& parts);
  void add_sweeper(const Boundary& commit, const git::Changes& changes, std::vector<Part>& parts);
  void add_bystanders(const Boundary& commit, const git::Changes& changes, std::vector<Part>& parts);

  SessionsAtWork m_sessions_at_work;
  Moment m_last_own;
  std::deque<Waiting> m_writes;
  std::unordered_map<std::string, std::deque<Waiting*>> m_by_name;   // of the file
  std::map<std::string, std::multimap<Time, std::string>> m_authors; // of each session's own commits
};

} // namespace cmdwake::commits

namespace cmdwake {

void with_fields(Is<commits::Part> auto& part, auto& use) {
  auto& link = part.link;
  use(part.session, link.hash, link.position, link.evidence, link.after, link.maker, part.writing_calls);
}

} // namespace cmdwake
