#include "cmdwake/agents/file_edit.hpp"

#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/path.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

namespace cmdwake::agents {
namespace {

std::string backup_of(const std::string& path) {
  return path + ".cmdwake-backup";
}

} // namespace

SavedFile SavedFile::read(std::string path) {
  std::error_code ignored;
  SavedFile file{.text = read_file(path),
                 .backup = read_file(backup_of(path)),
                 .is_link = std::filesystem::is_symlink(path, ignored)};
  if (!file.text && path_exists(path)) {
    throw Error{"cannot read " + path, "it is not a file that you may read", "check its permissions"};
  }
  file.path = std::move(path);
  return file;
}

FileEdit Tightening::as_edit_of(SavedFile file) const {
  FileEdit edit{.old = std::move(file),
                .backup = FileEdit::Backup::apart,
                .installs = join(gains, ", "),
                .costs = costs};
  edit.text = edit.old.text;
  if (!gains.empty()) {
    edit.text = text;
  }
  return edit;
}

bool FileEdit::changes() const {
  return old.text != text || std::ranges::any_of(companions, &FileEdit::changes);
}

std::string FileEdit::save() const {
  for (const auto& companion : companions) {
    if (companion.changes()) {
      companion.save();
      rmdir(std::string{parent_of(companion.old.path)}.c_str()); // if that has left it empty
    }
  }
  if (old.text == text) {
    return {};
  }
  auto backup_path = backup == Backup::apart ? old.path + ".cmdwake-before-fix" : backup_of(old.path);
  make_private_folders(std::string{parent_of(old.path)});
  if (!needs_folder.empty()) {
    make_private_folders(needs_folder);
  }
  if (backup == Backup::write || (backup == Backup::apart && old.text)) {
    replace_file(backup_path, old.text.value_or(""));
  }
  if (text) {
    replace_file(old.path, *text);
  } else if (std::remove(old.path.c_str()) != 0) {
    throw os_error("cannot remove " + old.path);
  }
  if (backup == Backup::remove) {
    std::remove(backup_path.c_str());
    return {};
  }
  return path_exists(backup_path) ? backup_path : "";
}

} // namespace cmdwake::agents
