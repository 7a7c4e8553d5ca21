#pragma once

#include "cmdwake/model/names.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/text.hpp"
#include "cmdwake/util/time.hpp"

#include <functional>
#include <map>
#include <memory>
#include <utility>

struct sqlite3;
struct sqlite3_stmt;

namespace cmdwake::store {

// A failure of the store, with what the hook needs in order to choose its exit status.
class StoreError : public Error {
public:
  enum class Kind { busy, outdated, damaged, refused, other };

  StoreError(Kind kind, const std::string& path, const std::string& cause, std::string remedy)
      : Error("cannot use the store " + path, cause, std::move(remedy)), m_kind(kind), m_path(path) {}
  static StoreError damaged(const std::string& path, const std::string& cause);
  static StoreError busy(const std::string& path);

  Kind kind() const { return m_kind; }
  const std::string& path() const { return m_path; }

private:
  Kind m_kind;
  std::string m_path;
};

struct Blob {
  std::string_view bytes;
};

// Lists are stored as JSON arrays.
Strings decode_list(std::string_view json);

class Database;

// A running statement. Empty texts and lists are NULL in the database. Every SQLite error throws.
class Statement {
public:
  Statement(Statement&& other) noexcept
      : m_database(other.m_database), m_handle(std::exchange(other.m_handle, nullptr)),
        m_bound(other.m_bound) {}
  Statement& operator=(Statement&&) = delete;
  ~Statement();

  // Binds the next parameter.
  void bind(std::string_view text);
  void bind(Blob blob);
  void bind(const Strings& list);
  void bind(const std::vector<std::int64_t>& list);
  void bind(Time time) { bind_integer(to_millis(time)); }
  void bind(std::integral auto number) { bind_integer(static_cast<std::int64_t>(number)); }
  void bind(NamedEnum auto value) { bind(name_of(value)); }
  template <typename Value>
  void bind(const std::optional<Value>& value) {
    if (value) {
      bind(*value);
    } else {
      bind_null();
    }
  }

  // Moves to the next row, if there is one, and reads its first columns.
  template <typename... Fields>
  bool next(Fields&... fields) {
    const bool found = step();
    [[maybe_unused]] int column = 0;
    if (found) {
      (read(column++, fields), ...);
    }
    return found;
  }

  // A view lasts until the next row.
  void read(int column, std::string_view& bytes) const;
  void read(int column, std::string& bytes) const { bytes = get<std::string_view>(column); }
  void read(int column, Strings& list) const { list = decode_list(get<std::string_view>(column)); }
  void read(int column, std::vector<std::int64_t>& list) const;
  void read(int column, Time& time) const {
    time = std::clamp(from_millis(integer(column)), k_earliest, k_latest);
  }
  template <std::integral Number>
  void read(int column, Number& number) const {
    number = static_cast<Number>(integer(column));
  }
  template <NamedEnum Enum>
  void read(int column, Enum& value) const {
    value = from_name<Enum>(get<std::string_view>(column)).value_or(Enum{});
  }
  template <typename Value>
  void read(int column, std::optional<Value>& value) const {
    if (is_null(column)) {
      value.reset();
    } else {
      value = get<Value>(column);
    }
  }

  template <typename Value>
  Value get(int column) const {
    Value value{};
    read(column, value);
    return value;
  }

  // Whether the current rows of two statements hold the same values.
  bool same_row(const Statement& other) const;

private:
  friend class Database;
  Statement(Database& database, sqlite3_stmt* handle) : m_database(database), m_handle(handle) {}

  bool step();
  void bind_null();
  void bind_integer(std::int64_t number);
  std::int64_t integer(int column) const;
  bool is_null(int column) const;
  bool same_value(const Statement& other, int column) const;

  Database& m_database;
  sqlite3_stmt* m_handle;
  int m_bound = 0;
};

class Database {
public:
  enum class Access { read, write };

  // `parameters` are those of an SQLite URI.
  Database(std::string path, Access access, std::string_view parameters = {});
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  template <typename... Values>
  Statement query(std::string_view sql, const Values&... values) {
    auto statement = prepare(sql);
    (statement.bind(values), ...);
    return statement;
  }

  // Returns whether it changed a row.
  template <typename... Values>
  bool run(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
    return changed_rows();
  }

  // The first column of the first row, or an empty value.
  template <typename Value, typename... Values>
  Value value(std::string_view sql, const Values&... values) {
    Value result{};
    query(sql, values...).next(result);
    return result;
  }

  // The first column of all rows.
  template <typename Value, typename... Values>
  std::vector<Value> column(std::string_view sql, const Values&... values) {
    std::vector<Value> result;
    auto rows = query(sql, values...);
    for (Value one{}; rows.next(one);) {
      result.push_back(one);
    }
    return result;
  }

  void execute(const std::string& script);
  // Ends the open transaction, unless an error has done so.
  void roll_back() noexcept;
  // Replaces all that it holds. False if the other could not be read.
  bool copy_from(const Database& other);
  // How long to wait for a lock that another connection holds.
  void set_busy_timeout(Duration wait);
  // Makes `name(command, targets)` available to SQL.
  void define(const char* name, std::function<bool(std::string_view, std::string_view)> test);

  // The number of frames in the write-ahead log (WAL) after this connection's last commit.
  int wal_frames() const { return m_wal_frames; }
  // Moves the WAL into the database file and empties it. False if a reader is in the way.
  bool checkpoint();

  const std::string& path() const { return m_path; }

private:
  friend class Statement;
  Statement prepare(std::string_view sql);
  bool changed_rows() const;
  void check(int status) const;

  struct Closer {
    void operator()(sqlite3* handle) const;
  };

  std::string m_path;
  std::unique_ptr<sqlite3, Closer> m_handle;
  std::multimap<std::string_view, sqlite3_stmt*> m_idle; // prepared statements, by their own SQL text
  int m_wal_frames = 0;
};

} // namespace cmdwake::store
