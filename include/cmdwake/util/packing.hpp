#pragma once

// Turns values into bytes and back, for a cache that only this very program reads. A struct takes part
// through an overload of `with_fields` in this namespace, which passes its fields to a function.

#include "cmdwake/util/text.hpp"
#include "cmdwake/util/time.hpp"

#include <concepts>

namespace cmdwake {

// `Wanted`, whether const or not.
template <typename Value, typename Wanted>
concept Is = std::same_as<std::remove_const_t<Value>, Wanted>;

template <typename Value>
concept NumberLike = std::integral<Value> || std::is_enum_v<Value>;

class Packer {
public:
  void operator()(const auto&... values) { (put(values), ...); }

  std::string bytes;

private:
  // Seven bits to a byte, whose eighth says that more follow.
  void put(const NumberLike auto& value) {
    auto bits = static_cast<std::uint64_t>(value);
    for (; bits >= 0x80U; bits >>= 7U) {
      bytes += static_cast<char>(bits | 0x80U);
    }
    bytes += static_cast<char>(bits);
  }
  void put(const Time& time) { put(to_millis(time)); }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  template <typename Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) {
      put(*value);
    }
  }
  template <typename Value>
  void put(const std::vector<Value>& list) {
    put(list.size());
    for (const auto& item : list) {
      put(item);
    }
  }
  template <typename Struct>
  void put(const Struct& value) {
    with_fields(value, *this);
  }
};

// Bytes that were not packed so give wrong values, but are never read past their end.
class Unpacker {
public:
  explicit Unpacker(std::string_view bytes) : m_rest(bytes) {}

  void operator()(auto&... values) { (take(values), ...); }

private:
  std::uint64_t number() {
    std::uint64_t bits = 0;
    for (unsigned shift = 0; shift < 64 && !m_rest.empty(); shift += 7) {
      const std::uint64_t byte = static_cast<unsigned char>(m_rest.front());
      m_rest.remove_prefix(1);
      bits |= (byte & 0x7FU) << shift;
      if (byte < 0x80U) {
        break;
      }
    }
    return bits;
  }
  std::size_t size() {
    const std::size_t stated = number();
    return std::min(stated, m_rest.size());
  }

  template <NumberLike Value>
  void take(Value& value) {
    value = static_cast<Value>(number());
  }
  void take(Time& time) { time = from_millis(static_cast<std::int64_t>(number())); }
  void take(std::string& text) {
    const auto count = size();
    text = m_rest.substr(0, count);
    m_rest.remove_prefix(count);
  }
  template <typename Value>
  void take(std::optional<Value>& value) {
    value.reset();
    if (number() != 0) {
      take(value.emplace());
    }
  }
  template <typename Value>
  void take(std::vector<Value>& list) {
    list.resize(size());
    for (auto& item : list) {
      take(item);
    }
  }
  template <typename Struct>
  void take(Struct& value) {
    with_fields(value, *this);
  }

  std::string_view m_rest;
};

std::string pack(const auto&... values) {
  Packer packer;
  packer(values...);
  return std::move(packer.bytes);
}

void unpack(std::string_view bytes, auto&... values) {
  Unpacker{bytes}(values...);
}

// A hash of the values, by which to tell whether they have changed.
std::int64_t digest_of(const auto&... values) {
  return static_cast<std::int64_t>(std::hash<std::string>{}(pack(values...)));
}

} // namespace cmdwake
