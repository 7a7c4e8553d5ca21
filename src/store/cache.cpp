#include "cmdwake/store/cache.hpp"

#include "cmdwake/store/files.hpp"
#include "cmdwake/util/embedded.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

namespace cmdwake::store {
namespace {

constexpr std::time_t k_seal = 946'684'800; // 2000-01-01

// Recorded text must go into no file that anyone but the store's owner has put there.
bool belongs_with(const File& cache, const std::string& store) {
  struct stat ours {};
  struct stat theirs {};
  if (fstat(cache.descriptor(), &ours) != 0 || stat(store.c_str(), &theirs) != 0) {
    return false;
  }
  if (!S_ISREG(ours.st_mode) || ours.st_nlink != 1 || ours.st_uid != theirs.st_uid) {
    return false;
  }
  return (ours.st_mode == theirs.st_mode && ours.st_gid == theirs.st_gid) ||
         copy_owner_and_permissions(store, cache);
}

File open_or_make_cache(const std::string& store) {
  const auto path = cache_file(store);
  if (auto made = File::create(path, O_RDONLY)) {
    if (copy_owner_and_permissions(store, made) && belongs_with(made, store)) {
      return made;
    }
    remove_cache(store);
    return {};
  }
  auto found = File::open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY);
  return found && belongs_with(found, store) ? std::move(found) : File{};
}

} // namespace

bool remove_cache(const std::string& store) {
  const auto path = cache_file(store);
  return unlink(path.c_str()) == 0 || !path_exists(path);
}

StoreError Cache::distrust() const {
  return StoreError::damaged(m_database->path(), "it does not fit the record");
}

void Cache::open_in_memory(bool keep_content) {
  auto memory = std::make_unique<Database>(":memory:", Database::Access::write);
  if (keep_content) {
    memory->copy_from(*m_database);
  }
  m_database = std::move(memory);
  m_file = {};
}

void Cache::open_file() {
  m_database.reset();
  m_file = path_exists(m_store) ? open_or_make_cache(m_store) : File{};
  try {
    if (m_file) {
      m_database = std::make_unique<Database>(cache_file(m_store), Database::Access::write, "nolock=1");
    }
  } catch (const StoreError&) { // NOLINT(bugprone-empty-catch): it was deleted this very moment
  }
  if (!m_database || !m_file.is_at(cache_file(m_store))) {
    open_in_memory(false);
  }
}

// Whoever has the lock may be filling the cache, which is worth waiting for, or may have been stopped.
void Cache::lock() {
  constexpr Duration k_patience = 10s;
  Deadline deadline{k_patience};
  for (auto size = m_file.size(); flock(m_file.descriptor(), LOCK_EX | LOCK_NB) != 0; pause_for_lock()) {
    if (errno != EWOULDBLOCK || deadline.passed()) {
      throw StoreError::busy(m_database->path());
    }
    if (const auto new_size = m_file.size(); std::exchange(size, new_size) != new_size) {
      deadline = Deadline{k_patience};
    }
  }
}

void Cache::unlock() const {
  if (m_file) {
    flock(m_file.descriptor(), LOCK_UN);
  }
}

bool Cache::is_sealed() const {
  return m_file.modified() == Time{std::chrono::seconds{k_seal}};
}

void Cache::begin_first_turn() {
  auto& database = *m_database;
  // Nothing reaches the file before the commit, so a process that is interrupted seldom breaks the seal.
  database.execute(
      "PRAGMA journal_mode = MEMORY; PRAGMA cache_spill = OFF; PRAGMA temp_store = MEMORY; BEGIN");
  if (database.value<int>("PRAGMA page_count") == 0) {
    database.execute(std::string{embedded::cache_schema()});
    database.run("INSERT INTO basis (made_with) VALUES (?)", m_made_with);
  }
  if (database.value<std::int64_t>("SELECT made_with FROM basis") != m_made_with) {
    throw distrust();
  }
}

void Cache::try_turn(const std::function<void(Database&)>& work) {
  auto& database = *m_database;
  if (m_file) {
    lock();
    if (m_file.size() > 0 && !is_sealed()) {
      throw distrust();
    }
  }
  try {
    if (m_checked_edition == m_edition) {
      database.run("BEGIN");
    } else {
      begin_first_turn();
    }
    work(database);
    database.run("COMMIT");
    m_checked_edition = m_edition;
  } catch (...) {
    database.roll_back();
    throw;
  }
  if (m_file && !is_sealed()) {
    const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {k_seal, 0}}};
    futimens(m_file.descriptor(), times.data());
  }
}

void Cache::recover_from(const StoreError& error) {
  const bool is_sound = error.kind() == StoreError::Kind::other && is_sealed(); // but cannot be written
  const bool is_someone_elses = error.kind() == StoreError::Kind::busy;
  if (is_sound || is_someone_elses) {
    open_in_memory(is_sound);
    return;
  }
  const bool is_gone = !m_file.is_at(cache_file(m_store)) || remove_cache(m_store);
  constexpr int k_most_files = 3;
  if (is_gone && error.kind() == StoreError::Kind::damaged && m_edition < k_most_files) {
    open_file();
  } else {
    open_in_memory(false);
  }
}

void Cache::take_turn(const std::function<void(Database&)>& work) {
  if (!m_database) {
    open_file();
  }
  for (int failures_in_memory = 0;; ++m_edition) {
    try {
      try_turn(work);
      unlock();
      return;
    } catch (const StoreError& error) {
      if (error.path() != m_database->path() || (!m_file && ++failures_in_memory > 1)) {
        unlock();
        throw;
      }
      if (m_file) {
        recover_from(error);
      } else {
        open_in_memory(false); // what was copied from the file may have been damaged
      }
    }
  }
}

} // namespace cmdwake::store
