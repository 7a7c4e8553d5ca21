#pragma once

#include <cstddef>
#include <cstdint>

namespace cmdwake {

// One value of a parsed document. They lie in one array, in the order of the text: an array is followed by
// its items, and an object by the key and the value of each member.
//
// A value can be as short as "1,", so the size of a node decides how much memory a record may take.
struct JsonNode {
  enum class Type : std::uint32_t { null, false_value, true_value, number, string, array, object };
  static constexpr std::uint32_t k_max_size = (1U << 29U) - 1;

  std::uint32_t offset; // in the document, of a string's characters or of a number as it was written
  Type type : 3;
  std::uint32_t size : 29; // of that text; for an array or an object, the number of nodes inside it

  const JsonNode* first_child() const { return this + 1; }
  // The next sibling, and so also the end of its children.
  const JsonNode* next() const { return first_child() + (type >= Type::array ? size : 0U); }
};
static_assert(sizeof(JsonNode) == 8);

} // namespace cmdwake
