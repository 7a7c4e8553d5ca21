#pragma once

#include "cmdwake/analysis/reading.hpp"

#include <map>

namespace cmdwake::timeline {

// Tells whether a call concerns a file or folder.
class FileFilter {
public:
  // `file` is as the person typed it, and may be a glob. `repo` may be empty.
  FileFilter(const std::string& file, const std::string& repo);

  // It does if it changed or names the path, one under it, or a glob that matches it, or if it deletes a
  // folder above it.
  bool is_named_by(const analysis::Reading& reading) const;

private:
  Strings spellings_of(const std::string& target, const analysis::Context& context) const;

  Strings m_spellings;
  mutable std::map<std::string, std::string, std::less<>> m_real_folders;
};

} // namespace cmdwake::timeline
