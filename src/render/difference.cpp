#include "cmdwake/render/difference.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace cmdwake::render {
namespace {

using Lines = std::vector<std::string_view>;

struct MarkedLine {
  char mark;
  std::string_view text;
};

Lines lines_in(std::string_view text) {
  auto lines = split(text, '\n');
  if (!lines.empty() && lines.back().empty()) {
    lines.pop_back();
  }
  for (auto& line : lines) {
    line = before(line, "\r");
  }
  return lines;
}

bool is_same_line(std::string_view old_line, std::string_view new_line) {
  return new_line == old_line ||
         (new_line.ends_with(',') && new_line.substr(0, new_line.size() - 1) == old_line);
}

// Made for edits that add lines and change a few: each old line is matched with the next new one like it.
std::vector<MarkedLine> marked(const Lines& old_lines, const Lines& new_lines) {
  std::vector<MarkedLine> all;
  auto next = new_lines.begin();
  const auto add_up_to = [&](Lines::const_iterator end) {
    for (; next != end; ++next) {
      all.push_back({'+', *next});
    }
  };
  for (const auto line : old_lines) {
    const auto match = std::find_if(next, new_lines.end(), std::bind_front(is_same_line, line));
    if (match == new_lines.end()) {
      all.push_back({'-', line});
    } else {
      add_up_to(match);
      all.push_back({' ', *next++});
    }
  }
  add_up_to(new_lines.end());
  return all;
}

} // namespace

void print_difference(Terminal& out, std::string_view old_text, std::string_view new_text) {
  constexpr std::ptrdiff_t k_around = 2;
  const auto all = marked(lines_in(old_text), lines_in(new_text));
  bool has_skipped = false;
  for (auto line = all.begin(); line != all.end(); ++line) {
    const auto from = line - std::min(k_around, line - all.begin());
    const auto to = line + std::min(k_around + 1, all.end() - line);
    if (std::all_of(from, to, [](const MarkedLine& near) { return near.mark == ' '; })) {
      has_skipped = true;
      continue;
    }
    if (std::exchange(has_skipped, false)) {
      out.line(out.styled(Style::faint, "    …"));
    }
    auto style = Style::faint;
    if (line->mark != ' ') {
      style = line->mark == '+' ? Style::green : Style::red;
    }
    out.line(out.styled(style, std::string{"  "} + line->mark + ' ' + block(line->text, "")));
  }
}

} // namespace cmdwake::render
