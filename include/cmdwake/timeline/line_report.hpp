#pragma once

#include "cmdwake/timeline/entry.hpp"

#include <functional>

namespace cmdwake::timeline {

class Timeline;

// A line of a file, with what is known of where it came from.
struct LineReport {
  std::string repo; // empty outside a work tree
  std::string path; // from the repository's root, if there is one
  std::int64_t number = 0;
  std::string text; // masked

  std::optional<Commit> commit; // that brought it in, under whichever name and layout
  std::string earlier_path;     // of its file in that commit, if that was another

  std::optional<Entry> writer;
  // Without a `writer`: the calls that wrote to the file for that commit, or since the last one.
  std::vector<Entry> file_writers;
  bool can_be_traced = true; // false for a line such as "}"
};

// Masks a line as the record does.
using Mask = std::function<std::string(std::string_view)>;

// Throws an Error if there is no such line. `name` is what messages call the file.
LineReport report_on_line(Timeline& timeline, const std::string& file, std::int64_t number,
                          const std::string& name, const Mask& mask);

} // namespace cmdwake::timeline
