#include "cmdwake/record/live.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/record/catch_up.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::record {
namespace {

constexpr Duration k_mirror_patience = 5ms;

// A search scans a shorter tail in no time, and each batch makes a segment that must later be merged.
constexpr std::int64_t k_index_at_least = 200;
constexpr std::int64_t k_index_at_most = 1000;

// The same for a whole day, so that it is stored once.
Event gap_for_settings(const Config& config) {
  const auto day = rfc3339(now()).substr(0, 10);
  return {.key = fingerprint({"settings", day, join(config.problems, "\n")}),
          .time = now(),
          .kind = EventKind::gap,
          .text = "secret_patterns or the mirror may be off: " + config.problems.front(),
          .optional = true};
}

} // namespace

LiveRecording::LiveRecording(Options options, const Config& config)
    : m_options(std::move(options)), m_recorder(m_options.store, config, k_mirror_patience),
      m_placer(m_options.repo, true), m_reader({.live = true, .agent = m_options.agent}, agents::formats()) {
  if (config.protection_in_doubt) {
    m_settings_gap = gap_for_settings(config);
    m_failed = true; // agents show a hook's stderr only if it fails
  }
}

void LiveRecording::feed(std::string_view bytes) {
  m_reader.feed(bytes);
  deliver();
}

bool LiveRecording::finish(Duration for_catch_up) {
  m_reader.finish();
  const auto& tally = m_reader.tally();
  if (tally.records == 0 && tally.unreadable == 0) {
    m_reader.report("nothing could be read: " + m_reader.why_nothing());
  }
  // Stray text is most often a program's stderr, so it is noted but is no failure.
  m_failed = m_failed || tally.unreadable > 0;
  if (tally.records > 0 && tally.ignored > 0) {
    m_reader.report(format("line {}: skipped {} that held no JSON record", tally.first_ignored_line,
                           counted(tally.ignored, "line")));
  }
  for (const auto& problem : tally.problems) {
    report(
        {"stdin", problem,
         "`cmdwake hook` reads a hook's payload or an agent's JSON stream; the loss is recorded as a gap"});
  }
  deliver();
  if (m_store_works) {
    end_turn(Deadline{for_catch_up});
  }
  return !m_failed;
}

void LiveRecording::deliver() {
  auto events = m_reader.take_events();
  for (auto& file : m_reader.take_session_files()) {
    if (std::ranges::count(m_session_files, file) == 0) {
      m_session_files.push_back(std::move(file));
    }
  }
  if (events.empty()) {
    return;
  }
  m_placer.look_again();
  for (auto& event : events) {
    m_placer.place(event, true);
    m_turn_ended = m_turn_ended || event.kind == EventKind::turn_ended;
  }
  if (m_settings_gap) {
    events.push_back(std::move(*m_settings_gap));
    m_settings_gap.reset();
  }
  try {
    m_recorder.reload_scrubbed();
  } catch (const Error& error) {
    m_failed = true;
    report(error);
  }
  const auto count = events.size();
  m_recorder.prepare(events);
  for (const auto& gap : std::span{events}.subspan(count)) {
    report({"stdin", gap.text, "the rest of it is recorded"});
  }
  for (const auto& event : events) {
    m_options.on_event(event);
    if (!event.optional) {
      m_recorder.mirror().send(event);
    }
  }
  if (auto gap = m_recorder.mirror().take_gap()) {
    events.push_back(std::move(*gap));
  }
  write(events);
}

void LiveRecording::write(const std::vector<Event>& events) {
  try {
    // After one failure, a stream must not be held up at every line.
    Recorder::Transaction transaction{m_recorder, m_store_works ? store::k_hook_patience : 0ms,
                                      Deadline{store::k_hook_patience / 2}};
    for (const auto& event : events) {
      transaction.append_live(event);
    }
    // A PreToolUse hook sees every call, so with one there is no need to look at each call's end.
    transaction.writer().flush();
    std::erase_if(m_session_files, [&](const sources::SessionFile& file) {
      return !file.turn_over &&
             transaction.writer().tables().session(file.session).value_or(Session{}).hooked_before_calls;
    });
    transaction.commit();
    m_store_works = true;
    return;
  } catch (const Error& error) {
    m_store_works = false;
    using Cause = store::StoreError::Kind;
    const auto* store_error = dynamic_cast<const store::StoreError*>(&error);
    const auto kind = store_error != nullptr ? store_error->kind() : Cause::other;
    m_failed = m_failed || kind == Cause::refused || kind == Cause::other;
    const bool will_pass = kind == Cause::busy || kind == Cause::outdated;
    if (!will_pass) {
      report(error);
    }
  }
  try {
    m_recorder.spool().add(events);
  } catch (const Error& error) {
    m_failed = true;
    report({"the event was not recorded", error.what(), error.remedy()});
  }
}

void LiveRecording::end_turn(const Deadline& deadline) {
  try {
    for (const auto& file : m_session_files) {
      catch_up(file, m_recorder, m_placer, deadline);
    }
    if (m_turn_ended || !m_session_files.empty()) {
      m_recorder.drain(store::k_hook_patience, deadline);
      Recorder::Transaction transaction{m_recorder, store::k_hook_patience, Deadline{0ms}};
      transaction.writer().search().extend(k_index_at_least, k_index_at_most);
      transaction.commit(true);
    }
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): what was sent to us is stored, and the next turn
                           // does this again
  }
}

void LiveRecording::report(const Error& error) {
  if (std::ranges::count(m_reported, error.what()) == 0) {
    m_reported.emplace_back(error.what());
    m_options.on_problem(error);
  }
}

} // namespace cmdwake::record
