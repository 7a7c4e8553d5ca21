// Most of an import is spent here, on file contents and tool results that no reader looks at. RapidJSON
// decodes them in place, with no allocation for each value, several times as fast as nlohmann/json.

#include "cmdwake/util/json.hpp"
#include "cmdwake/util/unicode.hpp"
#include "json_node.hpp"

#include <rapidjson/reader.h>

#include <algorithm>

namespace cmdwake {
namespace {

constexpr std::size_t k_escape_size = 6; // of \uXXXX

enum class Half { none, high, low };

Half surrogate_at(std::string_view text, std::size_t at) {
  if (at + k_escape_size > text.size() || text.substr(at, 2) != "\\u" || to_lower(text[at + 2]) != 'd') {
    return Half::none;
  }
  const char digit = to_lower(text[at + 3]);
  if (contains("89ab", digit)) {
    return Half::high;
  }
  if (contains("cdef", digit)) {
    return Half::low;
  }
  return Half::none;
}

std::string without_lone_surrogates(std::string_view text) {
  std::string mended{text};
  for (auto at = text.find('\\'); at != npos; at = text.find('\\', at + 2)) {
    const auto half = surrogate_at(text, at);
    if (half == Half::high && surrogate_at(text, at + k_escape_size) == Half::low) {
      at += k_escape_size;
    } else if (half != Half::none) {
      mended.replace(at, k_escape_size, "\\ufffd");
    }
  }
  return mended;
}

// RapidJSON refuses a number that a double cannot hold, even when it is only asked for the digits.
std::string with_huge_numbers_quoted(std::string_view text) {
  constexpr std::size_t k_many_digits = 200; // with an exponent of two digits, fewer are always within range
  std::string mended;
  for (std::size_t at = 0; at < text.size();) {
    auto end = at + 1;
    const bool is_number = is_digit(text[at]) || text[at] == '-';
    if (is_number) {
      end = text.find_first_not_of("0123456789+-.eE", at);
    } else if (text[at] == '"') {
      while (end < text.size() && text[end] != '"') {
        end += text[end] == '\\' ? 2U : 1U;
      }
      ++end;
    }
    const auto token = text.substr(at, end - at);
    const auto exponent = token.substr(std::min(token.find_first_of("eE"), token.size()));
    if (is_number && (token.size() > k_many_digits || std::ranges::count_if(exponent, is_digit) > 2)) {
      mended.append("\"").append(token).append("\"");
    } else {
      mended += token;
    }
    at += token.size();
  }
  return mended;
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses these names

// RapidJSON 1.1 refuses a first half of a surrogate pair that stands alone, but would encode a second half.
struct MendingUtf8 : rapidjson::UTF8<> {
  template <typename Stream>
  static void Encode(Stream& out, unsigned code) {
    const bool is_second_half = code >= 0xDC00 && code <= 0xDFFF;
    rapidjson::UTF8<>::Encode(out, is_second_half ? 0xFFFD : code);
  }
};

class NodeBuilder : public rapidjson::BaseReaderHandler<MendingUtf8, NodeBuilder> {
public:
  using Type = JsonNode::Type;
  using Size = rapidjson::SizeType;

  NodeBuilder(const char* document, std::vector<JsonNode>& nodes, std::size_t max_depth)
      : m_document(document), m_nodes(nodes), m_max_depth(max_depth) {}
  std::size_t depth() const { return m_depth; }

  bool Null() { return add(Type::null); }
  bool Bool(bool value) { return add(value ? Type::true_value : Type::false_value); }
  bool RawNumber(const char* text, Size size, bool /*copy*/) { return add(Type::number, {text, size}); }
  bool String(const char* text, Size size, bool /*copy*/) { return add(Type::string, {text, size}); }
  bool StartObject() { return open(Type::object); }
  bool EndObject(Size /*members*/) { return close(); }
  bool StartArray() { return open(Type::array); }
  bool EndArray(Size /*items*/) { return close(); }
  // NOLINTEND(readability-identifier-naming)

private:
  bool add(Type type, std::string_view text = {}) {
    const auto offset = text.empty() ? 0 : text.data() - m_document;
    m_nodes.push_back(JsonNode{.offset = static_cast<std::uint32_t>(offset),
                               .type = type,
                               .size = static_cast<std::uint32_t>(text.size()) & JsonNode::k_max_size});
    return true;
  }

  bool open(Type type) {
    m_open.push_back(m_nodes.size());
    m_depth = std::max(m_depth, m_open.size());
    return m_depth <= m_max_depth && add(type);
  }

  bool close() {
    m_nodes[m_open.back()].size =
        static_cast<std::uint32_t>(m_nodes.size() - m_open.back() - 1) & JsonNode::k_max_size;
    m_open.pop_back();
    return true;
  }

  const char* m_document;
  std::vector<JsonNode>& m_nodes;
  std::size_t m_max_depth;
  std::vector<std::size_t> m_open; // the arrays and objects that the next value is inside
  std::size_t m_depth = 0;
};

// The nodes point into the text, in which the strings have been decoded.
struct ParsedJson {
  std::string text;
  std::vector<JsonNode> nodes;
  std::size_t depth = 0;
};

// A vector that grows needs up to three times its size for a moment, so a large text is counted first.
std::size_t nodes_to_reserve(std::string_view text) {
  constexpr std::size_t k_usual_nodes = 128;
  constexpr std::size_t k_large_text = std::size_t{4} << 20U;
  if (text.size() < k_large_text) {
    return std::min(text.size(), k_usual_nodes);
  }
  const auto may_precede_node = [](char c) { return c == ',' || c == ':' || c == '[' || c == '{'; };
  return std::min(static_cast<std::size_t>(std::ranges::count_if(text, may_precede_node)), text.size() / 2) +
         1;
}

template <unsigned Method>
rapidjson::ParseErrorCode parse_by(ParsedJson& parsed, std::string_view text, std::size_t max_depth) {
  parsed.text = text;
  parsed.nodes.clear();
  parsed.nodes.reserve(nodes_to_reserve(text));

  constexpr unsigned k_flags = Method | rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::InsituStringStream stream{parsed.text.data()};
  NodeBuilder builder{parsed.text.data(), parsed.nodes, max_depth};
  rapidjson::GenericReader<MendingUtf8, MendingUtf8> reader;
  const auto result = reader.Parse<k_flags>(stream, builder);
  parsed.depth = builder.depth();
  return result.Code();
}

// Recursion is faster, but JSON that is found inside a string has passed no check of its depth.
rapidjson::ParseErrorCode parse_into(ParsedJson& parsed, std::string_view text) {
  const auto error = parse_by<rapidjson::kParseNoFlags>(parsed, text, k_max_json_depth);
  if (parsed.depth <= k_max_json_depth) {
    return error;
  }
  return parse_by<rapidjson::kParseIterativeFlag>(parsed, text, npos);
}

} // namespace

JsonDocument::JsonDocument(std::string_view text) {
  text = without_byte_order_mark(text);
  const bool is_too_large = text.size() > JsonNode::k_max_size / 2; // mending may add to it
  const bool has_nul = contains(text, '\0');                        // RapidJSON would take it for the end
  if (text.empty() || is_too_large || has_nul || !is_utf8(text)) {
    return;
  }
  const auto parsed = std::make_shared<ParsedJson>();
  auto error = parse_into(*parsed, text);
  if (error == rapidjson::kParseErrorStringUnicodeSurrogateInvalid ||
      error == rapidjson::kParseErrorNumberTooBig) {
    const auto mended = with_huge_numbers_quoted(without_lone_surrogates(text));
    error = parse_into(*parsed, mended);
  }
  if (error == rapidjson::kParseErrorNone) {
    m_root = std::shared_ptr<const JsonNode>{parsed, parsed->nodes.data()};
    m_text = parsed->text.data();
    m_depth = parsed->depth;
  }
}

} // namespace cmdwake
