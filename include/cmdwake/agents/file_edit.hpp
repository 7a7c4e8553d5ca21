#pragma once

#include "cmdwake/util/text.hpp"

#include <optional>
#include <string>

namespace cmdwake::agents {

// A file of an agent's, and the backup that we keep beside it. Each is nothing if it does not exist.
struct SavedFile {
  // Throws if it exists and cannot be read.
  static SavedFile read(std::string path);

  std::string path;
  std::optional<std::string> text;
  std::optional<std::string> backup;
  bool is_link = false;
};

// What we would make of such a file. Nothing is written until `save`.
struct FileEdit {
  // `apart` leaves the backup from before our hooks alone, and writes another.
  enum class Backup { write, keep, remove, apart };

  bool changes() const;
  // Returns the path of the backup, if one is kept.
  std::string save() const;

  SavedFile old;
  std::optional<std::string> text; // nothing if the file is to be removed
  Backup backup = Backup::write;
  std::string installs;             // such as "8 hooks"
  Strings costs;                    // what no longer works as before, in sentences
  std::string needs_folder;         // another folder that must exist for the agent to read the file
  std::vector<FileEdit> companions; // files that come and go with it, each in a folder of its own
};

// What `doctor --fix` makes of a file, step by step.
struct Tightening {
  std::string text;
  Strings gains; // without any, the file stays as it is
  Strings costs;

  FileEdit as_edit_of(SavedFile file) const;
};

} // namespace cmdwake::agents
