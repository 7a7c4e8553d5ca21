#include "cmdwake/store/store.hpp"

#include "cmdwake/store/output_signature.hpp"
#include "cmdwake/store/schema.hpp"
#include "cmdwake/store/upgrade.hpp"
#include "cmdwake/store/writer.hpp"
#include "cmdwake/util/colours.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <future>

namespace cmdwake::store {
namespace {

// Which index to read the calls by. SQLite has no statistics from which to choose well.
std::string_view calls_source(const CallFilter& filter, bool ordered) {
  if (!filter.session.empty()) {
    return "calls INDEXED BY calls_by_session";
  }
  const bool bounded_in_time = filter.since != k_earliest || filter.until != k_latest;
  const bool searches_text = filter.pattern || filter.output;
  const bool reads_every_row = searches_text && !bounded_in_time && !ordered;
  if (reads_every_row) {
    return "calls NOT INDEXED";
  }
  return "calls INDEXED BY calls_by_time";
}

bool searches_without_index(const CallFilter& filter) {
  if (!filter.session.empty()) {
    return false;
  }
  if (filter.pattern) {
    return filter.pattern->required_literals().empty();
  }
  return filter.output.has_value();
}

// The calls that the search index suggests (?8), and those after the last that it covers (?9).
constexpr std::string_view k_candidate_calls =
    "(SELECT value AS wanted FROM json_each(?8) UNION ALL SELECT id FROM calls WHERE id > ?9) "
    "CROSS JOIN calls ON id = wanted";

// Store::rows_matching binds the parameters.
std::string conditions_for(const CallFilter& filter) {
  std::string sql = "time BETWEEN ?1 AND ?2";
  if (filter.shell_only) {
    sql += " AND kind = 'shell'";
  }
  if (!filter.agent.empty()) {
    sql += " AND agent = ?3";
  }
  if (!filter.session.empty()) {
    sql += " AND session = ?4";
  }
  if (!filter.repo.empty()) {
    sql += " AND repo = ?5";
  }
  if (!filter.branch.empty()) {
    sql += " AND branch = ?10";
  }
  if (!filter.host.empty()) {
    sql += " AND host = ?11 COLLATE NOCASE";
  }
  if (filter.outcome) {
    sql += " AND outcome = ?6";
  }
  if (filter.tests != TestResult::none) {
    sql += format(" AND tests = '{}'", name_of(filter.tests));
  }
  if (!filter.tools.empty()) {
    sql += " AND (kind IN (SELECT value FROM json_each(?7)) OR lower(tool) IN (SELECT value FROM "
           "json_each(?7)))";
  }
  if (filter.pattern) {
    sql += " AND (matches(command, targets) OR (kind = 'mcp' AND matches(arguments, NULL)))";
  }
  if (filter.session_prompt) {
    sql += " AND session IN (SELECT session FROM prompts WHERE prompt_matches(text, NULL))";
  }
  if (filter.output) {
    // CASE, since SQLite may test the parts of an AND in any order.
    sql += " AND CASE WHEN output_event NOT NULL AND "
           "may_match((SELECT signature FROM search_outputs WHERE event = output_event), NULL) "
           "THEN output_matches((SELECT output FROM journal WHERE seq = output_event), NULL) END";
  }
  return sql;
}

bool call_matches(const Pattern& pattern, std::string_view command, std::string_view targets) {
  if (!command.empty()) {
    return pattern.found_in(command);
  }
  return std::ranges::any_of(decode_list(targets),
                             [&](const std::string& target) { return pattern.found_in(target); });
}

bool output_matches(const Pattern& pattern, std::string_view frame) {
  const auto output = unpack_output(frame);
  if (output.empty()) {
    return false;
  }
  return pattern.found_in(output) || (contains(output, '\x1b') && pattern.found_in(without_colours(output)));
}

// Defines the functions that conditions_for names.
void define_matchers(Database& database, const CallFilter& filter) {
  if (filter.pattern) {
    database.define("matches", [pattern = *filter.pattern](auto command, auto targets) {
      return call_matches(pattern, command, targets);
    });
  }
  if (filter.session_prompt) {
    database.define("prompt_matches", [pattern = *filter.session_prompt](auto text, auto /*unused*/) {
      return pattern.found_in(text);
    });
  }
  if (filter.output) {
    database.define("may_match", [test = SignatureTest{*filter.output}](auto signature, auto /*unused*/) {
      return test.may_match(signature);
    });
    database.define("output_matches", [pattern = *filter.output](auto frame, auto /*unused*/) {
      return output_matches(pattern, frame);
    });
  }
}

Strings values_of_column(Database& database, std::string_view column) {
  return database.column<std::string>(
      format("SELECT {0} FROM calls WHERE {0} NOT NULL GROUP BY {0} ORDER BY max(time) DESC", column));
}

} // namespace

Snapshot::~Snapshot() {
  try {
    m_database.run("RELEASE reading");
  } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    // An earlier error has ended the transaction, and is being reported.
  }
}

Store::Store(const std::string& path) : m_path(path), m_files(path) {
  const auto state = m_files.inspect();
  // Only a writer may set aside a WAL that is not the file's own, or finish what a killed writer began.
  const bool unsettled = state == StoreFiles::State::replaced || path_exists(path + "-journal");
  if (unsettled) {
    Writer{path, k_command_patience, Writer::Outdated::accept}.commit();
    m_files.inspect();
  }
  m_exists = unsettled || state == StoreFiles::State::present;
  if (!m_exists) {
    migrate(m_database.emplace(":memory:", Database::Access::write));
    rebuild(*m_database, no_progress);
    return;
  }
  connect();
  m_outdated = !is_up_to_date(*m_database);
  if (m_outdated) {
    const Snapshot snapshot{*m_database};
    hide_derived_tables(*m_database);
    hide_search_index(*m_database);
    Deriver{*m_database, nullptr}.add_all(no_progress);
  }
}

Store::Store(const std::string& path, Again /*unused*/) : m_path(path), m_exists(true), m_files(path) {
  connect();
}

std::unique_ptr<Store> Store::open_again() const {
  if (!m_exists || m_outdated) {
    return nullptr;
  }
  return std::make_unique<Store>(m_path, Again{});
}

void Store::connect() {
  // Readers share the WAL through the -shm file, which SQLite cannot create in a read-only folder.
  const bool folder_is_writable = access(std::string{parent_of(m_path)}.c_str(), W_OK) == 0;
  const bool has_wal = path_exists(m_path + "-wal");
  const bool can_share = folder_is_writable || (has_wal && path_exists(m_path + "-shm"));

  // Without that file, SQLite reads a WAL only in exclusive mode, and we can take no real lock for that.
  std::string_view parameters;
  if (!can_share) {
    parameters = has_wal ? "vfs=unix-none" : "immutable=1";
  }
  m_database.emplace(m_path, Database::Access::read, parameters);
  m_database->set_busy_timeout(10s);
  m_database->execute(can_share ? "PRAGMA cache_size = -16000" : "PRAGMA locking_mode = EXCLUSIVE");
}

Statement Store::rows_matching(IdRange ids, const CallFilter& filter, std::string_view columns,
                               std::string_view ordering) {
  define_matchers(*m_database, filter);
  SearchIndex search{*m_database};
  std::optional<std::vector<Seq>> candidates;
  if (filter.pattern && filter.session.empty()) {
    candidates = search.candidates(*filter.pattern);
  }
  auto source = calls_source(filter, !ordering.empty());
  Seq last_indexed = 0;
  if (candidates) {
    source = k_candidate_calls;
    last_indexed = search.extent();
  }
  const auto sql = format("SELECT {} FROM {} WHERE id BETWEEN ?12 AND ?13 AND {} {}", columns, source,
                          conditions_for(filter), ordering);
  return m_database->query(sql, filter.since, filter.until, filter.agent, filter.session, filter.repo,
                           filter.outcome, filter.tools, candidates, last_indexed, filter.branch, filter.host,
                           ids.first, ids.last);
}

std::vector<Moment> Store::select_among(IdRange ids, const CallFilter& filter,
                                        std::optional<std::size_t> newest) {
  const Snapshot snapshot{*m_database};
  std::string ordering;
  if (newest) {
    ordering = format("ORDER BY time DESC, id DESC LIMIT {}", *newest);
  }
  auto rows = rows_matching(ids, filter, "time, id", ordering);
  std::vector<Moment> moments;
  for (Moment moment; rows.next(moment.time, moment.id);) {
    moments.push_back(moment);
  }
  return moments;
}

std::vector<Moment> Store::select(const CallFilter& filter, std::optional<std::size_t> newest) {
  // A second thread reads half of the calls.
  const auto helper = searches_without_index(filter) ? open_again() : nullptr;
  std::vector<Moment> moments;
  if (helper) {
    const auto middle = m_database->value<Seq>("SELECT max(id) / 2 FROM calls");
    auto first_half = std::async(std::launch::async,
                                 [&] { return helper->select_among({.last = middle}, filter, newest); });
    moments = select_among({.first = middle + 1}, filter, newest);
    append(moments, first_half.get());
  } else {
    moments = select_among({}, filter, newest);
  }
  std::ranges::sort(moments);
  if (newest && moments.size() > *newest) {
    moments.erase(moments.begin(), moments.end() - static_cast<std::ptrdiff_t>(*newest));
  }
  return moments;
}

std::uint64_t Store::count(const CallFilter& filter) {
  const Snapshot snapshot{*m_database};
  std::uint64_t count = 0;
  rows_matching({}, filter, "count(*)", "").next(count);
  return count;
}

Strings Store::branches() {
  return values_of_column(*m_database, "branch");
}

Strings Store::hosts() {
  return values_of_column(*m_database, "host");
}

std::vector<Session> Store::sessions(const CallFilter& filter) {
  auto found = tables().sessions(filter.since, filter.until);
  const auto fits = [](const std::string& wanted, const std::string& value) {
    return wanted.empty() || wanted == value;
  };
  std::erase_if(found, [&](const Session& session) {
    return !fits(filter.agent, session.agent) || !fits(filter.session, session.id) ||
           !fits(filter.repo, session.repo);
  });
  return found;
}

std::optional<Seq> Store::call_id_of(Seq seq, const Event& event) {
  return event.is_about_a_call() ? CallDeriver::call_of(*m_database, seq, event) : std::nullopt;
}

std::optional<Call> Store::call_with_event(Seq seq) {
  const auto id = call_id_of(seq, journal().event(seq).value_or(Event{}));
  return id ? tables().call(*id) : std::nullopt;
}

std::pair<std::optional<Time>, std::optional<Time>> Store::last_events(std::string_view agent) {
  std::optional<Time> last_with_hooks;
  std::optional<Time> last_of_all;
  auto rows =
      m_database->query("SELECT sources, max(last) FROM sessions WHERE agent = ? GROUP BY sources", agent);
  Strings sources;
  std::optional<Time> last;
  while (rows.next(sources, last)) {
    last_of_all = std::max(last_of_all, last);
    if (any_route_has(sources, &RouteTraits::from_hook)) {
      last_with_hooks = std::max(last_with_hooks, last);
    }
  }
  return {last_with_hooks, last_of_all};
}

std::string Store::cursor(std::int64_t file) {
  return m_database->value<std::string>("SELECT state FROM cursors WHERE file = ?", file);
}

void Store::copy_to(const std::string& path) {
  if (!File::create(path, O_WRONLY)) {
    if (errno == EEXIST) {
      throw Error{"cannot write " + path, "it exists already", "remove it, or choose another name"};
    }
    throw os_error("cannot write " + path);
  }
  try {
    m_database->run("VACUUM INTO ?", path);
    // The copy's pages are laid out differently, so the original's WAL must never be applied to it.
    Database{path, Database::Access::write}.run("UPDATE epoch SET mark = ?", StoreFiles::new_epoch());
  } catch (const Error&) {
    std::remove(path.c_str());
    throw;
  }
}

} // namespace cmdwake::store
