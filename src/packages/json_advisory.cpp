// Advisories in JSON: OSV records, and vendors' own lists of names and versions.

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json.hpp"
#include "document.hpp"
#include "listed.hpp"
#include "loose_words.hpp"

#include <algorithm>

namespace cmdwake::packages {
namespace {

// From the first version on, with no end.
bool covers_every_version(Json range) {
  const auto events = range["events"];
  return events.size() == 1 && events.at(0)["introduced"].text() == "0";
}

// A value, or a list of them, as one text.
std::string text_of_value(Json value) {
  if (value.is_array()) {
    Strings texts;
    for (const auto item : value.items()) {
      texts.push_back(text_of_value(item));
    }
    return join(texts, ", ");
  }
  if (value.is_object()) { // dump() would keep only one of two members with the same key
    Strings texts;
    for (const auto& [key, member] : value.members_as_written()) {
      texts.push_back(format("{}: {}", key, text_of_value(member)));
    }
    return format("{{{}}}", join(texts, ", "));
  }
  return value.is_string() || !value ? std::string{value.text()} : value.dump();
}

bool holds_objects(Json value) {
  return value.is_object() || value.at(0).is_object();
}

class JsonAdvisoryReader {
public:
  void read(const JsonDocument& document) {
    if (document.depth() > k_max_json_depth) {
      throw Malformed{format("it is nested more than {} deep", k_max_json_depth)};
    }
    read(document.root());
  }

  Advisory advisory;

private:
  std::string next_place() { return format("record {}", ++m_records); }

  // Looks for records at any depth, since vendors wrap their lists in objects of their own.
  void read(Json value) {
    if (value["id"] && value["affected"].at(0)["package"].is_object()) {
      read_osv(value);
    } else if (value.is_array()) {
      for (const auto item : value.items()) {
        read(item);
      }
    } else if (!value.is_object()) {
      read_advisory_line(text_of_value(value), next_place(), advisory);
    } else if (!read_as_row(value) && !read_members(value)) {
      add_unread(value, next_place());
    }
  }

  void add_unread(Json value, std::string_view place) {
    const auto text = text_of_value(value);
    add_loose_words(text, place, advisory);
    if (has_dotted_number(text)) {
      add_unread_entry(place, "names no package", text, advisory);
    } else {
      add_problem(place, "names no package", text, advisory);
    }
  }

  // The format says where the packages stand, and its prose often names the package that was imitated. So a
  // word there is loose only if a version is joined to it.
  void read_osv_prose(std::string_view prose, std::string_view place) {
    const auto text = replace_all(prose, "\n", " ");
    for (const auto word : split(text, ' ')) {
      if (has_dotted_number(word) && contains_any(word, {"@", "=="})) {
        add_loose_words(word, place, advisory);
      }
    }
  }

  void read_osv(Json record) {
    const auto place = next_place();
    if (record["withdrawn"]) {
      ++advisory.withdrawn;
      return;
    }
    read_osv_prose(record["summary"].text(), place);
    read_osv_prose(record["details"].text(), place);
    for (const auto affected : record["affected"].items()) {
      const auto named = affected["package"];
      auto package = read_listed(named["purl"].text()).value_or(Listed{});
      if (!named["name"].text().empty()) {
        package = {.ecosystem = std::string{stated_ecosystem(named["ecosystem"].text())},
                   .name = std::string{trim(named["name"].text())}};
      }
      if (package.name.empty()) {
        add_unread(affected, place);
        continue;
      }
      if (package.ecosystem != "other" && !read_listed(package.name)) {
        add_loose_words(package.name, place, advisory);
      }
      const auto ranges = affected["ranges"].items();
      const bool all_understood = add_versions(text_of_value(affected["versions"]), package);
      package.every_version =
          package.every_version || std::any_of(ranges.begin(), ranges.end(), covers_every_version);
      package.other_versions = package.other_versions || !ranges.empty() || package.versions.empty();
      if (!all_understood) { // such as Debian's, which may have any sign
        append(package.versions, affected["versions"].texts());
      }
      advisory.packages.push_back(std::move(package));
    }
  }

  // An object such as {"package": "a", "versions": ["1.0.0"]}. Returns false if it is none.
  bool read_as_row(Json object) {
    std::vector<Cell> row;
    for (const auto& [key, value] : object.members_as_written()) {
      const auto field = field_called(key);
      if (field == Field::name && value["name"].is_string()) {
        for (const auto& [inner_key, inner] : value.members_as_written()) {
          row.push_back({inner_key == "name" ? Field::name : field_called(inner_key), text_of_value(inner)});
        }
      } else if (field >= Field::vague_name && (value.is_array() || value.is_object())) {
        return false; // it holds a list, and any name is that of the list
      } else {
        row.push_back({field, text_of_value(value)});
      }
      if (field == Field::other && (has_dotted_number(row.back().text) || has_dotted_number(key))) {
        row.push_back({Field::other, std::string{key}}); // it may be a package, with its version
      }
    }
    if (!add_row(row, format("record {}", m_records + 1), advisory)) {
      return false;
    }
    ++m_records;
    return true;
  }

  // A wrapper around lists, or a map such as {"a": ["1.0.0"]}. Returns false if it is neither.
  bool read_members(Json object) {
    const auto records_before = m_records;
    for (const auto& [key, value] : object.members_as_written()) {
      const auto field = field_called(key);
      const bool is_keyed_row =
          value.is_object() && !value.any({"name", "package"}) && value.any({"versions", "version"});
      Listed trial;
      const bool has_versions_alone =
          !holds_objects(value) && add_versions(text_of_value(value), trial) && has_versions(trial);
      const bool holds_packages = field == Field::name || !ecosystem_called(key).empty();
      if (field != Field::bad_versions && (is_keyed_row || has_versions_alone) &&
          read_keyed_row(key, value)) {
        continue;
      }
      const auto place = format("record {}", m_records + 1);
      if (!holds_packages) {
        add_loose_words(key, place, advisory);
      }
      if (holds_objects(value) || (value.is_array() && holds_packages)) {
        read(value);
      } else {
        add_loose_words(text_of_value(value), place, advisory);
      }
    }
    return m_records > records_before;
  }

  bool read_keyed_row(std::string_view name, Json value) {
    std::vector<Cell> row{{Field::name, std::string{name}}};
    if (!value.is_object()) {
      row.push_back({Field::bad_versions, text_of_value(value)});
    }
    for (const auto& [key, member] : value.members_as_written()) {
      row.push_back({field_called(key), text_of_value(member)});
    }
    return add_row(row, next_place(), advisory);
  }

  std::size_t m_records = 0;
};

} // namespace

Advisory read_json_advisory(std::string_view text) {
  JsonAdvisoryReader reader;
  if (const JsonDocument document{text}; document.root()) {
    reader.read(document);
    return std::move(reader.advisory);
  }
  const bool is_json_lines = static_cast<bool>(JsonDocument{before(trim(text), "\n")}.root());
  if (!is_json_lines) {
    walk_json(text, [](Keys /*keys*/, std::string_view /*value*/) {}); // throws, with the line's number
  }
  std::size_t number = 0;
  for (const auto line : split(text, '\n')) {
    ++number;
    if (const JsonDocument document{line}; document.root()) {
      reader.read(document);
    } else if (!trim(line).empty()) {
      add_unread_entry(format("line {}", number), "is not JSON", line, reader.advisory);
      add_loose_words(line, format("line {}", number), reader.advisory);
    }
  }
  return std::move(reader.advisory);
}

} // namespace cmdwake::packages
