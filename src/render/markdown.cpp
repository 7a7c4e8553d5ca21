#include "cmdwake/render/markdown.hpp"

#include "cmdwake/render/printable.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/pattern.hpp"

#include <algorithm>
#include <span>

namespace cmdwake::render {

namespace {

// More backticks than the text has in a row.
std::string fence_for(std::string_view text, std::size_t at_least) {
  std::size_t longest = 0;
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  std::string fence(std::max(at_least, longest + 1), '`');
  return fence;
}

// Whether no renderer makes more of it than text, in the middle of a line.
bool is_plain_word(std::string_view word) {
  // Letters and digits in any script, with the punctuation of a sentence. A colon or a full stop may not come
  // before a letter, since it could then be part of an emoji or an address.
  static const Pattern k_plain{
      R"re(^(?:["'(]*(?:[^\x00-\x7f＠＃]|[A-Za-z0-9](?:[-/'][A-Za-z])*|(?:\d+[:.,-])+\d)+|e\.g|i\.e|[-+=&/?%"'(]?)[.,:;!?%)"']*$)re",
      Pattern::Syntax::regex, Pattern::Case::exact};
  // GitHub makes a link of a commit's hash.
  static const Pattern k_hash{R"(\b[0-9a-fA-F]{7,40}\b)", Pattern::Syntax::regex, Pattern::Case::exact};
  return k_plain.found_in(word) && !k_hash.found_in(word);
}

// What the writer put in backticks is one word, blanks and all.
std::string_view take_word(std::string_view& text) {
  auto end = text.find_first_of(" `");
  while (end != npos && text[end] == '`') {
    if (const auto closing = text.find('`', end + 1); closing != npos) {
      end = closing;
    }
    end = text.find_first_of(" `", end + 1);
  }
  const auto word = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), word.size() + 1));
  return word;
}

// A word that needs a code span, less the punctuation of the sentence around it.
struct OddWord {
  std::string_view opening;
  std::string_view core;
  std::string_view closing;
};

OddWord parts_of(std::string_view word) {
  auto core = word;
  if (core.starts_with('(') && !contains(core.substr(0, core.find_last_not_of(".,:;!?)")), ')')) {
    core.remove_prefix(1);
  }
  const auto last = core.find_last_not_of(contains(core, '(') ? ".,:;!?" : ".,:;!?)");
  const bool dots_are_of_path = core.ends_with("/...") || core.ends_with("/.") || core.ends_with("/..");
  if (last == npos || dots_are_of_path) {
    return {.core = word};
  }
  return {word.substr(0, word.size() - core.size()), core.substr(0, last + 1), core.substr(last + 1)};
}

std::string_view without_own_backticks(std::string_view code) {
  const bool is_span = code.size() > 2 && code.starts_with('`') && code.find('`', 1) == code.size() - 1;
  const auto inside = code.substr(1, code.size() - 2);
  return is_span && !trim(inside).empty() ? inside : code;
}

// Renderers disagree about a `|` in a code span in a table, so it stands between spans.
std::string table_row(const Strings& cells) {
  std::string row = "|";
  for (const auto& cell : cells) {
    Strings pieces;
    for (const auto piece : split(cell, '|')) {
      pieces.push_back(markdown_prose(piece));
    }
    row += format(" {} |", join(pieces, "\\|"));
  }
  return row;
}

} // namespace

std::string markdown_code(std::string_view printable) {
  if (trim(printable).empty()) {
    return {};
  }
  const auto fence = fence_for(printable, 1);
  const bool touches_fence = printable.starts_with('`') || printable.ends_with('`');
  return format("{0}{1}{2}{1}{0}", fence, touches_fence ? " " : "", printable);
}

std::string markdown_prose(std::string_view printable) {
  Strings parts;
  while (!printable.empty()) {
    const auto word = take_word(printable);
    if (word.empty()) {
      continue;
    }
    if (is_plain_word(word)) {
      parts.emplace_back(word);
    } else {
      const auto [opening, core, closing] = parts_of(word);
      parts.push_back(format("{}{}{}", opening, markdown_code(without_own_backticks(core)), closing));
    }
  }
  return join(parts, " ");
}

void print_markdown_block(Terminal& out, std::string_view text) {
  const auto fence = fence_for(text, 3);
  out.line(fence + "text");
  out.line(block(text, ""));
  out.line(fence);
}

void print_markdown_table(Terminal& out, const std::vector<Strings>& rows) {
  out.line(table_row(rows.front()));
  out.line(format("|{}|", join(Strings(rows.front().size(), "---"), "|")));
  for (const auto& row : std::span{rows}.subspan(1)) {
    out.line(table_row(row));
  }
}

} // namespace cmdwake::render
