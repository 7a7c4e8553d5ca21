#pragma once

#include "cmdwake/util/time.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace cmdwake {

// Owns a file descriptor.
class File {
public:
  File() = default;
  explicit File(int descriptor) : m_descriptor(descriptor) {}
  File(File&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}
  File& operator=(File&& other) noexcept;
  ~File();

  // When one of these fails, the result is false and errno says why.
  static File open(const std::string& path, int flags);
  // Makes a private file, which must not exist. One that root makes in a user's folder belongs to that user.
  static File create(const std::string& path, int flags);
  static File open_or_create(const std::string& path, int flags);
  // For paths that an agent controls, where a FIFO or a device could otherwise make us wait.
  static File open_regular(const std::string& path);

  explicit operator bool() const { return m_descriptor >= 0; }
  int descriptor() const { return m_descriptor; }
  std::uint64_t size() const;
  Time modified() const; // in whole seconds
  // False once the file has been deleted, or another has taken its name.
  bool is_at(const std::string& path) const;
  // Up to `size` bytes from `offset`; fewer at the end of the file or after an error.
  std::string read_at(std::uint64_t offset, std::size_t size) const;

private:
  int m_descriptor = -1;
};

// The bytes of one read(2); empty at the end of the file. Throws on errors, naming `subject`.
std::string_view read_some(int descriptor, std::span<char> buffer, const std::string& subject);
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

// A regular file's first `limit` bytes. If they cannot be read, errno says why.
std::optional<std::string> read_file(const std::string& path, std::size_t limit = std::size_t{64} << 20U);
// Writes through a temporary file and a rename. A file that exists keeps its owner and permissions, and a
// symbolic link stays one. Throws, having changed nothing, if the path is not a regular file's.
void replace_file(const std::string& path, std::string_view bytes);
// False if the permissions could not be set. Only root can change the owner.
bool copy_owner_and_permissions(const std::string& from, const File& to);
void make_private_folders(const std::string& path);

// A text that changes whenever the file is written or replaced, or a folder's entries are. Empty if it is
// absent.
std::string stamp_of(const std::string& path);

bool path_exists(const std::string& path);
bool is_folder(const std::string& path);
// A FIFO, a socket or a device. Opening one may wait for ever, and replacing one breaks other programs.
bool is_special_file(const std::string& path);

// Puts a placeholder on stdin, stdout or stderr if it is closed. Otherwise the next file to be opened would
// get its number, and our output would be written into that file. False if it could not be done.
[[nodiscard]] bool reserve_standard_descriptors();

} // namespace cmdwake
