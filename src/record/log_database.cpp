#include "cmdwake/record/log_database.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/record/log_files.hpp"
#include "cmdwake/store/database.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::record {
namespace {

class DatabaseReading {
public:
  // Without a write-ahead log nobody has it open, and `immutable` keeps SQLite from making files beside it.
  DatabaseReading(const std::string& path, sources::Reader& reader, const std::function<bool()>& after_each)
      : m_database(path, store::Database::Access::read, path_exists(path + "-wal") ? "" : "immutable=1"),
        m_reader(reader), m_after_each(after_each) {
    m_database.set_busy_timeout(200ms);
  }

  std::optional<Time> run(const RowFilter& filter) {
    for (const auto* agent : agents::all()) {
      for (const auto& queries : agent->session_queries()) {
        if (has_table(queries.table) && !read_sessions(queries, filter)) {
          return m_latest;
        }
      }
    }
    return m_latest;
  }

private:
  bool has_table(std::string_view table) {
    return m_database.value<bool>("SELECT 1 FROM sqlite_master WHERE name = ?", table);
  }

  bool pass_on(std::string_view record) {
    m_reader.feed(record);
    m_reader.feed("\n");
    return m_after_each();
  }

  // These two return false if they were told to stop.
  bool read_sessions(const agents::SessionQueries& queries, const RowFilter& filter) {
    m_latest = m_latest.value_or(filter.changed_since);
    auto rows = m_database.query(queries.sessions, filter.session);
    std::string id;
    std::string_view record;
    while (rows.next(id, record)) {
      if (!pass_on(record) || !read_records(queries, id, filter.changed_since)) {
        return false;
      }
    }
    return true;
  }

  bool read_records(const agents::SessionQueries& queries, const std::string& session, Time since) {
    auto rows = m_database.query(queries.records, session, since);
    Time changed;
    std::string_view record;
    // A damaged page costs the rest of its session, but not the sessions after it.
    const auto next_row = [&] {
      try {
        return rows.next(changed, record);
      } catch (const store::StoreError& error) {
        if (error.kind() != store::StoreError::Kind::damaged) {
          throw;
        }
        m_reader.report(
            format("the database is damaged, so the session {} could not be read in full", session));
        return false;
      }
    };
    while (next_row()) {
      m_latest = std::max(m_latest, std::optional{changed});
      if (!pass_on(record)) {
        return false;
      }
    }
    return true;
  }

  store::Database m_database;
  sources::Reader& m_reader;
  const std::function<bool()>& m_after_each;
  std::optional<Time> m_latest;
};

} // namespace

bool is_database(const File& file) {
  return file.read_at(0, 16).starts_with("SQLite format 3");
}

std::optional<Time> read_database(const std::string& path, const RowFilter& filter, sources::Reader& reader,
                                  const std::function<bool()>& after_each) {
  const auto real = real_path(path); // its write-ahead log lies beside the real file
  try {
    return DatabaseReading{real, reader, after_each}.run(filter);
  } catch (const store::StoreError& error) { // which is worded for our own store
    if (error.path() != real) {
      throw;
    }
    throw UnreadableLog{{"cannot read " + real, std::string{after(error.what(), real + ": ")},
                         "check its permissions, and that the agent can open it"}};
  }
}

} // namespace cmdwake::record
