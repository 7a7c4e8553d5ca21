#include "printed.hpp"

#include "scan.hpp"
#include "values.hpp"

#include <algorithm>

namespace cmdwake::redact {
namespace {

// What follows `NAME=`, `name="`, `name = `, `name: ` or `"name":`. Nothing for any other line, such as a
// password that holds one of those signs.
std::optional<std::string_view> value_after_name(std::string_view line) {
  // grep puts the file and the line's number first.
  if (const auto setting = before(line, "="); contains(setting, ':') && !contains(setting, ' ')) {
    const auto name = setting.substr(setting.rfind(':') + 1);
    if (setting.size() < line.size() && std::ranges::none_of(name, is_lower)) {
      line.remove_prefix(offset_in(line, name));
    }
  }
  if (line.starts_with("export ")) {
    line = after(line, " ");
  }
  const bool is_quoted = is_quote(char_at(line, 0));
  const auto name = slice(line, is_quoted ? 1 : 0, skip(line, is_quoted ? 1 : 0, is_name_char));
  const auto rest = from(line, name.size() + (is_quoted ? 2 : 0));
  const bool is_variable = std::ranges::none_of(name, is_lower) || contains(name, '_');
  const bool has_sign = starts_with_any(rest, {" = ", ": ", "=\"", "={"}) || rest == ":" ||
                        (is_quoted && rest.starts_with(':')) ||
                        (is_variable && rest.starts_with('=') && !rest.starts_with("=="));
  if (name.empty() || !has_sign) {
    return std::nullopt;
  }
  return trim(from(rest, rest.find_first_of("=:") + 1));
}

std::string_view without_quotes(std::string_view value) {
  if (value.size() > 2 && is_quote(value.front()) && value.ends_with(',')) {
    value.remove_suffix(1);
  }
  const bool is_quoted = value.size() > 1 && is_quote(value.front()) && value.back() == value.front();
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

// For a table of names and values.
std::string_view without_first_column(std::string_view line) {
  const auto rest = from(line, skip(line, 0, is_name_char));
  return starts_with_any(rest, {"  ", "\t"}) ? trim(rest) : line;
}

bool is_frame_or_error(std::string_view line) {
  return std::ranges::none_of(line,
                              [](char c) { return is_alnum(c) || static_cast<unsigned char>(c) >= 0x80; }) ||
         starts_with_any(line, {"-----BEGIN", "-----END", k_cut_start}) ||
         line.ends_with(": No such file or directory") || line.ends_with(": Permission denied");
}

// As a key or a strong password does, and a setting does not.
bool looks_generated(std::string_view value) {
  const bool mixes_all = mixes_letters_and_digits(value) && mixes_cases(value);
  return (looks_random(value) || (mixes_all && !contains(value, ' '))) && !is_sealed_or_public(value);
}

class PrintedLines {
public:
  PrintedLines(std::string_view output, const PrintedSecret& printed)
      : m_output(output), m_printed(printed) {}

  void read(std::string_view line) {
    const bool all_is_secret = m_printed.extent == PrintedSecret::Extent::all_output;
    if (is_frame_or_error(line)) {
      return;
    }
    if (contains(line, k_mask_start)) {
      if (all_is_secret) {
        read_words(value_after_name(line).value_or(line));
      }
    } else if (const auto lead = longest_lead_of(line); lead > 0) {
      add_expected(trim(line.substr(lead)));
    } else if (const auto value = value_after_name(line)) {
      add_if_secret(without_quotes(*value), all_is_secret ? Secrecy::certain : Secrecy::unless_word);
    } else if (all_is_secret) {
      add_expected(line);
    } else {
      add_if_secret(without_quotes(without_first_column(line)), Secrecy::unless_word);
    }
  }

  Spans found;

private:
  std::size_t longest_lead_of(std::string_view line) const {
    std::size_t longest = 0;
    for (const auto& lead : m_printed.leads) {
      if (line.starts_with(lead)) {
        longest = std::max(longest, lead.size());
      }
    }
    return longest;
  }

  // One secret of the line is masked, but a line of JSON may hold more.
  void read_words(std::string_view text) {
    const auto is_in_word = [](char c) { return !is_blank(c) && !is_quote(c) && !contains(",\\", c); };
    for (std::size_t at = 0; at < text.size(); ++at) {
      const auto word = slice(text, at, skip(text, at, is_in_word));
      add_if_secret(word, Secrecy::unless_word);
      at += word.size();
    }
  }

  void add_if_secret(std::string_view value, Secrecy secrecy) {
    const bool is_code = secrecy != Secrecy::certain && is_call_or_index(value);
    if (!is_code && is_secret(value, secrecy, Dollar::literal)) {
      add(value, looks_generated(value));
    }
  }

  // For the place where the command says that its secret stands.
  void add_expected(std::string_view text) {
    constexpr std::size_t k_shortest = 6;
    if (text.empty()) {
      return;
    }
    const bool is_numbered_line = whole_integer(before(text, "\t")).has_value();
    const bool is_structure =
        starts_with_any(text, {"\"", "#", "=="}) || (contains_any(text, {"  ", "\t"}) && !is_numbered_line);
    const bool is_name =
        std::ranges::all_of(text, [](char c) { return is_upper(c) || is_digit(c) || c == '_'; }) &&
        is_upper(text.front());
    const bool is_bare_value = text.size() >= k_shortest && !is_structure && !is_name;
    add(text, is_bare_value || looks_generated(without_quotes(without_first_column(text))));
  }

  void add(std::string_view secret, bool could_be_live) {
    const auto begin = offset_in(m_output, secret);
    found.push_back(
        {begin, begin + secret.size(), could_be_live ? k_printed_secret_rule : k_plain_value_rule});
  }

  std::string_view m_output;
  const PrintedSecret& m_printed;
};

} // namespace

Spans find_printed_secrets(std::string_view output, const PrintedSecret& printed) {
  PrintedLines lines{output, printed};
  for (const auto line : split(output, '\n')) {
    lines.read(trim(line));
  }
  return std::move(lines.found);
}

} // namespace cmdwake::redact
