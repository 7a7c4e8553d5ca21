#include "document.hpp"

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/unicode.hpp"

#include <nlohmann/json.hpp>
#include <yaml.h>

namespace cmdwake::packages {
namespace {

constexpr std::size_t k_max_depth = 128;

// Follows a parser through maps and lists, and tells the visitor where each value stands.
class Position {
public:
  explicit Position(const VisitValue& visit) : m_visit(visit) {}

  bool awaits_key() const {
    return !m_levels.empty() && !m_levels.back().is_list && !m_levels.back().has_key;
  }

  void key(std::string_view text) {
    m_keys.back() = text;
    m_levels.back().has_key = true;
  }

  void value(std::string_view text) {
    if (!m_levels.empty()) {
      auto& level = m_levels.back();
      level.has_key = false;
      if (level.is_list) {
        m_keys.back() = std::to_string(level.items++);
      }
    }
    m_visit(m_keys, text);
  }

  void open(bool is_list) {
    if (m_levels.size() == k_max_depth) {
      throw Malformed{format("it is nested more than {} deep", k_max_depth)};
    }
    value({});
    m_levels.push_back({.is_list = is_list});
    m_keys.emplace_back();
  }

  void close() {
    m_levels.pop_back();
    m_keys.pop_back();
  }

private:
  struct Level {
    bool is_list = false;
    bool has_key = false;
    std::size_t items = 0;
  };

  const VisitValue& m_visit;
  std::vector<Level> m_levels;
  Strings m_keys;
};

// The interface that nlohmann::json::sax_parse calls. Each method returns whether to go on.
class JsonEvents {
public:
  JsonEvents(std::string_view text, const VisitValue& visit) : m_text(text), m_position(visit) {}

  bool null() { return scalar({}); }
  bool boolean(bool truth) { return scalar(truth ? "true" : "false"); }
  bool number_integer(std::int64_t number) { return scalar(std::to_string(number)); }
  bool number_unsigned(std::uint64_t number) { return scalar(std::to_string(number)); }
  bool number_float(double /*number*/, const std::string& text) { return scalar(text); }
  bool string(const std::string& text) { return scalar(text); }
  bool binary(const nlohmann::json::binary_t& /*bytes*/) { return scalar({}); }
  bool start_object(std::size_t /*size*/) { return open(false); }
  bool start_array(std::size_t /*size*/) { return open(true); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& text) {
    m_position.key(text);
    return true;
  }

  bool parse_error(std::size_t offset, const std::string& /*token*/, const std::exception& /*error*/) const {
    const auto read =
        m_text.substr(0, std::max<std::size_t>(offset, 1) - 1); // `offset` is after the wrong byte
    const auto line = static_cast<std::size_t>(std::ranges::count(read, '\n')) + 1;
    throw Malformed{format("line {} is not JSON", line), line};
  }

private:
  bool scalar(std::string_view text) {
    m_position.value(text);
    return true;
  }

  bool open(bool is_list) {
    m_position.open(is_list);
    return true;
  }

  bool close() {
    m_position.close();
    return true;
  }

  std::string_view m_text;
  Position m_position;
};

// Owns libyaml's parser and its current event.
class YamlEvents {
public:
  explicit YamlEvents(std::string_view text) {
    if (yaml_parser_initialize(&m_parser) == 0) {
      throw std::bad_alloc{};
    }
    const char* start = text.empty() ? "" : text.data(); // libyaml asserts that it is not null
    yaml_parser_set_input_string(&m_parser, reinterpret_cast<const unsigned char*>(start), text.size());
  }

  ~YamlEvents() {
    yaml_event_delete(&m_event);
    yaml_parser_delete(&m_parser);
  }

  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;

  yaml_event_type_t next() {
    const bool starts_document = m_event.type == YAML_DOCUMENT_START_EVENT;
    yaml_event_delete(&m_event);
    if (yaml_parser_parse(&m_parser, &m_event) == 0) {
      // A line without a colon is noticed only at the next.
      const bool lacks_colon = m_parser.problem != nullptr && contains(m_parser.problem, "expected ':'");
      throw malformed_at(lacks_colon ? m_parser.context_mark : m_parser.problem_mark);
    }
    // At the top, such a line passes for a whole document.
    if (starts_document && !scalar().empty()) {
      throw malformed_at(m_event.start_mark);
    }
    return m_event.type;
  }

  // Empty for an alias, which is not followed: no package manager writes one.
  std::string_view scalar() const {
    if (m_event.type != YAML_SCALAR_EVENT) {
      return {};
    }
    return {reinterpret_cast<const char*>(m_event.data.scalar.value), m_event.data.scalar.length};
  }

  bool is_null() const {
    return m_event.type == YAML_SCALAR_EVENT && m_event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (scalar().empty() || listed(scalar(), "null ~"));
  }

private:
  static Malformed malformed_at(const yaml_mark_t& mark) {
    return {format("line {} does not parse", mark.line + 1), mark.line + 1};
  }

  yaml_parser_t m_parser{};
  yaml_event_t m_event{};
};

// Starts inside the array of the documents.
class JsonFromYaml {
public:
  void open(std::string_view brackets) {
    const bool is_key = start_value();
    if (is_key || m_levels.size() > k_max_depth) {
      throw Malformed{"it is nested as no record is"};
    }
    text += brackets.front();
    m_levels.push_back({.closer = brackets.back()});
  }

  void close() {
    text += m_levels.back().closer;
    m_levels.pop_back();
  }

  void add(std::string_view scalar, bool is_null) {
    const bool is_key = start_value();
    if (is_null && !is_key) {
      text += "null";
    } else {
      append_json_string(text, scalar);
    }
  }

  std::string text = "[";

private:
  struct Level {
    char closer = ']';
    std::size_t values = 0; // a map's keys count too
  };

  // Writes the sign in front of the next value, and returns whether that is a key.
  bool start_value() {
    auto& level = m_levels.back();
    const bool is_in_map = level.closer == '}';
    const bool is_key = is_in_map && level.values % 2 == 0;
    if (level.values > 0) {
      text += is_in_map && !is_key ? ':' : ',';
    }
    ++level.values;
    return is_key;
  }

  std::vector<Level> m_levels{Level{}};
};

} // namespace

void walk_json(std::string_view text, const VisitValue& visit) {
  JsonEvents events{text, visit};
  nlohmann::json::sax_parse(text, &events);
}

void walk_yaml(std::string_view text, const VisitValue& visit) {
  YamlEvents events{text};
  Position position{visit};
  for (auto type = events.next(); type != YAML_STREAM_END_EVENT; type = events.next()) {
    if (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT) {
      position.open(type == YAML_SEQUENCE_START_EVENT);
    } else if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT) {
      position.close();
    } else if (type != YAML_SCALAR_EVENT && type != YAML_ALIAS_EVENT) {
      continue;
    } else if (position.awaits_key()) {
      position.key(events.scalar());
    } else {
      position.value(events.scalar());
    }
  }
}

std::string yaml_as_json(std::string_view text) {
  YamlEvents events{text};
  JsonFromYaml json;
  for (auto type = events.next(); type != YAML_STREAM_END_EVENT; type = events.next()) {
    switch (type) {
    case YAML_MAPPING_START_EVENT: json.open("{}"); break;
    case YAML_SEQUENCE_START_EVENT: json.open("[]"); break;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT: json.close(); break;
    case YAML_SCALAR_EVENT: json.add(events.scalar(), events.is_null()); break;
    case YAML_ALIAS_EVENT: json.add("an alias", false); break;
    default: break;
    }
  }
  json.close();
  return std::move(json.text);
}

std::string with_line_feeds(std::string_view text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::string_view checked_text(std::string_view bytes) {
  if (bytes.starts_with("PK\x03\x04")) {
    throw Malformed{"it is a ZIP archive or a spreadsheet, and not text; unpack it, or save it as CSV"};
  }
  if (contains(bytes, '\0')) {
    throw Malformed{"it is not UTF-8 text; if it is UTF-16, convert it with `iconv -f UTF-16 -t UTF-8`"};
  }
  return without_byte_order_mark(bytes);
}

} // namespace cmdwake::packages
