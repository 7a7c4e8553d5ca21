#pragma once

#include "cmdwake/store/database.hpp"
#include "cmdwake/util/file.hpp"

namespace cmdwake::store {

// A second SQLite file beside the store, with the tables of schema/cache.sql. It holds only what can be
// worked out again, so whatever goes wrong with it, the answer is to start another, if need be in memory.
//
// It may be deleted at any time. SQLite's journal, log and shared memory are found by name, and would then be
// mixed up between the old file and the new, so it has none of them. Instead each user takes a turn under one
// lock, and ends by giving the file a fixed modification time: its seal. Any write breaks the seal. So a file
// that lacks it was left by a killed process, or changed by another program, and is not trusted. That also
// catches a changed byte inside a value, which SQLite would not notice.
class Cache {
public:
  // `made_with` stands for all that its content depends on, apart from the record and the repositories.
  Cache(std::string store, std::int64_t made_with) : m_store(std::move(store)), m_made_with(made_with) {}

  // Runs `work` in one transaction. If the cache fails, runs it again on a fresh one.
  void take_turn(const std::function<void(Database&)>& work);
  // Changes when another database takes the place of the one that `work` was given.
  int edition() const { return m_edition; }
  // For `work` to throw if it finds that the cache cannot be right.
  StoreError distrust() const;

private:
  void open_file();
  void open_in_memory(bool keep_content);
  void lock();
  void unlock() const;
  bool is_sealed() const;
  void begin_first_turn();
  void try_turn(const std::function<void(Database&)>& work);
  void recover_from(const StoreError& error);

  std::string m_store;
  std::int64_t m_made_with;
  File m_file; // closed while the cache is in memory
  std::unique_ptr<Database> m_database;
  int m_edition = 0;
  std::optional<int> m_checked_edition; // the last that was found to be ours
};

// False if it is still there.
bool remove_cache(const std::string& store);

} // namespace cmdwake::store
