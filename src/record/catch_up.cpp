#include "cmdwake/record/catch_up.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/record/log_database.hpp"
#include "cmdwake/record/log_files.hpp"
#include "cmdwake/record/saved_logs.hpp"
#include "cmdwake/store/store.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::record {
namespace {

constexpr std::size_t k_chunk_size = std::size_t{256} << 10U;

// Where the last reading stopped, or 0 if the file has been rewritten since.
std::uint64_t resume_offset(const File& file, std::int64_t cursor, const std::string& store) {
  const auto offset =
      static_cast<std::uint64_t>(whole_integer(store::Store{store}.cursor(cursor)).value_or(0));
  const bool follows_a_record = offset > 0 && file.read_at(offset - 1, 2).starts_with("}");
  return follows_a_record ? offset : 0;
}

// The path is the agent's word, so it must not become a way to feed us other kinds of record.
std::vector<Event> take_saved_events(sources::Reader& reader) {
  auto events = reader.take_events();
  std::erase_if(events, [&](const Event& event) {
    if (event.kind == EventKind::gap) {
      return event.copied || reader.tally().records == 0;
    }
    return event.copied || !traits_of(event.route).from_agent_file;
  });
  return events;
}

std::vector<Event> take_prepared_events(sources::Reader& reader, Recorder& recorder, Placer& placer) {
  auto events = take_saved_events(reader);
  for (auto& event : events) {
    event.optional = true;
    placer.place(event, true);
  }
  recorder.prepare(events);
  return events;
}

void store_with_cursor(std::vector<Event> events, const std::string& path, std::int64_t cursor,
                       std::int64_t position, Recorder& recorder) {
  Recorder::Transaction transaction{recorder, store::k_hook_patience, Deadline{0ms}};
  note_saved_log(path, sessions_saved_in(events), recorder, transaction.writer());
  for (auto& event : events) {
    transaction.append_saved(std::move(event));
  }
  transaction.writer().set_cursor(cursor, std::to_string(position));
  transaction.commit();
}

// Rows are changed in place, so the cursor is the time of the latest change.
void read_changed_rows(const std::string& path, const std::string& session, Recorder& recorder,
                       Placer& placer, const Deadline& deadline) {
  const auto cursor =
      numeric_fingerprint({"catch-up", std::to_string(sources::k_reader_version), path, session});
  const auto since = checked_time(whole_integer(store::Store{recorder.store()}.cursor(cursor)));
  const RowFilter filter{.session = session, .changed_since = since.value_or(k_earliest)};
  sources::Reader reader{{.name = path, .modified = now(), .chosen = false}, agents::formats()};
  std::optional<Time> latest;
  try {
    latest = read_database(path, filter, reader, [&] { return !deadline.passed(); });
  } catch (const UnreadableLog&) { // the next turn tries again, and `import` says what is wrong
    return;
  }
  const auto position = latest && !deadline.passed() ? *latest : filter.changed_since;
  reader.finish();
  store_with_cursor(take_prepared_events(reader, recorder, placer), path, cursor, to_millis(position),
                    recorder);
}

void read_new_part(const File& file, const std::string& path, Recorder& recorder, Placer& placer,
                   const Deadline& deadline) {
  const auto cursor = numeric_fingerprint({"catch-up", std::to_string(sources::k_reader_version), path});
  const auto start = resume_offset(file, cursor, recorder.store());
  if (start + 1 >= file.size()) {
    return;
  }
  sources::Reader reader{{.name = path,
                          .modified = file.modified(),
                          .growing = true,
                          .chosen = false,
                          .cwd = agents::cwd_of_log(path)},
                         agents::formats()};
  std::string header; // the first line, which may be the only one that names the session
  if (start > 0) {
    header = before(file.read_at(0, k_chunk_size), "\n");
    reader.feed(header);
  }
  bool last = false;
  for (auto offset = start; !last;) {
    const auto bytes = file.read_at(offset, k_chunk_size);
    offset += bytes.size();
    reader.feed(bytes);
    const bool at_end = bytes.size() < k_chunk_size;
    if (at_end) {
      reader.finish();
    }
    auto events = take_prepared_events(reader, recorder, placer);
    last = at_end || deadline.passed();
    if (events.empty() && !last) {
      continue;
    }
    const auto understood = std::max<std::uint64_t>(reader.resume_offset(), header.size()) - header.size();
    store_with_cursor(std::move(events), path, cursor, static_cast<std::int64_t>(start + understood),
                      recorder);
  }
}

} // namespace

void catch_up(const sources::SessionFile& file, Recorder& recorder, Placer& placer,
              const Deadline& deadline) {
  const auto* agent = agents::find(file.agent);
  if (agent == nullptr) {
    return;
  }
  for (const auto& path : agent->logs_of(file, deadline)) {
    const auto log = File::open_regular(path);
    if (log && is_database(log)) {
      read_changed_rows(path, file.session, recorder, placer, deadline);
    } else if (log) {
      read_new_part(log, path, recorder, placer, deadline);
    }
    if (deadline.passed()) {
      return;
    }
  }
}

} // namespace cmdwake::record
