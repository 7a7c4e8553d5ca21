#include "writings.hpp"

namespace cmdwake::agents {

namespace {

void add_writing_of_edit(Event& event, Json edit) {
  const auto whole = edit.any({"content", "contents", "file_text", "fileText", "streamContent"});
  const auto piece = edit.any({"new_string", "newString", "new_str", "newText", "new_source", "code"});
  if (whole.is_string() || piece.is_string()) {
    event.writings.push_back(
        {.path = std::string{edit["filePath"].text()},
         .text = std::string{(piece ? piece : whole).text()},
         .replaced = std::string{edit.any({"old_string", "oldString", "old_str", "oldText"}).text()},
         .is_whole_file = !piece});
  }
}

} // namespace

void add_writings_of_tool(Event& event, Json input) {
  add_writing_of_edit(event, input);
  for (const auto edit : input.any({"edits", "replacements"}).items()) {
    add_writing_of_edit(event, edit);
  }
}

void add_writings_of_diff(Event& event, std::string_view path, const std::vector<std::string_view>& lines) {
  Writing hunk;
  const auto end_hunk = [&] {
    if (hunk.text != hunk.replaced) {
      hunk.path = path;
      event.writings.push_back(std::move(hunk));
    }
    hunk = {};
  };
  for (const auto line : lines) {
    if (line.starts_with("@@")) {
      end_hunk();
      continue;
    }
    const auto text = line.substr(line.empty() ? 0 : 1);
    const bool is_context = line.starts_with(' ');
    if (is_context || line.starts_with('+')) {
      hunk.text.append(text).append("\n");
    }
    if (is_context || line.starts_with('-')) {
      hunk.replaced.append(text).append("\n");
    }
  }
  end_hunk();
}

void add_writings_of_patch(Event& event, std::string_view patch) {
  std::string_view header;
  std::vector<std::string_view> lines;
  const auto end_file = [&] {
    const auto known = event.writings.size();
    if (const auto path = trim(after(header, ": ")); !path.empty()) {
      add_writings_of_diff(event, path, lines);
    }
    if (header.starts_with("*** Add File: ") && event.writings.size() > known) {
      event.writings.back().is_whole_file = true;
    }
    lines.clear();
  };
  for (const auto line : split(patch, '\n')) {
    if (line.starts_with("*** ")) {
      end_file();
      header = line;
    } else {
      lines.push_back(line);
    }
  }
  end_file();
}

} // namespace cmdwake::agents
