#pragma once

#include "cmdwake/util/text.hpp"

#include <map>

namespace cmdwake::render {

// The text with `mark` for the folder, wherever a path starts with that. Neither / nor a drive counts as one.
std::string with_folder_as(std::string_view mark, std::string_view folder, std::string_view text);

// Takes the folders of the machines on which calls ran out of a text that is meant for other people.
class LocalPaths {
public:
  void add_work_tree(const std::string& root);
  // With . for a work tree, and ~ for a home folder.
  std::string shortened(std::string_view text) const;

private:
  void add(const std::string& folder, std::string_view mark);
  // By folder. One that lies in another comes before it.
  std::map<std::string, std::string_view, std::greater<>> m_marks;
};

} // namespace cmdwake::render
