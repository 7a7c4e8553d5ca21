#include "cmdwake/config/toml.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/unicode.hpp"

namespace cmdwake {
namespace {

std::string with_line_ends_of(std::string_view text, std::string_view lines) {
  return contains(text, "\r\n") ? replace_all(lines, "\n", "\r\n") : std::string{lines};
}

bool has_top_level_text(std::string_view text, std::string_view key, std::string_view value) {
  try {
    return parse_toml(text, "").root()[key].text() == value;
  } catch (const Error&) {
    return false;
  }
}

} // namespace

std::string with_top_level_text(std::string_view text, std::string_view key, std::string_view value) {
  const auto document = parse_toml(text, "");
  const auto old_value = document.root()[key].text();
  if (!document.root()[key]) {
    const auto start = text.size() - without_byte_order_mark(text).size();
    return std::string{text}.insert(start,
                                    with_line_ends_of(text, format("{} = {}\n", key, json_string(value))));
  }
  // The same words may stand in a comment or a table, so the parser says which place is the setting.
  for (auto at = text.find(old_value); at != npos && !old_value.empty(); at = text.find(old_value, at + 1)) {
    if (auto changed = std::string{text}.replace(at, old_value.size(), value);
        has_top_level_text(changed, key, value)) {
      return changed;
    }
  }
  throw Error{format("cannot change {}", key), "its value is not written as plain text",
              format("set it to {} yourself", json_string(value))};
}

std::string with_tables(std::string_view text, std::string_view tables) {
  const auto* line_end = text.empty() || text.ends_with('\n') ? "" : "\n";
  return std::string{text} + with_line_ends_of(text, format("{}{}", line_end, tables));
}

} // namespace cmdwake
