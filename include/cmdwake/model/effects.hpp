#pragma once

#include "cmdwake/model/names.hpp"
#include "cmdwake/util/text.hpp"

#include <cstdint>

// What a call did, as opposed to what it said.

namespace cmdwake {

enum class ChangeKind { added, changed, deleted };
constexpr auto names_of(ChangeKind /*unused*/) {
  return names("added", "changed", "deleted");
}

// `watched` means that hooks looked at the files before and after the call, and `client` that the agent told.
enum class ChangeEvidence { none, watched, client };
constexpr auto names_of(ChangeEvidence /*unused*/) {
  return names("", "watched", "client");
}

struct FileChange {
  std::string path;
  ChangeKind kind = ChangeKind::changed;
};

// The files that changed while a call ran, by their full paths.
struct FileChanges {
  static constexpr std::size_t k_max_listed = 200;

  Strings added;
  Strings changed;
  Strings deleted;
  // How many there were, listed or not. Without it the work tree's changes are not known, and only files
  // elsewhere may be listed.
  std::optional<std::int64_t> count;
  ChangeEvidence evidence = ChangeEvidence::none;

  std::size_t listed() const { return added.size() + changed.size() + deleted.size(); }
  bool is_complete() const { return count == static_cast<std::int64_t>(listed()); }

  // Does nothing once the list is full.
  void add(FileChange change);
  std::vector<FileChange> by_path() const;

  bool operator==(const FileChanges&) const = default;
};

// Text that a call puts into a file. It is never stored as it is.
struct Writing {
  std::string path; // empty for the call's first target
  std::string text;
  std::string replaced; // what stood there before, if the call says
  bool is_whole_file = false;
  std::optional<std::string> copy_of; // the file whose text it gets; empty for one that is not known
};

// Changes a file's text as the call does. If the file is not known so far, it ends up with the new pieces.
void write_into(std::string& file, const Writing& writing);

enum class TestResult { none, passed, failed };
constexpr auto names_of(TestResult /*unused*/) {
  return names("", "passed", "failed");
}

} // namespace cmdwake
