#pragma once

#include "cmdwake/record/look.hpp"

namespace cmdwake::record {

// What git has said about a work tree. To start git takes as long as the rest of the hook, so it is asked
// again only when a folder or a .gitignore is new, or when the answer is old.
struct TreeNotes {
  Time made = k_earliest;
  bool is_hopeless = false;              // the last look took too long, or git failed
  Strings ignored;                       // folders, from the root; sorted
  std::vector<std::int64_t> known_marks; // of the other folders, each with its .gitignore; sorted
};

// Takes the status of each file, and opens none. It follows no link, and enters neither an ignored folder nor
// another repository. Paths are from the root. Nothing if it cannot be done in time.
std::optional<Look> look_at_tree(const std::string& root, TreeNotes& notes, const Deadline& deadline);

} // namespace cmdwake::record

namespace cmdwake {

void with_fields(Is<record::TreeNotes> auto& notes, auto& use) {
  use(notes.made, notes.is_hopeless, notes.ignored, notes.known_marks);
}

} // namespace cmdwake
