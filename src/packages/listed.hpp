#pragma once

// The pieces that every form of advisory is made of: names, versions, and the headings for them.

#include "cmdwake/packages/advisory.hpp"

#include <span>

namespace cmdwake::packages {

// Without the spaces, quotes and Markdown around it.
std::string_view bare(std::string_view text);

// Our name for an ecosystem that a list calls `name`; empty if it is none that we know.
std::string_view ecosystem_called(std::string_view name);
// For a field that can only name an ecosystem, so that one which we do not know is still none of ours.
std::string_view stated_ecosystem(std::string_view name);

// What a column's heading, or a key in JSON, stands for. Of several that could be the name, the later in this
// list is the likelier: beside "package", "name" may be the advisory's.
enum class Field { other, ecosystem, scope, good_versions, other_numbers, bad_versions, vague_name, name };
Field field_called(std::string_view heading);

// Whether the text gives a range, as "<2" and "1.0 to 1.2" do.
bool is_range(std::string_view text);
bool is_one_version(std::string_view word);
// Such as "and" or "=", between versions.
bool joins_versions(std::string_view word);

// Adds a list such as "1.0.1, 1.0.2", "= 1.0.1 || = 1.0.2", "<2" or "all". Returns false if a part of it is
// no version and no range; any version may then be meant.
bool add_versions(std::string_view text, Listed& package);

// A package with any versions after it, such as "a@1.0.0", "a (1.0, 1.1)" or "pkg:npm/a@1.0.0". Nothing if
// the text is something else. With a bare name, the result says nothing about versions.
std::optional<Listed> read_listed(std::string_view text);

inline bool has_versions(const Listed& package) {
  return !package.versions.empty() || package.every_version || package.other_versions;
}

// A cell of a table's row, or a member of a JSON object.
struct Cell {
  Field field = Field::other;
  std::string text;
};

// `place` is "line 3" or "record 3". Returns false, having added nothing, if the row names no package.
bool add_row(std::span<const Cell> row, std::string_view place, Advisory& advisory);
void add_package(Listed package, std::string_view place, Advisory& advisory);
// For text that could have been an entry.
void add_unread_entry(std::string_view place, std::string_view what, std::string_view text,
                      Advisory& advisory);
void add_problem(std::string_view place, std::string_view what, std::string_view text, Advisory& advisory);

// A line that is no row of a table.
void read_advisory_line(std::string_view line, std::string_view place, Advisory& advisory);
// One document, or one to a line.
Advisory read_json_advisory(std::string_view text);

} // namespace cmdwake::packages
