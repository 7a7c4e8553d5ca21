#include "cmdwake/util/unicode.hpp"

#include "cmdwake/util/text.hpp"

#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace cmdwake {
namespace {

const utf8proc_uint8_t* units_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

// The text from its first byte that is not ASCII. All input passes here, so it looks at 32 bytes at a time.
std::string_view after_ascii(std::string_view text) {
  constexpr std::uint64_t k_high_bits = 0x8080'8080'8080'8080;
  std::array<std::uint64_t, 4> words{};
  for (; text.size() >= sizeof words; text.remove_prefix(sizeof words)) {
    std::memcpy(words.data(), text.data(), sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & k_high_bits) != 0) {
      break;
    }
  }
  for (; text.size() >= sizeof words[0]; text.remove_prefix(sizeof words[0])) {
    std::memcpy(words.data(), text.data(), sizeof words[0]);
    if ((words[0] & k_high_bits) != 0) {
      break;
    }
  }
  while (!text.empty() && static_cast<unsigned char>(text.front()) < 0x80) {
    text.remove_prefix(1);
  }
  return text;
}

} // namespace

Character first_character(std::string_view text) {
  if (static_cast<unsigned char>(text.front()) < 0x80) {
    return {static_cast<char32_t>(text.front()), 1, true};
  }
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(units_of(text), static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (size <= 0) {
    return {};
  }
  return {static_cast<char32_t>(code), static_cast<std::size_t>(size), true};
}

void append_character(std::string& text, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

bool is_utf8(std::string_view text) {
  for (text = after_ascii(text); !text.empty(); text = after_ascii(text)) {
    const auto character = first_character(text);
    if (!character.valid) {
      return false;
    }
    text.remove_prefix(character.size);
  }
  return true;
}

void make_utf8(std::string& text) {
  if (is_utf8(text)) {
    return;
  }
  std::string valid;
  for (std::string_view rest = text; !rest.empty();) {
    const auto character = first_character(rest);
    append_character(valid, character.code);
    rest.remove_prefix(character.size);
  }
  text = std::move(valid);
}

std::string_view head_of(std::string_view text, std::size_t size) {
  while (size > 0 && size < text.size() && continues_character(text[size])) {
    --size;
  }
  return text.substr(0, size);
}

std::string_view tail_of(std::string_view text, std::size_t size) {
  if (text.size() > size) {
    text.remove_prefix(text.size() - size);
  }
  while (!text.empty() && continues_character(text.front())) {
    text.remove_prefix(1);
  }
  return text;
}

bool is_unprintable(char32_t code) {
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

std::size_t columns_of(char32_t code) {
  return static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(code)));
}

bool has_capital(std::string_view text) {
  while (!text.empty()) {
    const auto character = first_character(text);
    if (utf8proc_category(static_cast<utf8proc_int32_t>(character.code)) == UTF8PROC_CATEGORY_LU) {
      return true;
    }
    text.remove_prefix(character.size);
  }
  return false;
}

std::string fold_case(std::string_view text) {
  std::string folded;
  folded.reserve(text.size());
  while (!text.empty()) {
    const auto character = first_character(text);
    if (character.code < 0x80) {
      folded += to_lower(text.front());
    } else {
      // Through upper case, so that both small sigmas, or "s" and the long s, meet.
      const auto code = utf8proc_tolower(utf8proc_toupper(static_cast<utf8proc_int32_t>(character.code)));
      append_character(folded, static_cast<char32_t>(code));
    }
    text.remove_prefix(character.size);
  }
  return folded;
}

std::string base_letters(std::string_view text) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto size =
      utf8proc_map(units_of(text), static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                                                  UTF8PROC_STRIPMARK | UTF8PROC_IGNORE));
  const std::unique_ptr<void, void (*)(void*)> owner{mapped, std::free};
  return size < 0 ? std::string{text} : std::string{mapped, mapped + size};
}

} // namespace cmdwake
