#include "cmdwake/packages/advisory.hpp"

#include "cmdwake/util/colours.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"
#include "document.hpp"
#include "listed.hpp"
#include "loose_words.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

using Lines = std::span<const std::string_view>;

// On the first line these head a table of one column, and name no package.
constexpr std::string_view k_lone_headings =
    "name package packages package_name version versions package_version package_versions";

// The cells of one row of CSV. A space as the separator stands for two or more, as between aligned columns.
Strings cells_of(std::string_view row, char separator) {
  Strings cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const bool is_doubled = i + 1 < row.size() && row[i + 1] == row[i];
    if (quoted && row[i] == '"' && is_doubled) {
      cells.back() += row[++i];
    } else if (row[i] == '"' && (quoted || trim(cells.back()).empty())) {
      quoted = !quoted;
    } else if (quoted || row[i] != separator || (separator == ' ' && !is_doubled)) {
      cells.back() += row[i];
    } else if (separator == '|' && is_doubled && contains(cells.back(), '=')) { // "= 1.0 || = 1.1"
      ++i;
    } else if (separator != ' ' || !trim(cells.back()).empty()) {
      cells.emplace_back();
    }
  }
  return cells;
}

struct Header {
  char separator = ',';
  Strings headings;
  std::vector<Field> fields;

  bool has(Field field) const { return std::ranges::count(fields, field) != 0; }
};

// Nothing if the line is no header of a table.
std::optional<Header> header_in(std::string_view line) {
  if (has_dotted_number(line)) {
    return std::nullopt;
  }
  for (const char separator : std::string_view{",;\t| "}) {
    Header header{.separator = separator, .headings = cells_of(line, separator)};
    std::ranges::transform(header.headings, std::back_inserter(header.fields), field_called);
    const auto filled =
        std::ranges::count_if(header.headings, [](const auto& cell) { return !bare(cell).empty(); });
    if (filled > 1 && (header.has(Field::name) || header.has(Field::vague_name))) {
      return header;
    }
  }
  return std::nullopt;
}

// An empty row, a comment, a rule under a header, or Excel's hint at the separator.
bool is_no_entry(std::string_view line) {
  line = bare(line);
  return line.find_first_not_of(",;|-:=+\"` \t") == npos || starts_with_any(line, {"#", "//", "sep=", "```"});
}

// In a file that was written without quotes, a list of versions runs over into further cells.
std::vector<Cell> row_of(std::string_view text, const Header& header) {
  auto texts = cells_of(text, header.separator);
  auto fields = header.fields;
  if (texts.size() > fields.size()) {
    const auto versions = std::ranges::find(fields, Field::bad_versions);
    const auto surplus = versions == fields.end() ? Field::other : Field::bad_versions;
    fields.insert(versions, texts.size() - fields.size(), surplus);
  }
  texts.resize(fields.size());
  std::vector<Cell> row;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    row.push_back({fields[i], std::move(texts[i])});
  }
  return row;
}

// How many lines the row at the start takes: a cell in quotes may hold line breaks.
std::size_t lines_of_row(Lines lines) {
  constexpr std::size_t k_max_lines = 50;
  std::ptrdiff_t quotes = 0;
  for (std::size_t count = 1; count <= std::min(lines.size(), k_max_lines); ++count) {
    quotes += std::ranges::count(lines[count - 1], '"');
    if (quotes % 2 == 0) {
      return count;
    }
  }
  return 1; // a stray quote
}

// A heading such as "malicious-package" could be a package's name just as well.
void add_doubtful_headings(const Header& header, std::string_view place, Advisory& advisory) {
  for (std::size_t i = 0; i < header.headings.size(); ++i) {
    const bool is_known = header.fields[i] != Field::other && header.fields[i] != Field::good_versions &&
                          header.fields[i] != Field::other_numbers;
    if (!is_known || contains(header.headings[i], '-')) {
      add_loose_words(header.headings[i], place, advisory);
    }
  }
}

Advisory read_text_advisory(std::string_view text) {
  constexpr std::size_t k_max_title_lines = 20;
  const auto all_lines = split(text, '\n');
  const Lines lines{all_lines};

  Advisory advisory;
  std::optional<Header> header;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto place = format("line {}", i + 1);
    if (is_no_entry(lines[i])) {
      add_loose_words(lines[i], place, advisory);
    } else if (auto next = header_in(lines[i]); next && (!header || next->has(Field::bad_versions))) {
      if (!header && i < k_max_title_lines) { // what stood above was a title
        advisory.problems.clear();
        advisory.unread_entries = 0;
      }
      header = std::move(next);
      add_doubtful_headings(*header, place, advisory);
    } else if (header) {
      const auto row = lines.subspan(i, lines_of_row(lines.subspan(i)));
      if (add_row(row_of(join({row.begin(), row.end()}, "\n"), *header), place, advisory)) {
        i += row.size() - 1;
      } else {
        read_advisory_line(lines[i], place, advisory);
      }
    } else if (i > 0 || !listed(lower(bare(lines[i])), k_lone_headings)) {
      read_advisory_line(lines[i], place, advisory);
    }
  }
  return advisory;
}

// JSON that was copied from a post may have a Markdown fence around it, or comments.
bool is_fence_or_comment(std::string_view line) {
  return starts_with_any(trim(line), {"```", "//", "#"});
}

// Nothing if the text is not JSON. A list in Markdown may start with a bracket too.
std::optional<Advisory> read_as_json(std::string_view text) {
  const auto lines = split(text, '\n');
  std::string plain;
  for (const auto line : lines) {
    plain.append(is_fence_or_comment(line) ? "" : line).append("\n"); // the lines keep their numbers
  }
  const auto start = trim(plain);
  const bool starts_array =
      start.starts_with('[') && starts_with_any(trim(start.substr(1)), {"{", "[", "]", "\""});
  if (!start.starts_with('{') && !starts_array) {
    return std::nullopt;
  }
  auto advisory = read_json_advisory(plain);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_fence_or_comment(lines[i])) {
      add_loose_words(lines[i], format("line {}", i + 1), advisory);
    }
  }
  return advisory;
}

// Only OSV records are taken as YAML, since almost any text is.
std::optional<Advisory> read_as_yaml(std::string_view text) {
  const auto starts_affected = [](std::string_view line) {
    return trim(line) == "affected:" || trim(line) == "- affected:" || line.starts_with("affected: [");
  };
  if (!contains(text, "id:") || std::ranges::none_of(split(text, '\n'), starts_affected)) {
    return std::nullopt;
  }
  try {
    return read_json_advisory(yaml_as_json(text));
  } catch (const Malformed&) {
    return std::nullopt;
  }
}

} // namespace

Advisory read_advisory(const std::string& path, std::string_view bytes) {
  try {
    const auto text = without_colours(with_line_feeds(checked_text(bytes)));
    if (starts_with_any(lower(trim(text).substr(0, 9)), {"<!doctype", "<html"})) {
      throw Malformed{"it is a web page; save the list itself, which a site may call the raw file"};
    }
    if (auto advisory = read_as_json(text)) {
      return std::move(*advisory);
    }
    if (auto advisory = read_as_yaml(text)) {
      return std::move(*advisory);
    }
    return read_text_advisory(text);
  } catch (const Malformed& problem) {
    throw Error{"cannot read " + path, problem.cause,
                "give CSV, a package to a line, or OSV records, in UTF-8"};
  }
}

} // namespace cmdwake::packages
