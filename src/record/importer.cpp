#include "cmdwake/record/importer.hpp"

#include "cmdwake/record/placer.hpp"
#include "cmdwake/record/run_matcher.hpp"
#include "cmdwake/store/store.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <future>
#include <thread>

namespace cmdwake::record {
namespace {

// A transaction of this size holds the lock for some tens of milliseconds.
constexpr std::size_t k_batch_events = 800;
constexpr std::size_t k_batch_bytes = std::size_t{4} << 20U;
constexpr std::int64_t k_index_batch = 1000;

// Some of one file's events.
struct Piece {
  std::vector<Event> events;
  bool ends_file = false;
  std::int64_t cursor = 0;
  std::string state; // to remember if the whole file was read without a problem
};

// The half of an import that holds the lock. It runs beside the half that reads.
class Storing {
public:
  Storing(Recorder& recorder, bool ties_to_repo) : m_recorder(recorder), m_ties(ties_to_repo) {}

  void store(std::vector<Piece> pieces) {
    Recorder::Transaction transaction{m_recorder, store::k_command_patience, 200};
    auto& writer = transaction.writer();
    const auto head = writer.journal().head().seq;
    for (auto& piece : pieces) {
      for (auto& event : piece.events) {
        append(m_runs.add(std::move(event), writer), transaction);
      }
      if (piece.ends_file) {
        append(std::exchange(m_runs, {}).finish(), transaction);
        if (!piece.state.empty()) {
          writer.set_cursor(piece.cursor, piece.state);
        }
      }
    }
    writer.flush();
    summary.new_calls +=
        writer.database().value<std::uint64_t>("SELECT count(*) FROM calls WHERE id > ?", head);
    writer.search().extend(k_index_batch, k_index_batch);
    transaction.commit();
    let_hooks_in();
  }

  void finish() {
    for (bool more = summary.new_events > 0; more; let_hooks_in()) {
      Recorder::Transaction transaction{m_recorder, store::k_command_patience};
      more = transaction.writer().search().extend(0, k_index_batch);
      transaction.commit(!more);
    }
  }

  ImportSummary summary;

private:
  static void let_hooks_in() { std::this_thread::sleep_for(2ms); }

  void append(std::vector<Event> events, Recorder::Transaction& transaction) {
    using Result = store::Writer::Result;
    for (auto& event : events) {
      auto result = transaction.append_saved(event);
      // It may have been imported before without --repo.
      if (result == Result::known && m_ties && event.elsewhere && !event.tool.empty() &&
          !is_tied(event, transaction.writer())) {
        event.key = fingerprint({event.key, event.repo});
        result = transaction.append_saved(event);
      }
      ++(result == Result::stored   ? summary.new_events
         : result == Result::pruned ? summary.pruned_events
                                    : summary.known_events);
    }
  }

  static bool is_tied(const Event& event, store::Writer& writer) {
    return writer.journal().event_with_key(event.key).value_or(event).repo == event.repo;
  }

  Recorder& m_recorder;
  bool m_ties;
  RunMatcher m_runs;
};

class Import {
public:
  Import(const ImportOptions& options, const Config& config)
      : m_options(options), m_placer(options.repo, false), m_recorder(options.store, config, 1s),
        m_storing(m_recorder, !options.repo.empty()) {}

  ImportSummary run(const std::vector<LogFile>& files) {
    const auto states = stored_states(files);
    for (const auto& file : files) {
      m_total += file.size;
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
      const auto done = m_done + files[i].size;
      try {
        read(files[i], states[i]);
      } catch (const Unreadable& error) {
        ++m_summary.failed_files;
        m_options.on_problem(error);
      }
      m_options.progress(m_done = done, m_total);
    }
    hand_over();
    hand_over(); // waits for the last batch
    m_storing.finish();
    m_summary.new_events = m_storing.summary.new_events;
    m_summary.new_calls = m_storing.summary.new_calls;
    m_summary.known_events += m_storing.summary.known_events;
    m_summary.pruned_events = m_storing.summary.pruned_events;
    return m_summary;
  }

private:
  struct Unreadable : Error {
    explicit Unreadable(const Error& error) : Error(error) {}
  };

  std::int64_t cursor_of(const LogFile& log) const {
    return numeric_fingerprint({"import", resolve_path(m_folder, log.path),
                                m_options.repo.empty() ? "" : resolve_path(m_folder, m_options.repo)});
  }

  Strings stored_states(const std::vector<LogFile>& files) const {
    store::Store store{m_options.store};
    const store::Snapshot snapshot{store.database()};
    Strings states;
    std::ranges::transform(files, std::back_inserter(states),
                           [&](const LogFile& log) { return store.cursor(cursor_of(log)); });
    return states;
  }

  // Changes when the file does, at the cost of two small reads.
  static std::string state_of(const File& file) {
    constexpr std::size_t k_sample = 4096;
    const auto size = file.size();
    return fingerprint({std::to_string(size), rfc3339(file.modified()), file.read_at(0, k_sample),
                        file.read_at(size - std::min<std::uint64_t>(size, k_sample), k_sample)});
  }

  bool is_agents_own(const LogFile& log) const {
    const auto path = resolve_path(m_folder, log.path);
    return !home_folder().empty() && std::ranges::any_of(agent_log_folders(), [&](const std::string& folder) {
      return is_within(path, resolve_path(m_folder, folder));
    });
  }

  void read(const LogFile& log, const std::string& stored_state) {
    const auto name = log.path == "-" ? "stdin" : log.path;
    const auto file = [&] {
      try {
        return open_log(log);
      } catch (const Error& error) {
        throw Unreadable{error};
      }
    }();
    const auto state = log.size > 0 ? state_of(file) : "";
    if (!state.empty() && before(stored_state, " ") == state) {
      ++m_summary.files;
      m_summary.known_events +=
          static_cast<std::uint64_t>(whole_integer(after(stored_state, " ")).value_or(0));
      return;
    }

    const auto modified = file.size() > 0 ? std::min(file.modified(), now()) : now();
    sources::Reader reader{{.name = name,
                            .modified = modified,
                            .growing = log.size > 0 && now() - modified < 1min,
                            .chosen = log.chosen}};
    const auto& tally = reader.tally();
    const bool local = is_agents_own(log);
    std::uint64_t count = 0;
    read_log(file, name, reader, [&](std::size_t size) {
      static_cast<void>(reader.take_heads());
      if (tally.records > 0) { // a file that is no log at all leaves no gap
        count += add(reader.take_events(), local);
      }
      m_options.progress(m_done += size, m_total);
    });
    const bool clean = tally.records > 0 && tally.unreadable == 0 && !state.empty();
    m_batch.push_back(
        {.ends_file = true, .cursor = cursor_of(log), .state = clean ? format("{} {}", state, count) : ""});
    report(log, name, reader);
  }

  void report(const LogFile& log, const std::string& name, const sources::Reader& reader) {
    const auto& tally = reader.tally();
    if (tally.records == 0 && !log.chosen && !has_log_name(log.path) && !contains(log.path, ".jsonl.")) {
      ++m_summary.skipped_files;
      return;
    }
    if (tally.records == 0) {
      throw Unreadable{{"nothing could be read from " + name, reader.why_nothing(),
                        "`cmdwake import --help` lists the formats"}};
    }
    ++m_summary.files;
    m_summary.unreadable_records += tally.unreadable;
    m_summary.ignored_lines += tally.ignored;
    for (const auto& problem : tally.problems) {
      m_options.on_problem({name, problem, ""});
    }
    if (tally.unreadable > tally.problems.size()) {
      m_options.on_problem(
          {name, format("{} more records could not be read", tally.unreadable - tally.problems.size()), ""});
    }
    if (tally.ignored > 0) {
      m_options.on_problem({name,
                            format("skipped {} that held no record, from line {} on",
                                   counted(tally.ignored, "line"), tally.first_ignored_line),
                            ""});
    }
  }

  std::size_t add(std::vector<Event> events, bool local) {
    for (auto& event : events) {
      m_placer.place(event, local);
    }
    m_recorder.prepare(events);
    for (auto& event : events) {
      if (m_batch.empty() || m_batch.back().ends_file) {
        m_batch.emplace_back();
      }
      m_batch_bytes += event.command.size() + event.text.size() + event.output.size();
      m_batch.back().events.push_back(std::move(event));
      if (++m_batch_events >= k_batch_events || m_batch_bytes >= k_batch_bytes) {
        hand_over();
      }
    }
    return events.size();
  }

  void hand_over() {
    if (m_pending.valid()) {
      m_pending.get();
    }
    if (std::ranges::any_of(
            m_batch, [](const Piece& piece) { return !piece.events.empty() || !piece.state.empty(); }) ||
        m_handed_over) {
      m_handed_over = !m_batch.empty() && !m_batch.back().ends_file;
      m_pending = std::async(std::launch::async, &Storing::store, &m_storing, std::exchange(m_batch, {}));
    }
    m_batch_events = m_batch_bytes = 0;
  }

  const ImportOptions& m_options;
  std::string m_folder = current_folder();
  Placer m_placer;
  Recorder m_recorder;
  Storing m_storing;
  ImportSummary m_summary;
  std::vector<Piece> m_batch;
  std::size_t m_batch_events = 0;
  std::size_t m_batch_bytes = 0;
  bool m_handed_over = false; // part of a file, whose end the other half has yet to see
  std::uint64_t m_done = 0;
  std::uint64_t m_total = 0;
  std::future<void> m_pending; // last, so that it is waited for before the rest goes
};

} // namespace

ImportSummary import_files(const std::vector<LogFile>& files, const ImportOptions& options,
                           const Config& config) {
  return Import{options, config}.run(files);
}

} // namespace cmdwake::record
