#include "cmdwake/shell/powershell.hpp"

#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::shell {
namespace {

struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// A here-string starts with @' or @" at the end of a line, and ends with the reverse at the start of one.
std::vector<Range> here_strings_in(std::string_view text) {
  std::vector<Range> found;
  for (auto at = text.find('@'); at != npos; at = text.find('@', at + 1)) {
    if (!starts_with_any(text.substr(at), {"@'\n", "@'\r\n", "@\"\n", "@\"\r\n"})) {
      continue;
    }
    const auto close = text.find(std::string{'\n', text[at + 1], '@'}, at);
    if (close == npos) {
      break;
    }
    found.push_back({at, close + 3});
    at = close + 2;
  }
  return found;
}

void make_quoted_word(std::string& text, Range here_string) {
  const char quote = text[here_string.begin + 1];
  const char other_quote = quote == '"' ? '\'' : '"';
  for (auto at = here_string.begin; at < here_string.end; ++at) {
    if (text[at] == quote) {
      text[at] = other_quote;
    }
  }
  text.replace(here_string.begin, 2, {quote, ' '});
  text.replace(here_string.end - 2, 2, {' ', quote});
}

// .NET's way to delete a folder becomes the cmdlet, which takes a list with commas too.
void respell_deletions(std::string& text) {
  for (const std::string_view call : {"[System.IO.Directory]::Delete(", "[IO.Directory]::Delete("}) {
    std::string cmdlet = "Remove-Item -Recurse";
    cmdlet.resize(call.size(), ' ');
    for (auto at = text.find(call); at != npos; at = text.find(call, at)) {
      text.replace(at, call.size(), cmdlet);
      at = text.find(')', at);
      if (at != npos) {
        text[at] = ' ';
      }
    }
  }
}

} // namespace

std::string from_powershell(std::string_view script) {
  auto text = with_slashes(script);
  std::ranges::replace(text, '`', '\\');
  respell_deletions(text);
  const auto here_strings = here_strings_in(text);
  for (const auto range : here_strings) {
    make_quoted_word(text, range);
  }
  // A scan for words knows no quotes, and would take each line of their prose for a command.
  if (!here_strings.empty() && !parse(text).understood) {
    for (const auto [begin, end] : here_strings) {
      text.replace(begin, end - begin, end - begin, ' ');
    }
  }
  return text;
}

} // namespace cmdwake::shell
