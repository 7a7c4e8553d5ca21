#pragma once

#include "cmdwake/util/file.hpp"
#include "cmdwake/util/text.hpp"

namespace cmdwake::store {

std::string spool_folder(const std::string& store);
std::string cache_file(const std::string& store);
std::string scrubbed_file(const std::string& store);
std::string mirror_outage_file(const std::string& store);
// A write-ahead log that was found beside a store which was not its own.
std::string lost_log_file(const std::string& store);

// Sleeps from 1 to 4 ms, so that those who wait do not all try again at once.
void pause_for_lock();

// What has to be settled about a store's files before SQLite may open them.
//
// Every writer holds one lock on a side file from BEGIN to the end of its checkpoint. That avoids a
// race on resetting the write-ahead log in SQLite before 3.51.3, and one on first creation, and with
// 32 writers it cuts the worst wait from over a second to a fifth of one.
//
// The write-ahead log (WAL) outlives each process, and SQLite would apply it to whatever file took the
// store's place. So the store carries an epoch: a random text that changes with each checkpoint. The lock
// file names the epochs that the store may have, and a file with any other is not the WAL's own.
//
// This object must outlive the connection: closing any descriptor of a file drops SQLite's locks on it.
class StoreFiles {
public:
  explicit StoreFiles(std::string path) : m_path(std::move(path)) {}

  // Creates the folder and the lock file. Throws if the lock is not free in time.
  void lock(const Deadline& deadline);
  // False if the lock file was deleted meanwhile. Another writer may then hold a new one.
  bool holds_lock() const;

  enum class State { absent, present, deleted, replaced };
  // Throws for a file that is not a store.
  State inspect();

  // For a store that is not `present`: creates the file, and moves a WAL that is not its own aside.
  void start_afresh();

  // The epoch in the database file itself. The WAL may hold a newer one.
  std::string epoch_on_disk() const;
  // From now on, the file may hold its present epoch or this one.
  void expect_epoch(std::string_view epoch);
  static std::string new_epoch();

private:
  void open_lock();
  std::string expected_epochs() const;

  std::string m_path;
  File m_lock;
  File m_main;
};

inline constexpr std::int32_t k_application_id = 0x636D6477; // "cmdw"

} // namespace cmdwake::store
