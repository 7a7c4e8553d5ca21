#include "cmdwake/store/database.hpp"

#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/json_writer.hpp"

#include <sqlite3.h>

#include <cstring>

namespace cmdwake::store {
namespace {

using Test = std::function<bool(std::string_view, std::string_view)>;

std::string_view bytes_of(sqlite3_value* value) {
  const auto* data = static_cast<const char*>(sqlite3_value_blob(value));
  return {data, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

std::string uri_of(std::string_view path, std::string_view parameters) {
  std::string uri = "file:";
  for (const char c : path) {
    if (contains("%?#", c)) {
      uri += "%" + to_hex({&c, 1});
    } else {
      uri += c;
    }
  }
  return uri.append("?").append(parameters);
}

// SQLite calls these three.
int note_wal_frames(void* frames, sqlite3* /*db*/, const char* /*name*/, int count) {
  *static_cast<int*>(frames) = count;
  return SQLITE_OK;
}

void run_test(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  const auto& test = *static_cast<Test*>(sqlite3_user_data(context));
  const bool passed = test(bytes_of(values[0]), bytes_of(values[1]));
  sqlite3_result_int(context, passed ? 1 : 0);
}

void delete_test(void* test) {
  delete static_cast<Test*>(test);
}

} // namespace

StoreError StoreError::damaged(const std::string& path, const std::string& cause) {
  return {Kind::damaged, path, "it is damaged (" + cause + ")",
          "restore it from a copy, or move it aside and `cmdwake import` your mirror or the agents' logs; it "
          "was not overwritten"};
}

StoreError StoreError::busy(const std::string& path) {
  return {Kind::busy, path, "another program holds its lock", "try again when that program has finished"};
}

Strings decode_list(std::string_view json) {
  if (json.size() < 4) {
    return {};
  }
  // Most lists are ["text"], and a search decodes millions, so those skip the JSON parser.
  const auto inside = json.substr(2, json.size() - 4);
  const bool is_one_plain_item = !contains(inside, '"') && !contains(inside, '\\');
  if (is_one_plain_item) {
    return {std::string{inside}};
  }
  return JsonDocument{json}.root().texts();
}

Statement::~Statement() {
  if (m_handle != nullptr) {
    sqlite3_reset(m_handle);
    m_database.m_idle.emplace(sqlite3_sql(m_handle), m_handle);
  }
}

// SQLite copies texts, since the arguments of Database::query may be temporaries.
// NOLINTBEGIN(performance-no-int-to-ptr): SQLITE_TRANSIENT
void Statement::bind(std::string_view text) {
  if (text.empty()) {
    bind_null();
    return;
  }
  m_database.check(
      sqlite3_bind_text64(m_handle, ++m_bound, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(Blob blob) {
  if (blob.bytes.empty()) {
    bind_null();
    return;
  }
  m_database.check(
      sqlite3_bind_blob64(m_handle, ++m_bound, blob.bytes.data(), blob.bytes.size(), SQLITE_TRANSIENT));
}
// NOLINTEND(performance-no-int-to-ptr)

void Statement::bind(const Strings& list) {
  if (list.empty()) {
    bind_null();
    return;
  }
  bind(json_strings(list));
}

void Statement::bind(const std::vector<std::int64_t>& list) {
  if (list.empty()) {
    bind_null();
    return;
  }
  std::string json = "[";
  for (const auto item : list) {
    json += std::to_string(item);
    json += ',';
  }
  json.back() = ']';
  bind(json);
}

void Statement::bind_null() {
  m_database.check(sqlite3_bind_null(m_handle, ++m_bound));
}

void Statement::bind_integer(std::int64_t number) {
  m_database.check(sqlite3_bind_int64(m_handle, ++m_bound, number));
}

bool Statement::step() {
  const int status = sqlite3_step(m_handle);
  if (status != SQLITE_ROW && status != SQLITE_DONE) {
    m_database.check(status);
  }
  return status == SQLITE_ROW;
}

void Statement::read(int column, std::string_view& bytes) const {
  bytes = bytes_of(sqlite3_column_value(m_handle, column));
}

void Statement::read(int column, std::vector<std::int64_t>& list) const {
  list.clear();
  for (auto rest = after(get<std::string_view>(column), "["); !rest.empty(); rest = after(rest, ",")) {
    list.push_back(leading_integer(rest).value_or(0));
  }
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(m_handle, column);
}
bool Statement::is_null(int column) const {
  return sqlite3_column_type(m_handle, column) == SQLITE_NULL;
}

bool Statement::same_value(const Statement& other, int column) const {
  const int type = sqlite3_column_type(m_handle, column);
  if (type != sqlite3_column_type(other.m_handle, column)) {
    return false;
  }
  if (type == SQLITE_INTEGER) {
    return integer(column) == other.integer(column);
  }
  return get<std::string_view>(column) == other.get<std::string_view>(column);
}

bool Statement::same_row(const Statement& other) const {
  for (int column = 0; column < sqlite3_column_count(m_handle); ++column) {
    if (!same_value(other, column)) {
      return false;
    }
  }
  return true;
}

void Database::Closer::operator()(sqlite3* handle) const {
  sqlite3_close_v2(handle);
}

Database::Database(std::string path, Access access, std::string_view parameters) : m_path(std::move(path)) {
  // These save a mutex for each allocation, and setting up cache pages that a hook never uses.
  [[maybe_unused]] static const int configured =
      sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0) | sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);
  sqlite3* handle = nullptr;
  const int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
                    (access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
  const int status = sqlite3_open_v2(uri_of(m_path, parameters).c_str(), &handle, flags, nullptr);
  m_handle.reset(handle);
  check(status);
  // A checkpoint on each close would cost the hook four fsyncs.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  // This also turns off SQLite's automatic checkpoints. Writer::commit decides when to make one.
  sqlite3_wal_hook(handle, note_wal_frames, &m_wal_frames);
  // We define no triggers, and one that somebody added could drop events as they are written.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
}

Database::~Database() {
  for (const auto& [sql, statement] : m_idle) {
    sqlite3_finalize(statement);
  }
}

Statement Database::prepare(std::string_view sql) {
  if (const auto idle = m_idle.extract(sql)) {
    return {*this, idle.mapped()};
  }
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(m_handle.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
  return {*this, statement};
}

void Database::execute(const std::string& script) {
  check(sqlite3_exec(m_handle.get(), script.c_str(), nullptr, nullptr, nullptr));
}
void Database::roll_back() noexcept {
  sqlite3_exec(m_handle.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

bool Database::copy_from(const Database& other) {
  auto* backup = sqlite3_backup_init(m_handle.get(), "main", other.m_handle.get(), "main");
  const bool copied = backup != nullptr && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
  sqlite3_backup_finish(backup);
  return copied;
}

bool Database::changed_rows() const {
  return sqlite3_changes(m_handle.get()) > 0;
}
void Database::set_busy_timeout(Duration wait) {
  sqlite3_busy_timeout(m_handle.get(), static_cast<int>(wait.count()));
}

void Database::define(const char* name, Test test) {
  check(sqlite3_create_function_v2(m_handle.get(), name, 2, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                   new Test{std::move(test)}, run_test, nullptr, nullptr, delete_test));
}

bool Database::checkpoint() {
  return sqlite3_wal_checkpoint_v2(m_handle.get(), "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr) ==
         SQLITE_OK;
}

void Database::check(int status) const {
  if (status == SQLITE_OK) {
    return;
  }
  std::string cause = sqlite3_errmsg(m_handle.get());
  switch (status) {
  case SQLITE_BUSY:
  case SQLITE_PROTOCOL: throw StoreError::busy(m_path);
  case SQLITE_CORRUPT:
  case SQLITE_NOTADB: throw StoreError::damaged(m_path, cause);
  case SQLITE_ERROR:
  case SQLITE_CONSTRAINT:
    throw StoreError{StoreError::Kind::damaged, m_path, cause,
                     "run `cmdwake verify`, and `cmdwake rebuild` if the journal is sound"};
  default:
    if (const int code = sqlite3_system_errno(m_handle.get()); code != 0 && status != SQLITE_FULL) {
      cause += format(" ({})", std::strerror(code));
    }
    throw StoreError{StoreError::Kind::other, m_path, cause,
                     "check the free space and the permissions there, or choose another store with --db"};
  }
}

} // namespace cmdwake::store
