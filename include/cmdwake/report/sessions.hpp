#pragma once

#include "cmdwake/timeline/timeline.hpp"

// Questions about sessions rather than calls.
namespace cmdwake::report {

struct SessionSummary {
  Session session;
  std::string label; // its unique prefix
  std::string title;
  std::string first_prompt;
  std::uint64_t prompts = 0;
  std::uint64_t calls = 0;
  std::uint64_t commands = 0;
  std::uint64_t failed = 0;
  std::uint64_t flagged = 0;
  Strings commits;
  Strings permission_modes;
  Strings sandboxes;
  Strings networks;
  bool asks_nobody = false; // in one of its permission modes
  bool unconfined = false;  // one of its sandbox modes confines nothing
  bool sandboxed = false;   // one of them confines
};

// Those that asked nobody and had no sandbox come first, and among equals the newest.
std::vector<const SessionSummary*> least_restrained_first(const std::vector<SessionSummary>& sessions);

// Adds calls up by their sessions.
class SessionTally {
public:
  void add(const analysis::Reading& reading);
  // Also lists a session of which no call was seen.
  void add_session(const std::string& id) { m_sessions.try_emplace(id); }
  // Oldest first.
  std::vector<SessionSummary> finish(store::Store& store);

private:
  std::map<std::string, SessionSummary> m_sessions;
  // Most calls have the context of the call before, and so its session.
  const analysis::Context* m_context = nullptr;
  SessionSummary* m_session = nullptr;
};

struct SessionList {
  std::vector<SessionSummary> sessions; // oldest first
  bool any_matched = false;             // even if a limit of 0 left them all out
  std::size_t idle = 0;                 // those that were left out for having made no call
  bool cut = false;                     // the limit is known to have left older ones out
};

enum class IdleSessions { listed, left_out };

// The sessions that match, with their matching calls added up. The question's limit counts sessions.
SessionList list_sessions(timeline::Question question, timeline::Timeline& timeline, IdleSessions idle);

// Why the record may lack some of this session; empty if nothing suggests that.
std::string_view doubt_about(const Session& session);

// The unique prefixes of the sessions that may be only partly recorded, by the reason.
using PartialSessions = std::map<std::string_view, Strings>;
PartialSessions partial_sessions(std::span<const SessionSummary> sessions);
PartialSessions partial_sessions(const std::set<std::string>& ids, store::Store& store);

} // namespace cmdwake::report
