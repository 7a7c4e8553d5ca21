#include "cmdwake/model/effects.hpp"

#include <algorithm>

namespace cmdwake {

void FileChanges::add(FileChange change) {
  if (listed() >= k_max_listed) {
    return;
  }
  switch (change.kind) {
  case ChangeKind::added: added.push_back(std::move(change.path)); break;
  case ChangeKind::changed: changed.push_back(std::move(change.path)); break;
  case ChangeKind::deleted: deleted.push_back(std::move(change.path)); break;
  }
}

std::vector<FileChange> FileChanges::by_path() const {
  std::vector<FileChange> all;
  const auto take = [&](const Strings& paths, ChangeKind kind) {
    for (const auto& path : paths) {
      all.push_back({path, kind});
    }
  };
  take(added, ChangeKind::added);
  take(changed, ChangeKind::changed);
  take(deleted, ChangeKind::deleted);
  std::ranges::sort(all, {}, &FileChange::path);
  return all;
}

void write_into(std::string& file, const Writing& writing) {
  const auto at = writing.replaced.empty() ? npos : file.find(writing.replaced);
  if (writing.is_whole_file) {
    file = writing.text;
  } else if (at != npos) {
    file.replace(at, writing.replaced.size(), writing.text);
  } else if (!writing.text.empty()) {
    file.append(file.empty() ? "" : "\n").append(writing.text);
  }
}

} // namespace cmdwake
