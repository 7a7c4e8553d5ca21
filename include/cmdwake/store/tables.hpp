#pragma once

#include "cmdwake/model/call.hpp"
#include "cmdwake/model/commit.hpp"
#include "cmdwake/model/permissions.hpp"
#include "cmdwake/model/prompt.hpp"
#include "cmdwake/model/run.hpp"
#include "cmdwake/model/session.hpp"
#include "cmdwake/store/database.hpp"
#include "cmdwake/store/erasure.hpp"

#include <span>

namespace cmdwake::store {

// Reads and writes single rows of the derived tables.
class Tables {
public:
  explicit Tables(Database& database) : m_database(database) {}

  std::optional<Call> call(Seq id);
  void put(const Call& call);
  // How many calls have an id in this range, the first not included.
  std::uint64_t count_calls(Seq after, Seq last);

  std::optional<Session> session(std::string_view id);
  void put(const Session& session);
  std::vector<Session> sessions(Time since, Time until);
  bool has_several_hosts();
  std::optional<Time> first_call_in(std::string_view repo);
  // In order. An empty id stands for the calls of no known session.
  std::vector<Moment> calls_of(std::string_view session);
  // The others that may have changed files while it ran, and so some of those that it lists.
  std::vector<Seq> calls_overlapping(const Call& call);
  // The folders in which the repository's sessions started, sorted.
  Strings starting_folders(std::string_view repo);
  // Up to `limit` ids that start with the prefix.
  Strings sessions_starting(std::string_view prefix, int limit);
  // The shortest prefix of at least eight characters that no other session shares.
  std::string unique_prefix(std::string_view id);

  bool has_sandboxed_call(std::string_view session);

  std::string prompt_text(Seq id);
  // Both by time.
  std::vector<Prompt> prompts(std::string_view session);
  // The last that the person chose, or else the last that its client made up. Empty if there is none.
  std::string saved_title(std::string_view session);
  std::optional<Time> first_call_of(std::string_view session);
  std::vector<Permissions> permissions(std::string_view session);

  // A gap that belongs to no session or agent counts for all.
  std::vector<Gap> gaps(Time since, Time until, std::string_view agent, std::string_view session);
  // The latest time before which a prune erased anything.
  std::optional<Time> pruned_before();
  std::vector<ErasureNote> erasures();
  // The number of the last erasure event; 0 if there is none.
  Seq last_erasure();
  // The latest erasure that changed one of these events.
  std::optional<ErasureNote> erasure_of(std::span<const Seq> events);
  std::vector<Run> runs(std::string_view session);

  std::vector<Workplace> workplaces(std::string_view repo);
  std::optional<HeadObservation> last_observation(const Workplace& place);
  // In the order in which they happened.
  std::vector<HeadMove> moves(const Workplace& place, Time from);
  // From when to when hooks have watched the place's reflog.
  std::optional<std::pair<Time, Time>> watched(const Workplace& place);
  // `hash` may be abbreviated.
  std::vector<HeadMove> moves_to(const Workplace& place, std::string_view hash);
  std::vector<Call> committing_calls(const Workplace& place, Time from);
  // Those that made a call in the place between two moments, the first not included.
  std::vector<Presence> sessions_at_work(const Workplace& place, const Moment& from, const Moment& to);
  // The first and the last commit that hooks saw there as HEAD.
  Strings heads_seen(const Workplace& place);
  // The repository of a call that printed this hash for a commit of its own, and the hash as it printed it.
  std::optional<std::pair<std::string, std::string>> announcement(std::string_view hash);

private:
  template <typename... Values>
  std::vector<HeadMove> moves_where(const Workplace& place, std::string_view condition,
                                    const Values&... values);

  Database& m_database;
};

} // namespace cmdwake::store
