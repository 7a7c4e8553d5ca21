#include "cmdwake/store/upgrade.hpp"

#include "cmdwake/store/schema.hpp"
#include "cmdwake/store/writer.hpp"

#include <thread>

namespace cmdwake::store {
namespace {

// Raise it with each change to schema/derived.sql, or to what the same journal gives.
constexpr int k_derived_version = 9;

constexpr std::int64_t k_rows_per_step = 20000;

struct Derivation {
  int version = 0;
  std::optional<Seq> through; // while an upgrade is under way, the last event that it has derived
};

Derivation derivation_of(Database& database) {
  Derivation derivation;
  database.query("SELECT version, through FROM derivation").next(derivation.version, derivation.through);
  return derivation;
}

void set_derived_through(Database& database, std::optional<Seq> through) {
  database.run("REPLACE INTO derivation (rowid, version, through) VALUES (1, ?, ?)", k_derived_version,
               through);
}

enum class WorkLeft { none, upgrade, erasure };

WorkLeft work_left_in(const std::string& path) {
  StoreFiles files{path};
  const auto state = files.inspect();
  if (state == StoreFiles::State::replaced) { // only a writer may open it
    return WorkLeft::upgrade;
  }
  if (state != StoreFiles::State::present) {
    return WorkLeft::none;
  }
  Database database{path, Database::Access::read};
  if (!is_up_to_date(database)) {
    return WorkLeft::upgrade;
  }
  return has_unfinished_erasure(database) ? WorkLeft::erasure : WorkLeft::none;
}

void try_to_finish_erasure(const std::string& path) {
  try {
    Writer writer{path, k_hook_patience};
    writer.commit();
    writer.finish_erasure(k_hook_patience);
  } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    // The store can be used, and the next command tries again.
  }
}

} // namespace

bool is_up_to_date(Database& database) {
  if (checked_version(database) < current_version()) {
    return false;
  }
  const auto derivation = derivation_of(database);
  return derivation.version == k_derived_version && !derivation.through;
}

bool take_upgrade_step(Database& database, const Progress& progress) {
  if (is_up_to_date(database)) { // another process has finished it
    return true;
  }
  migrate(database);
  const auto derivation = derivation_of(database);
  auto through = derivation.through.value_or(0);
  if (derivation.version != k_derived_version) {
    reset_derived_tables(database);
    through = 0;
  }
  const auto last = Journal{database}.head().seq;
  SearchIndex search{database};
  through = Deriver{database, &search}.add_stored(through, k_rows_per_step);
  const bool more_to_index = search.extend(0, k_rows_per_step);
  const bool done = through >= last && !more_to_index;
  if (done) {
    set_derived_through(database, std::nullopt);
  } else {
    set_derived_through(database, through);
  }
  progress(static_cast<std::uint64_t>(through), static_cast<std::uint64_t>(last));
  return done;
}

void upgrade(const std::string& path, const Progress& progress) {
  constexpr Duration k_patience = 10s; // several steps of another process
  const auto work = work_left_in(path);
  bool done = work != WorkLeft::upgrade;
  while (!done) {
    std::this_thread::sleep_for(5ms); // lets other writers in
    Writer writer{path, k_patience, Writer::Outdated::accept};
    done = take_upgrade_step(writer.database(), progress);
    writer.commit();
  }
  if (work != WorkLeft::none) {
    try_to_finish_erasure(path);
  }
}

void rebuild(Database& database, const Progress& progress) {
  reset_derived_tables(database);
  Deriver{database, nullptr}.add_all(progress);
  SearchIndex search{database};
  bool more_to_index = true;
  while (more_to_index) {
    more_to_index = search.extend(0, k_rows_per_step);
  }
  set_derived_through(database, std::nullopt);
}

} // namespace cmdwake::store
