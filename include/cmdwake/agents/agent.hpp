#pragma once

#include "cmdwake/agents/setup.hpp"
#include "cmdwake/model/agent_paths.hpp"
#include "cmdwake/model/call.hpp"
#include "cmdwake/model/session.hpp"
#include "cmdwake/sources/format.hpp"

#include <span>

// To add an agent, in src/agents/NAME:
//
// 1. Write a reader for each thing that it emits: hook payloads, a stream, saved sessions. Most derive from
//    SessionReader, or from HookReader if the payloads have the usual form, and list their tools in a
//    ToolTable. Give events ids that are the same at each reading, and leave an outcome unknown unless the
//    record shows it. Hand each unknown kind of record to Context::pass_over.
// 2. Write its Setup, from SharedFileSetup, OwnFileSetup or PluginSetup. If a failing hook would deny the
//    agent's call, wrap the command in never_failing.
// 3. Derive from Agent, and add it to all() in registry.cpp. The commands' help and completions follow.
// 4. Put real captures in tests/samples/NAME, and what really happened in true-outcomes.txt. List each reader
//    in tests/properties, which gives it a fuzzer. If the client runs offline, add it to tests/clients.
// 5. Add its row to docs/recording.md.
namespace cmdwake::agents {

// How to read the sessions in an agent's SQLite database. Such a database may also hold login tokens, so
// these queries are all that is ever run on it. A "record" is JSON text for the agent's readers.
struct SessionQueries {
  std::string_view table; // they apply to a database that has this table
  // Gives the id and the record of session ?1 and of its sub-agents, or of all if that is null. Oldest first.
  std::string_view sessions;
  // Gives the time of the last change and the record for each row of session ?1 that changed at ?2 or later.
  std::string_view records;
};

// How an agent shows the person a hook's words at the end of a turn.
enum class NoticeForm { none, plain, markdown };

// All that is particular to one coding agent. No code outside src/agents names one.
class Agent {
public:
  struct Traits {
    std::string_view id;              // in the store and on the command line; also its program's name
    std::string_view title;           // for people
    std::string_view folder_variable; // the environment variable that moves its folder
    std::string_view readable_files;  // for the help of `import`
    std::string_view log_noun;        // what it calls a saved session
    std::string_view log_lifetime;    // a warning, if it deletes them

    std::string_view unasked_modes;    // permission modes that ask nobody, space-separated
    std::string_view unconfined_modes; // sandbox modes that confine nothing
    bool sandboxes_by_default = false;
    bool uses_powershell_on_windows = false;
    std::string_view stream_command; // what prints its stream, given a prompt
    std::string_view stream_lacks;   // a warning, if its stream leaves calls out
    std::string_view resume_command; // what resumes a session, given its id as one more word
    NoticeForm notices = NoticeForm::plain;
    bool is_always_installed = false; // by a bare `install`, even if it is not on the machine yet
  };

  Agent(const Traits& its_facts, const Setup& its_setup, sources::Formats its_formats)
      : facts(its_facts), setup(its_setup), formats(std::move(its_formats)) {}
  virtual ~Agent() = default;

  // Where it saves sessions, whether they exist or not. A database that lies apart is named itself.
  virtual Strings log_folders() const = 0;
  // Empty unless it keeps the titles apart from the sessions.
  virtual std::string file_of_titles() const { return {}; }
  // Whether a file in those folders is a saved session, though its name does not end in ".jsonl".
  virtual bool has_log_name(std::string_view /*path*/) const { return false; }
  // Whether a file or folder that lies among its logs is something else.
  virtual bool is_no_log(std::string_view /*path*/) const { return false; }
  // For a session that is spread over many files: those to read after this one, in order.
  virtual Strings rest_of_log(const std::string& /*path*/) const { return {}; }
  // The folder in which a saved session ran, if only the place of its file says so.
  virtual std::string cwd_of_log(const std::string& /*path*/) const { return {}; }
  virtual std::span<const SessionQueries> session_queries() const { return {}; }
  // The saved files of a live session, its own first and then those of its sub-agents.
  virtual Strings logs_of(const sources::SessionFile& session, const Deadline& /*deadline*/) const {
    return {session.path};
  }

  // Those that the rules should know.
  virtual AgentPaths paths() const = 0;

  // What a hook prints in order to hold up the call that it was told of. Nothing if that cannot be done.
  virtual std::optional<std::string> guard_reply(const Event& start, std::string_view doubt) const = 0;

  // Whether the person, and not the model, is shown the reply to the hook that reported this end of a turn.
  virtual bool can_notify_at(const Event& /*end*/) const { return facts.notices != NoticeForm::none; }
  virtual std::string notice_reply(std::string_view notice) const;

  // Whether it is on this machine. A folder tells too, unless a bare `install` would have made that.
  virtual bool is_present() const;

  const Traits facts;
  const Setup& setup;
  const sources::Formats formats; // of its hook payloads, streams and saved sessions
};

std::span<const Agent* const> all();
// Null for an id that only a later release knows.
const Agent* find(std::string_view id);
// That agent's facts, or blank ones.
const Agent::Traits& facts_of(std::string_view id);

// One fact of every agent, as in `each(&Agent::Traits::id)`. Empty ones are left out.
Strings each(std::string_view Agent::Traits::*fact);

// The values of a call's `agent`: the ids, and one for hook payloads that are no known agent's.
Strings recorded_ids();

// What all agents add together.
const sources::Formats& formats();
const AgentPaths& paths();
Strings log_folders();
bool has_log_name(std::string_view path);
bool is_no_log(std::string_view path);
Strings rest_of_log(const std::string& path);
std::string cwd_of_log(const std::string& path);
// Whether the call's command is PowerShell's and not that of a POSIX shell.
bool runs_powershell(const Call& call);
// The shell command that resumes the session, in its folder. Empty if the agent would not know its id.
std::string resume_command(const Session& session);
bool asks_nobody(std::string_view permission_mode);
bool confines_nothing(std::string_view sandbox_mode);

} // namespace cmdwake::agents
