#include "cmdwake/record/importer.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/record/batch_writer.hpp"
#include "cmdwake/record/read_ahead.hpp"
#include "cmdwake/store/store.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <deque>
#include <future>
#include <thread>

namespace cmdwake::record {
namespace {

// Changes when the file or the readers do, at the cost of two small reads.
std::string state_of(const File& file) {
  constexpr std::size_t k_sample = 4096;
  const auto size = file.size();
  return fingerprint({std::to_string(sources::k_reader_version), std::to_string(size),
                      rfc3339(file.modified()), file.read_at(0, k_sample),
                      file.read_at(size - std::min<std::uint64_t>(size, k_sample), k_sample)});
}

// The reading of one log, which shares nothing with that of others.
struct LogReading {
  LogReading(const LogFile& its_log, std::string absolute_path, std::string_view its_ties,
             std::string state_at_last_import)
      : log(its_log), path(std::move(absolute_path)), ties(its_ties),
        stored_state(std::move(state_at_last_import)) {}

  const LogFile& log;
  std::string path; // absolute
  std::string_view ties;
  std::string stored_state;

  std::string state;
  std::optional<sources::Reader> reader; // none if the log is as it was at the last import
  std::optional<ReadAhead> ahead;        // last, since it uses the others

  std::string name() const { return log.path == "-" ? "stdin" : log.path; }
  // A pipe or a device may never end, so it cannot be left to a thread that we have to wait for.
  bool is_plain_file() const { return log.size > 0 && log.path != "-"; }

  void read(const ChunkSink& sink) {
    const auto file = open_log(log);
    state = log.size > 0 ? state_of(file) : "";
    if (const auto changes = File::open_regular(real_path(log.path) + "-wal"); !state.empty() && changes) {
      state += state_of(changes); // a database's newest rows are in its write-ahead log
    }
    for (const auto& part : state.empty() ? Strings{} : agents::rest_of_log(log.path)) {
      const auto its_file = File::open_regular(part);
      state = fingerprint(
          {state, part, its_file ? format("{} {}", its_file.size(), rfc3339(its_file.modified())) : ""});
    }
    if (!state.empty() && !ties.empty()) {
      state = fingerprint({state, ties});
    }
    if (!state.empty() && before(stored_state, " ") == state) {
      return;
    }
    const auto modified = file.size() > 0 ? std::min(file.modified(), now()) : now();
    reader.emplace(sources::Origin{.name = name(),
                                   .modified = modified,
                                   .growing = log.size > 0 && now() - modified < 1min,
                                   .chosen = log.chosen,
                                   .cwd = agents::cwd_of_log(path)},
                   agents::formats());
    read_log(file, name(), *reader, [&](std::size_t size) {
      static_cast<void>(reader->take_heads());
      LogChunk chunk{.bytes_read = size};
      if (reader->tally().records > 0) { // a file that is no log at all leaves no gap
        chunk.events = reader->take_events();
      }
      if (size > 0 || !chunk.events.empty()) {
        sink(std::move(chunk));
      }
    });
  }
};

// More would only wait for the one thread that writes.
std::size_t logs_read_at_once() {
  return std::clamp(std::thread::hardware_concurrency() + 1, 2U, 4U);
}

// What --repo and --map say; empty without them.
std::string ties_of(const ImportOptions& options) {
  auto ties = options.repo.empty() ? "" : resolve_path(current_folder(), options.repo);
  for (const auto& map : options.maps) {
    ties += format("\n{}={}", map.from, map.to);
  }
  return ties;
}

class Import {
public:
  Import(const ImportOptions& options, const Config& config)
      : m_options(options), m_placer(options.repo, false, options.maps),
        m_recorder(options.store, config, 1s), m_writer(m_recorder, !m_ties.empty()) {}

  ImportSummary run(const std::vector<LogFile>& files) {
    try {
      m_recorder.reload_scrubbed();
    } catch (const Error& error) {
      m_options.on_problem(error);
    }
    const auto states = stored_states(files);
    for (const auto& file : files) {
      m_total += file.size;
    }
    const auto at_once = logs_read_at_once();
    std::deque<LogReading> readings;
    for (std::size_t i = 0; i < files.size(); ++i, readings.pop_front()) {
      for (auto next = i + readings.size(); next < std::min(i + at_once, files.size()); ++next) {
        start(readings.emplace_back(files[next], resolve_path(m_folder, files[next].path), m_ties,
                                    states[next]));
      }
      const auto done = m_done + files[i].size;
      try {
        record(readings.front());
      } catch (const UnreadableLog& error) {
        m_batch.push_back({.ends_file = true});
        ++m_summary.failed_files;
        m_options.on_problem(error);
      }
      m_options.progress(m_done = done, m_total);
    }
    hand_over();
    hand_over(); // waits for the last batch
    const auto stored = m_writer.finish();
    m_summary.new_events = stored.new_events;
    m_summary.new_calls = stored.new_calls;
    m_summary.known_events += stored.known_events;
    m_summary.pruned_events = stored.pruned_events;
    note_absent_folders();
    return m_summary;
  }

private:
  std::int64_t cursor_of(const LogFile& log) const {
    return numeric_fingerprint({"import", resolve_path(m_folder, log.path), m_ties.empty() ? "" : "tied"});
  }

  Strings stored_states(const std::vector<LogFile>& files) const {
    store::Store store{m_options.store};
    const store::Snapshot snapshot{store.database()};
    Strings states;
    std::ranges::transform(files, std::back_inserter(states),
                           [&](const LogFile& log) { return store.cursor(cursor_of(log)); });
    return states;
  }

  bool is_agents_own(const LogFile& log) const {
    const auto path = resolve_path(m_folder, log.path);
    return !home_folder().empty() &&
           std::ranges::any_of(agents::log_folders(), [&](const std::string& folder) {
             return is_within(path, resolve_path(m_folder, folder));
           });
  }

  static void start(LogReading& reading) {
    if (reading.is_plain_file()) {
      reading.ahead.emplace([&reading](const ChunkSink& sink) { reading.read(sink); });
    }
  }

  void record(LogReading& reading) {
    const bool local = is_agents_own(reading.log);
    const auto path = reading.is_plain_file() ? reading.path : "";
    std::uint64_t count = 0;
    const auto take = [&](LogChunk chunk) {
      count += add(std::move(chunk.events), path, local);
      m_options.progress(m_done += chunk.bytes_read, m_total);
    };
    if (reading.ahead) {
      reading.ahead->drain(take);
    } else {
      reading.read(take);
    }
    if (!reading.reader) {
      ++m_summary.files;
      m_summary.known_events +=
          static_cast<std::uint64_t>(whole_integer(after(reading.stored_state, " ")).value_or(0));
      return;
    }
    const auto& tally = reading.reader->tally();
    const bool clean = tally.records > 0 && tally.unreadable == 0 && !reading.state.empty();
    m_batch.push_back({.ends_file = true,
                       .cursor = cursor_of(reading.log),
                       .state = clean ? format("{} {}", reading.state, count) : ""});
    report(reading.log, reading.name(), *reading.reader);
  }

  void report(const LogFile& log, const std::string& name, const sources::Reader& reader) {
    const auto& tally = reader.tally();
    const bool is_named_like_a_log = agents::has_log_name(log.path) || contains(log.path, ".jsonl.");
    const bool is_unused_database = is_named_like_a_log && reader.is_empty();
    if (tally.records == 0 && !log.chosen && (!is_named_like_a_log || is_unused_database)) {
      ++m_summary.skipped_files;
      return;
    }
    if (tally.records == 0) {
      throw UnreadableLog{{"nothing could be read from " + name, reader.why_nothing(),
                           "`cmdwake import --help` lists the formats"}};
    }
    ++m_summary.files;
    m_summary.unreadable_records += tally.unreadable;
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

  void note_folder(const Event& event) {
    if (event.tool.empty() || event.cwd.empty() || !m_sessions.insert(event.session).second) {
      return;
    }
    if (event.elsewhere && is_folder(event.repo)) {
      m_summary.tied_folders[event.repo].insert(event.cwd);
    } else if (const auto mapped = m_placer.mapped_folder(event)) {
      m_summary.mapped_outside_git.insert(*mapped);
    } else if (!is_folder(event.repo.empty() ? event.cwd : event.repo)) {
      m_unplaced.push_back({.session = event.session, .cwd = event.cwd, .repo = event.repo});
    }
  }

  // Hooks, or an earlier import, may have tied a session already.
  void note_absent_folders() {
    store::Store store{m_options.store};
    for (const auto& event : m_unplaced) {
      if (store.tables().session(event.session).value_or(Session{}).repo == event.repo) {
        m_summary.absent_folders.insert(event.cwd);
      }
    }
  }

  std::size_t add(std::vector<Event> events, const std::string& path, bool local) {
    for (auto& event : events) {
      m_placer.place(event, local);
      note_folder(event);
    }
    m_recorder.prepare(events);
    for (auto& event : events) {
      // Short pieces are freed one by one as they are stored, and their memory serves the next batch.
      constexpr std::size_t k_events_per_piece = 512;
      if (m_batch.empty() || m_batch.back().ends_file || m_batch.back().events.size() == k_events_per_piece) {
        m_batch.push_back({.path = path});
        m_batch.back().events.reserve(k_events_per_piece);
      }
      m_batch_bytes += event.command.size() + event.text.size() + event.output.size();
      m_batch.back().events.push_back(std::move(event));
      constexpr std::size_t k_bytes_per_event = 1500; // so that long texts make a batch no slower
      if (std::max(++m_batch_events, m_batch_bytes / k_bytes_per_event) >= m_writer.wanted_size()) {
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
      m_pending = std::async(std::launch::async, &BatchWriter::store, &m_writer, std::exchange(m_batch, {}));
    }
    m_batch_events = m_batch_bytes = 0;
  }

  const ImportOptions& m_options;
  std::string m_folder = current_folder();
  std::string m_ties = ties_of(m_options);
  Placer m_placer;
  Recorder m_recorder;
  BatchWriter m_writer;
  ImportSummary m_summary;
  std::set<std::string> m_sessions; // whose folders it has
  std::vector<Event> m_unplaced;    // one of each session whose folder is not here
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
