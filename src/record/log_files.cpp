#include "cmdwake/record/log_files.hpp"

#include "cmdwake/config/config.hpp"
#include "cmdwake/util/compress.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/path.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

namespace cmdwake::record {

namespace fs = std::filesystem;

bool has_log_name(std::string_view path) {
  return path.ends_with(".jsonl") || path.ends_with(".jsonl.zst");
}

Strings agent_log_folders(std::string_view agent) {
  Strings folders;
  if (agent != "codex") {
    folders.push_back(claude_folder() + "/projects");
  }
  if (agent != "claude") {
    folders.insert(folders.end(), {codex_folder() + "/sessions", codex_folder() + "/archived_sessions"});
  }
  return folders;
}

std::vector<LogFile> files_under(const Strings& paths) {
  std::vector<LogFile> files;
  for (const auto& path : paths) {
    std::error_code error;
    const auto size_of = [&](const fs::path& file) {
      return fs::is_regular_file(file, error) ? fs::file_size(file, error) : 0;
    };
    if (path == "-" || !is_folder(path)) {
      files.push_back({path, size_of(path)});
      continue;
    }
    const auto first = std::ssize(files);
    fs::recursive_directory_iterator entry{path, fs::directory_options::skip_permission_denied, error};
    for (std::error_code walk_error; !walk_error && entry != end(entry); entry.increment(walk_error)) {
      // Saved tool output may hold anything, even another session's records.
      if (listed(entry->path().filename().string(), "tool-results memory .git node_modules")) {
        entry.disable_recursion_pending();
      } else if (const auto size = size_of(entry->path()); size > 0) {
        files.push_back({entry->path().string(), size, false});
      }
    }
    std::ranges::sort(files.begin() + first, files.end(), {}, &LogFile::path);
  }
  return files;
}

File open_log(const LogFile& log) {
  auto file = log.path == "-" ? File{dup(STDIN_FILENO)} : File::open(log.path, O_RDONLY | O_NOCTTY);
  if (!file) {
    throw os_error("cannot read " + log.path);
  }
  return file;
}

void read_log(const File& file, const std::string& name, sources::Reader& reader,
              const std::function<void(std::size_t)>& after_each) {
  std::vector<char> buffer(std::size_t{128} << 10U);
  std::optional<Decompressor> packed;
  const auto unpacked = [&](std::string_view bytes) {
    reader.feed(bytes);
    after_each(0);
  };
  for (bool first = true;; first = false) {
    const auto bytes = read_some(file.descriptor(), buffer, name);
    if (first && is_zstd(bytes)) {
      packed.emplace();
    }
    if (bytes.empty() || (packed && !packed->feed(bytes, unpacked))) {
      break;
    }
    reader.feed(packed ? "" : bytes);
    after_each(bytes.size());
  }
  reader.finish();
  if (packed && !packed->complete()) {
    reader.report("its zstd data is damaged or cut short, so the rest could not be read");
  }
  after_each(0);
}

} // namespace cmdwake::record
