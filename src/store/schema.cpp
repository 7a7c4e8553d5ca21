#include "cmdwake/store/schema.hpp"

#include "cmdwake/store/files.hpp"
#include "cmdwake/util/embedded.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::store {
namespace {

struct SchemaObject {
  std::string type;
  std::string name;
  std::string table;
  std::string sql;
};

// By name, which puts the search index before the tables in which SQLite keeps it.
std::vector<SchemaObject> objects_in(Database& database) {
  auto rows = database.query("SELECT type, name, tbl_name, sql FROM main.sqlite_master WHERE name NOT LIKE "
                             "'sqlite\\_%' ESCAPE '\\' ORDER BY name");
  std::vector<SchemaObject> objects;
  for (SchemaObject object; rows.next(object.type, object.name, object.table, object.sql);) {
    objects.push_back(object);
  }
  return objects;
}

bool is_derived(const std::string& table) {
  return table.starts_with("search") || std::ranges::count(derived_tables(), table) != 0;
}

// Whether an object that is not ours could make our statements fail, or do something else.
bool interferes(const SchemaObject& object) {
  if (object.type == "index") {
    const bool on_our_table =
        is_derived(object.table) || listed(object.table, "epoch journal cursors derivation");
    const auto sql = lower(object.sql);
    const bool evaluates_expression = std::ranges::count(sql, '(') > 1 || contains(sql, "where");
    return on_our_table && (evaluates_expression || contains(sql, "unique"));
  }
  const bool hides_built_in_table = lower(object.name) == "json_each";
  return object.type == "trigger" || hides_built_in_table;
}

std::string as_temporary(std::string_view schema) {
  const auto with_temporary_tables = replace_all(schema, "CREATE TABLE ", "CREATE TEMP TABLE ");
  return replace_all(with_temporary_tables, "CREATE VIRTUAL TABLE ", "CREATE VIRTUAL TABLE temp.");
}

} // namespace

int current_version() {
  return static_cast<int>(embedded::migrations().size());
}

int checked_version(Database& database) {
  const int version = database.value<int>("PRAGMA user_version");
  if (version > current_version() || version < 0) {
    throw StoreError{
        StoreError::Kind::refused, database.path(),
        format("a newer release wrote it (format {}; this one reads up to {})", version, current_version()),
        "upgrade cmdwake, or choose another store with --db; the file was not changed"};
  }
  return version;
}

void migrate(Database& database) {
  const int version = checked_version(database);
  for (const auto migration : embedded::migrations().subspan(static_cast<std::size_t>(version))) {
    database.execute(std::string{migration});
  }
  if (version == 0) {
    database.run("INSERT INTO epoch (mark) VALUES (?)", StoreFiles::new_epoch());
  }
  database.execute(
      format("PRAGMA application_id = {}; PRAGMA user_version = {}", k_application_id, current_version()));
}

Strings derived_tables() {
  Strings names;
  for (auto rest = after(embedded::derived_schema(), "CREATE TABLE "); !rest.empty();
       rest = after(rest, "CREATE TABLE ")) {
    names.emplace_back(before(rest, " "));
  }
  return names;
}

void reset_derived_tables(Database& database) {
  // By what is there rather than by our list, since a view may have taken a table's place.
  for (const auto& object : objects_in(database)) {
    if (interferes(object) || is_derived(object.name)) {
      database.execute(
          format("DROP {} IF EXISTS \"{}\"", object.type, replace_all(object.name, "\"", "\"\"")));
    }
  }
  database.execute(format("{}{}", embedded::derived_schema(), embedded::search_schema()));
}

void hide_derived_tables(Database& database) {
  // Nothing here is ever rolled back, and a journal of each statement would be ten times the size of the
  // store.
  database.execute("PRAGMA temp.journal_mode = OFF;" + as_temporary(embedded::derived_schema()) +
                   "PRAGMA temp.cache_size = -48000");
}

void hide_search_index(Database& database) {
  database.execute(as_temporary(embedded::search_schema()));
}

std::string schema_fault(Database& database) {
  Database fresh{":memory:", Database::Access::write};
  migrate(fresh);
  reset_derived_tables(fresh);
  const auto ours = objects_in(fresh);
  const auto found = objects_in(database);
  for (const auto& expected : ours) {
    // SQLite makes these for the search index, in a way that its releases may change.
    if (listed(expected.name, "search_config search_data search_idx")) {
      continue;
    }
    const auto actual = std::ranges::find(found, expected.name, &SchemaObject::name);
    if (actual == found.end() || actual->sql != expected.sql) {
      return format("the definition of `{}` was changed or removed", expected.name);
    }
  }
  for (const auto& object : found) {
    if (interferes(object) && std::ranges::count(ours, object.name, &SchemaObject::name) == 0) {
      return format("the {} `{}` was added, and can keep events from being stored or found", object.type,
                    object.name);
    }
  }
  return {};
}

} // namespace cmdwake::store
