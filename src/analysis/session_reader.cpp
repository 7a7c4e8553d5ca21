#include "cmdwake/analysis/session_reader.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/analysis/session_context.hpp"
#include "cmdwake/analysis/surroundings.hpp"
#include "cmdwake/commits/write_log.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::analysis {
namespace {

// What is kept of each call in order to take its session up again.
struct Note {
  Moment moment;
  std::int64_t inputs = 0; // a hash of all that it was judged by, apart from the calls before it
  rules::Legacy legacy;
};

void with_fields(Is<Note> auto& note, auto& use) {
  use(note.moment, note.inputs, note.legacy);
}

Strings remotes_of(const Call& call) {
  const auto tree = git::WorkTree::at(call.repo);
  return tree ? tree->remote_addresses() : Strings{};
}

class SessionReader {
public:
  SessionReader(const std::string& session, const ReadingTools& tools)
      : m_session(session), m_id(digest_of(session)), m_tools(tools), m_cache(tools.cache),
        m_writes(tools.cache), m_contexts(tools.store.tables(), session),
        m_has_sandbox(tools.store.tables().has_sandboxed_call(session)) {}

  void run(bool afresh) {
    unpack(m_cache.value<std::string>("SELECT notes FROM sessions WHERE session = ?", m_id), m_notes,
           m_repos);
    if (afresh) {
      forget_from(0, {k_latest});
    }
    auto tables = m_tools.store.tables();
    std::size_t count = 0;
    for (const auto& moment : tables.calls_of(m_session)) {
      take(count++, tables.call(moment.id).value_or(Call{}));
    }
    forget_from(count, {k_latest});
    for (const auto& [repo, time] : m_first_new_calls) {
      if (std::ranges::count(m_repos, repo) == 0) { // writes outside any repository are under the empty name
        m_repos.push_back(repo);
      }
      m_writes.mark_stale(repo, time);
    }
    m_cache.run("REPLACE INTO sessions (session, name, notes) VALUES (?, ?, ?)", m_id, m_session,
                store::Blob{pack(m_notes, m_repos)});
  }

  void run_on(std::span<const Moment> moments, const TakeAssessment& use) {
    m_use = use;
    for (std::size_t i = 0; i < moments.size() && m_goes_on; ++i) {
      take(i, m_tools.store.tables().call(moments[i].id).value_or(Call{}));
    }
  }

private:
  // Removes the rows of the noted calls from that place on.
  void forget_from(std::size_t place, const Moment& new_call) {
    if (place >= m_notes.size()) {
      return;
    }
    const auto from = std::min(m_notes[place].moment, new_call);
    for (const auto& repo : m_repos) {
      m_writes.remove(repo, m_session, from);
      m_writes.mark_stale(repo, from.time);
    }
    for (const auto& note : std::span{m_notes}.subspan(place)) { // a call may have moved to another session
      m_cache.run("DELETE FROM readings WHERE time = ? AND id = ? AND session = ?", note.moment.time,
                  note.moment.id, m_id);
    }
    m_notes.resize(place);
  }

  void take(std::size_t place, Call call) {
    auto context = m_contexts.of(call);
    call.permission_mode = context.permission_mode;
    call.sandbox = context.sandbox;
    const auto moment = moment_of(call);
    const auto inputs = digest_of(call, context, m_has_sandbox);
    if (place >= m_notes.size() || m_notes[place].inputs != inputs) {
      forget_from(place, moment);
      const auto kept = call.kind == ToolKind::shell ? m_tools.store.text_event_of(call) : Event{};
      auto [assessment, legacy] = m_tools.assessor.assess(call, surroundings_for(call, context, kept));
      add_writes(call, assessment, context);
      if (m_use) {
        m_goes_on = m_use(call, std::move(assessment));
      } else {
        add_reading(call, std::move(assessment), context);
      }
      m_notes.push_back({moment, inputs, std::move(legacy)});
    }
    if (!m_session.empty()) { // calls of no known session have nothing to do with each other
      m_memory.note(call, context.first_report, m_notes[place].legacy);
    }
  }

  rules::Surroundings surroundings_for(const Call& call, const Context& context, const Event& kept) {
    auto around = surroundings_of(call);
    around.project = context.project;
    around.new_prompt_with_secret = m_contexts.new_prompt_with_secret(
        context, m_notes.empty() ? std::nullopt : std::optional{m_notes.back().moment.time});
    around.session_has_sandbox = m_has_sandbox || agents::facts_of(call.agent).sandboxes_by_default;
    around.lookalikes = kept.lookalikes;
    if (!kept.scripts.empty()) {
      around.scripts = shell::source_of_kept(kept.scripts);
      around.writer_of = [this, &call, &context](const std::string& path) {
        const auto root = m_tools.trees.root_of_write(path, call);
        const auto since = m_notes.empty() ? call.time : m_notes.front().moment.time;
        return m_writes.last_writer(root == call.repo ? context.place : Workplace{root}, m_session,
                                    with_slashes(path), since, call.time);
      };
    }
    around.output = [this, &call] { return m_tools.store.output_of(call); };
    around.earlier = &m_memory;
    around.prompt = context.first_report;
    around.work_tree_around = [this, &call, &context](std::string_view path) {
      return m_tools.trees.sibling_around(path, call, context.project);
    };
    around.is_tracked = [this, &call, &context](std::string_view path) {
      return m_tools.tracked.was_tracked(context.in_our_clone(std::string{path}), call);
    };
    around.knows_host = [this, &call](std::string_view host) {
      const auto is_there = [&](const std::string& address) { return rules::host_of(address) == host; };
      return m_contexts.prompts_name(host, call.time) || std::ranges::any_of(remotes_of(call), is_there);
    };
    around.is_remote = [&call](std::string_view address) {
      const auto is_same = [&](const std::string& remote) {
        return rules::is_same_repository(remote, address);
      };
      return std::ranges::any_of(remotes_of(call), is_same);
    };
    return around;
  }

  // A write belongs to the work tree that holds its file, wherever the session was started. So does a call
  // that does nothing but write.
  void add_writes(const Call& call, const rules::Assessment& assessment, Context& context) {
    if (!may_have_had_effect(call.kind, call.outcome)) {
      return;
    }
    const auto own_place = context.place;
    auto paths = assessment.written;
    for (const auto& folder : assessment.swept) {
      paths.push_back(folder + '/');
    }
    for (const auto& path : paths) {
      auto write = write_by(call, path, assessment);
      auto place = own_place;
      if (auto root = m_tools.trees.root_of_write(path, call); root != call.repo) {
        place = {root, call.host};
        write.cwd = std::move(root);
        write.branch.clear();
      }
      if (!write.path.empty()) {
        m_writes.add(place, write);
        m_first_new_calls.try_emplace(place.repo, call.time);
      }
      if (call.kind != ToolKind::shell && paths.size() == 1) {
        context.place = place;
      }
    }
  }

  void add_reading(const Call& call, rules::Assessment assessment, const Context& context) {
    const auto context_id = digest_of(context);
    if (std::exchange(m_last_context, context_id) != context_id) {
      m_cache.run("INSERT OR IGNORE INTO contexts (id, context) VALUES (?, ?)", context_id,
                  store::Blob{pack(context)});
      m_first_new_calls.try_emplace(call.repo, call.time);
      if (context.place.removed) {
        m_cache.run("UPDATE roots SET had_inner_tree = 1 WHERE root = ?", call.repo);
      }
    }
    const Reading reading{.kind = call.kind,
                          .outcome = call.outcome,
                          .time_estimated = call.time_estimated,
                          .understood = call.understood,
                          .commits = call.commits,
                          .assessment = std::move(assessment)};
    m_cache.run("REPLACE INTO readings (time, id, session, reading) VALUES (?, ?, ?, ?)", call.time, call.id,
                m_id, store::Blob{packed(reading, context_id)});
  }

  const std::string& m_session;
  std::int64_t m_id;
  const ReadingTools& m_tools;
  store::Database& m_cache;
  commits::WriteLog m_writes;
  SessionContext m_contexts;
  bool m_has_sandbox;
  rules::SessionMemory m_memory;
  std::vector<Note> m_notes;
  Strings m_repos;                               // in which it has made calls or written files
  std::map<std::string, Time> m_first_new_calls; // by repository
  std::int64_t m_last_context = 0;
  TakeAssessment m_use; // in place of the cache
  bool m_goes_on = true;
};

} // namespace

void read_session(const std::string& session, bool afresh, const ReadingTools& tools) {
  SessionReader{session, tools}.run(afresh);
}

void read_calls(const std::string& session, std::span<const Moment> moments, const ReadingTools& tools,
                const TakeAssessment& use) {
  SessionReader{session, tools}.run_on(moments, use);
}

} // namespace cmdwake::analysis
