#include "cmdwake/store/files.hpp"

#include "cmdwake/store/database.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <thread>

namespace cmdwake::store {
namespace {

constexpr std::string_view k_magic{"SQLite format 3\0", 16};
constexpr std::size_t k_page_size = 4096;
constexpr std::size_t k_header_size = 100;
constexpr std::size_t k_application_id_at = 68;
constexpr std::string_view k_epoch_start = "epoch:";
constexpr std::size_t k_epoch_size = k_epoch_start.size() + 16;

std::string lock_file(const std::string& store) {
  return store + ".lock";
}

bool is_store_header(std::string_view header) {
  return header.size() == k_header_size && header.starts_with(k_magic) &&
         header.substr(k_application_id_at, 4) == "cmdw";
}

StoreError not_a_store(const std::string& path, const std::string& cause) {
  return {StoreError::Kind::refused, path, cause,
          "choose another path with --db or CMDWAKE_DB; the file was not changed"};
}

// SQLite would wait for ever on a FIFO.
void refuse_special_files(const std::string& store) {
  for (const auto* suffix : {"-journal", "-wal", "-shm", ".lock"}) {
    if (is_special_file(store + suffix)) {
      throw Error{"cannot use the store " + store,
                  format("{}{} is not a regular file", base_name(store), suffix),
                  "remove that file; events wait in the spool until then"};
    }
  }
}

} // namespace

void pause_for_lock() {
  std::this_thread::sleep_for(1ms + 12us * static_cast<unsigned char>(random_bytes(1)[0]));
}

std::string spool_folder(const std::string& store) {
  return store + ".spool";
}
std::string cache_file(const std::string& store) {
  return store + ".cache";
}
std::string scrubbed_file(const std::string& store) {
  return store + ".scrubbed";
}

std::string mirror_outage_file(const std::string& store) {
  return store + ".mirror-down";
}
std::string lost_log_file(const std::string& store) {
  return store + ".lost-wal";
}

void StoreFiles::open_lock() {
  m_lock = File::open(lock_file(m_path), O_RDWR | O_NONBLOCK);
  if (!m_lock) {
    inspect(); // throws for a file that is not a store, so that we leave no lock file beside it
    make_private_folders(std::string{parent_of(m_path)});
    m_lock = File::open_or_create(lock_file(m_path), O_RDWR | O_NONBLOCK);
  }
  if (!m_lock) {
    throw os_error("cannot write the store " + m_path);
  }
}

void StoreFiles::lock(const Deadline& deadline) {
  open_lock();
  // It polls, since a wait in the kernel could not be cut short without a signal.
  for (;;) {
    if (flock(m_lock.descriptor(), LOCK_EX | LOCK_NB) == 0) {
      if (holds_lock()) {
        return;
      }
      open_lock();
    } else if (errno != EWOULDBLOCK && errno != EINTR) {
      throw os_error("cannot lock " + lock_file(m_path));
    }
    if (deadline.passed()) {
      throw StoreError::busy(m_path);
    }
    pause_for_lock();
  }
}

bool StoreFiles::holds_lock() const {
  return m_lock.is_at(lock_file(m_path));
}

std::string StoreFiles::expected_epochs() const {
  if (m_lock) {
    return m_lock.read_at(0, 2 * k_epoch_size);
  }
  return read_file(lock_file(m_path), 2 * k_epoch_size).value_or("");
}

StoreFiles::State StoreFiles::inspect() {
  refuse_special_files(m_path);
  m_main = File::open_regular(m_path);
  if (!m_main && errno == EINVAL) {
    throw Error{"cannot use the store " + m_path, "it is not a regular file", "give --db the path of a file"};
  }
  if (!m_main && errno != ENOENT) {
    throw os_error("cannot open the store " + m_path);
  }
  const auto header = m_main ? m_main.read_at(0, k_header_size) : "";
  const auto epoch = epoch_on_disk();
  const auto expected = expected_epochs();
  const bool store_was_here = !expected.empty();

  if (header.empty()) {
    return store_was_here ? State::deleted : State::absent;
  }
  if (is_store_header(header)) {
    const bool is_another_store = store_was_here && !epoch.empty() && !contains(expected, epoch);
    return is_another_store ? State::replaced : State::present;
  }
  if (header.starts_with(k_magic)) {
    throw not_a_store(m_path, "it is another program's database");
  }
  if (store_was_here) {
    throw StoreError::damaged(m_path, "its header is gone");
  }
  // A writer that was killed while creating the store left a rollback journal, with which SQLite undoes that.
  const bool header_is_zeros = header.find_first_not_of('\0') == npos;
  if (m_lock && header_is_zeros && path_exists(m_path + "-journal")) {
    return State::absent;
  }
  throw not_a_store(m_path, "it is damaged, or is not an SQLite database");
}

void StoreFiles::start_afresh() {
  const auto wal = File::open_regular(m_path + "-wal");
  if (wal && wal.size() > 0) {
    std::rename((m_path + "-wal").c_str(), lost_log_file(m_path).c_str());
  }
  unlink((m_path + "-shm").c_str());
  // We create it ourselves, since SQLite would make it readable by all.
  m_main = File::open_or_create(m_path, O_RDWR);
  if (!m_main) {
    throw os_error("cannot create the store " + m_path);
  }
}

// The table `epoch` is the file's second page, and SQLite puts its one row at the end of that page.
std::string StoreFiles::epoch_on_disk() const {
  if (!m_main) {
    return {};
  }
  auto bytes = m_main.read_at(2 * k_page_size - k_epoch_size, k_epoch_size);
  if (!bytes.starts_with(k_epoch_start)) {
    return {};
  }
  return bytes;
}

void StoreFiles::expect_epoch(std::string_view epoch) {
  auto present = epoch_on_disk();
  if (present.empty()) {
    present = epoch;
  }
  const auto text = format("{}{}", present, epoch);
  const bool written = pwrite(m_lock.descriptor(), text.data(), text.size(), 0) == std::ssize(text);
  if (!written || fsync(m_lock.descriptor()) != 0) {
    throw os_error("cannot write " + lock_file(m_path));
  }
}

std::string StoreFiles::new_epoch() {
  return std::string{k_epoch_start} + to_hex(random_bytes(8));
}

} // namespace cmdwake::store
