#include "cmdwake/store/hook_notes.hpp"

#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace cmdwake::store {

namespace {

void make_folder_of_note(const std::string& path) {
  try {
    make_private_folders(std::string{parent_of(path)});
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): the store will say what is wrong with its folder
  }
}

File open_note(const std::string& path, int flags) {
  make_folder_of_note(path);
  return File::open_or_create(path, O_WRONLY | O_NONBLOCK | flags);
}

} // namespace

std::string HookNotes::path_of(std::string_view name) const {
  return format("{}/{}", m_folder, name);
}

std::string HookNotes::get(std::string_view name) const {
  return read_file(path_of(name)).value_or("");
}

void HookNotes::put(std::string_view name, std::string_view bytes) const {
  const auto path = path_of(name);
  const auto unfinished = format("{}.{}", path, getpid());
  const auto file = open_note(unfinished, O_TRUNC);
  const bool is_written = file && write_all(file.descriptor(), bytes);
  unlink(path.c_str()); // ext4 takes a rename over another file as a reason to write this one out
  if (!is_written || std::rename(unfinished.c_str(), path.c_str()) != 0) {
    unlink(unfinished.c_str());
  }
}

bool HookNotes::put_if_new(std::string_view name, std::string_view bytes) const {
  const auto path = path_of(name);
  make_folder_of_note(path);
  const auto file = File::create(path, O_WRONLY);
  if (!file) {
    return errno != EEXIST;
  }
  std::ignore = write_all(file.descriptor(), bytes);
  return true;
}

void HookNotes::append(std::string_view name, std::string_view bytes) const {
  if (const auto file = open_note(path_of(name), O_APPEND)) {
    std::ignore = write_all(file.descriptor(), bytes);
  }
}

void HookNotes::remove(std::string_view name) const {
  unlink(path_of(name).c_str());
}

void HookNotes::remove_if(const std::function<bool(std::string_view, Duration)>& is_done_with) const {
  for (const auto& path : entries_of(m_folder)) {
    const auto file = File::open_regular(path);
    if (file && is_done_with(base_name(path), now() - file.modified())) {
      unlink(path.c_str());
    }
  }
}

void HookNotes::remove_all() const {
  remove_if([](std::string_view /*name*/, Duration /*age*/) { return true; });
}

} // namespace cmdwake::store
