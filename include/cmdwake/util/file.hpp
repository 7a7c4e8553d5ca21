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

  // New files are private to the user. On failure the result is false and errno says why.
  static File open(const std::string& path, int flags);
  // For paths that an agent controls, where a FIFO or a device could otherwise make us wait.
  static File open_regular(const std::string& path);

  explicit operator bool() const { return m_descriptor >= 0; }
  int descriptor() const { return m_descriptor; }
  std::uint64_t size() const;
  Time modified() const;
  // Up to `size` bytes from `offset`; fewer at the end of the file or after an error.
  std::string read_at(std::uint64_t offset, std::size_t size) const;

private:
  int m_descriptor = -1;
};

// What one read gives; empty at the end. Throws on errors, naming `subject`.
std::string_view read_some(int descriptor, std::span<char> buffer, const std::string& subject);
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

// A regular file's first `limit` bytes, or nothing if it cannot be opened.
std::optional<std::string> read_file(const std::string& path, std::size_t limit = std::size_t{64} << 20U);
// Writes through a temporary file and a rename. A file that exists keeps its permissions, and a
// symbolic link stays one.
void replace_file(const std::string& path, std::string_view bytes);
void make_private_folders(const std::string& path);

bool path_exists(const std::string& path);
bool is_folder(const std::string& path);

} // namespace cmdwake
