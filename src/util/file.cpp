#include "cmdwake/util/file.hpp"

#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <tuple>

namespace cmdwake {
namespace {

struct stat status_of(int descriptor) {
  struct stat status {};
  fstat(descriptor, &status);
  return status;
}

// Whether a failed call is worth repeating. A parent may hand us a non-blocking pipe.
bool ready_again(int descriptor, short events) {
  pollfd request{descriptor, events, 0};
  return errno == EINTR || (errno == EAGAIN && poll(&request, 1, -1) != 0);
}

// Under `sudo -E` we run as root in the user's home. A file that only root can use would lock the user's own
// hooks out.
void give_to_folders_owner(const File& made, const std::string& path) {
  struct stat folder {};
  const bool for_another_user = geteuid() == 0 &&
                                stat(std::string{parent_of(real_path(path))}.c_str(), &folder) == 0 &&
                                folder.st_uid != 0;
  if (for_another_user) {
    std::ignore = fchown(made.descriptor(), folder.st_uid, folder.st_gid);
  }
}

} // namespace

bool copy_owner_and_permissions(const std::string& from, const File& to) {
  struct stat old {};
  if (stat(from.c_str(), &old) != 0) {
    return true;
  }
  // Only root may give a file away, so this may fail.
  std::ignore = fchown(to.descriptor(), old.st_uid, old.st_gid);
  return fchmod(to.descriptor(), old.st_mode & 0777U) == 0;
}

std::string stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    return {};
  }
#ifdef __APPLE__
  const auto changed = status.st_ctimespec;
#else
  const auto changed = status.st_ctim;
#endif
  return format("{} {} {}.{};", status.st_ino, status.st_size, changed.tv_sec, changed.tv_nsec);
}

File& File::operator=(File&& other) noexcept {
  std::swap(m_descriptor, other.m_descriptor);
  return *this;
}

File::~File() {
  if (m_descriptor >= 0) {
    const int saved = errno;
    close(m_descriptor);
    errno = saved;
  }
}

File File::open(const std::string& path, int flags) {
  return File{::open(path.c_str(), flags | O_CLOEXEC, 0600)};
}

File File::create(const std::string& path, int flags) {
  auto file = open(path, flags | O_CREAT | O_EXCL);
  if (file) {
    give_to_folders_owner(file, path);
  }
  return file;
}

File File::open_or_create(const std::string& path, int flags) {
  if (auto file = create(path, flags); file || errno != EEXIST) {
    return file;
  }
  return open(path, flags | O_CREAT); // the name may be a link to a file that does not exist yet
}

File File::open_regular(const std::string& path) {
  auto file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  if (file && !S_ISREG(status_of(file.descriptor()).st_mode)) {
    errno = EINVAL;
    return {};
  }
  return file;
}

std::uint64_t File::size() const {
  return static_cast<std::uint64_t>(status_of(m_descriptor).st_size);
}

Time File::modified() const {
  return std::clamp(Time{std::chrono::seconds{status_of(m_descriptor).st_mtime}}, k_earliest, k_latest);
}

bool File::is_at(const std::string& path) const {
  const auto ours = status_of(m_descriptor);
  struct stat named {};
  return stat(path.c_str(), &named) == 0 && named.st_dev == ours.st_dev && named.st_ino == ours.st_ino;
}

std::string File::read_at(std::uint64_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  const auto count = pread(m_descriptor, bytes.data(), size, static_cast<off_t>(offset));
  bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  return bytes;
}

std::string_view read_some(int descriptor, std::span<char> buffer, const std::string& subject) {
  for (;;) {
    const auto count = read(descriptor, buffer.data(), buffer.size());
    if (count >= 0) {
      return {buffer.data(), static_cast<std::size_t>(count)};
    }
    if (!ready_again(descriptor, POLLIN)) {
      throw os_error("cannot read " + subject);
    }
  }
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (!ready_again(descriptor, POLLOUT)) {
      return false;
    }
  }
  return true;
}

std::optional<std::string> read_file(const std::string& path, std::size_t limit) {
  const auto file = File::open_regular(path);
  if (!file) {
    return std::nullopt;
  }
  std::string bytes(std::min<std::uint64_t>(file.size(), limit), '\0');
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const auto count = read(file.descriptor(), &bytes[filled], bytes.size() - filled);
    if (count < 0) {
      return std::nullopt;
    }
    if (count == 0) {
      bytes.resize(filled); // the file has shrunk
      break;
    }
    filled += static_cast<std::size_t>(count);
  }
  return bytes;
}

void replace_file(const std::string& path, std::string_view bytes) {
  if (is_special_file(path)) {
    throw Error{"cannot write " + path, "it is not a regular file", "name a file; it was not changed"};
  }
  const auto target = real_path(path);
  const auto temporary = format("{}.{}.tmp", target, to_hex(random_bytes(6)));
  const auto file = File::create(temporary, O_WRONLY);
  const bool written = file && write_all(file.descriptor(), bytes) &&
                       copy_owner_and_permissions(target, file) && fsync(file.descriptor()) == 0 &&
                       std::rename(temporary.c_str(), target.c_str()) == 0;
  if (!written) {
    const int cause = errno;
    unlink(temporary.c_str());
    errno = cause;
    throw os_error("cannot write " + path);
  }
}

void make_private_folders(const std::string& path) {
  if (path.empty() || path_exists(path)) {
    return;
  }
  make_private_folders(std::string{parent_of(path)});
  if (mkdir(path.c_str(), 0700) == 0) {
    give_to_folders_owner(File::open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW), path);
  } else if (errno != EEXIST) {
    throw os_error("cannot create the folder " + path);
  }
}

bool path_exists(const std::string& path) {
  return access(path.c_str(), F_OK) == 0;
}

bool is_folder(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_special_file(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool reserve_standard_descriptors() {
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; ++descriptor) {
    // Opened the wrong way round, so that using it still fails.
    const int direction = descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY;
    const bool closed = fcntl(descriptor, F_GETFD) < 0;
    if (closed && ::open("/dev/null", direction) != descriptor) {
      return false;
    }
  }
  return true;
}

} // namespace cmdwake
