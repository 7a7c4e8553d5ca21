#include "cmdwake/render/local_paths.hpp"

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::render {
namespace {

bool may_be_in_name(char c) {
  return is_alnum(c) || contains("_-+.", c) || static_cast<unsigned char>(c) >= 0x80U;
}

// A full stop is part of a name only if more of the name follows.
bool ends_name(std::string_view rest) {
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
  }
  return rest.empty() || !may_be_in_name(rest.front());
}

} // namespace

std::string with_folder_as(std::string_view mark, std::string_view folder, std::string_view text) {
  constexpr std::size_t k_size_of_drive = 3;
  if (folder.size() <= k_size_of_drive) {
    return std::string{text};
  }
  std::string result;
  std::size_t copied = 0;
  for (auto at = text.find(folder); at != npos; at = text.find(folder, at + folder.size())) {
    const bool follows_option = at >= 2 && text[at - 2] == '-'; // as in -I/home/dev/site
    const bool starts_path = at == 0 || !may_be_in_name(text[at - 1]) || follows_option;
    if (starts_path && ends_name(text.substr(at + folder.size()))) {
      result.append(text.substr(copied, at - copied)).append(mark);
      copied = at + folder.size();
    }
  }
  return result.append(text.substr(copied));
}

void LocalPaths::add_work_tree(const std::string& root) {
  if (!m_marks.contains(root)) {
    add(root, ".");
    add(home_around(root), "~");
  }
}

void LocalPaths::add(const std::string& folder, std::string_view mark) {
  m_marks[folder] = mark;
  if (has_drive(folder)) {
    const auto slashed = with_slashes(folder);
    m_marks[slashed] = mark;
    m_marks[format("/{}{}", to_lower(folder.front()), slashed.substr(2))] = mark; // as Git Bash spells it
  }
}

std::string LocalPaths::shortened(std::string_view text) const {
  std::string result{text};
  for (const auto& [folder, mark] : m_marks) {
    if (contains(result, folder)) {
      result = with_folder_as(mark, folder, result);
    }
  }
  return result;
}

} // namespace cmdwake::render
