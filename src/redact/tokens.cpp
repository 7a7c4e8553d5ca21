#include "cmdwake/redact/tokens.hpp"

#include "scan.hpp"
#include "token_shapes.hpp"
#include "values.hpp"

namespace cmdwake::redact {
namespace {

constexpr std::size_t k_shape_count = k_token_shapes.size();
constexpr std::size_t k_bucket_count = 2048;

constexpr std::size_t bucket_of(char first, char second) {
  return (std::size_t{static_cast<unsigned char>(first)} * 67 + static_cast<unsigned char>(second)) %
         k_bucket_count;
}

// The shapes by the start of their anchor, which is their first fixed text. Each bucket is a linked list
// of rows, and k_shape_count ends it.
struct ShapeIndex {
  std::array<std::uint16_t, k_bucket_count> first{};
  std::array<std::uint16_t, k_shape_count> next{};
  std::array<std::string_view, k_shape_count> anchors{};
};

constexpr ShapeIndex k_shape_index = [] {
  ShapeIndex index;
  index.first.fill(k_shape_count);
  for (auto row = k_shape_count; row-- > 0;) {
    auto anchor = k_token_shapes[row].shape;
    if (anchor.starts_with('{')) {
      anchor.remove_prefix(anchor.find('}') + 1);
    }
    index.anchors[row] = anchor.substr(0, anchor.find('{'));
    auto& first = index.first[bucket_of(anchor[0], anchor[1])];
    index.next[row] = first;
    first = static_cast<std::uint16_t>(row);
  }
  return index;
}();

// An anchor that could end an ordinary word, or occur by chance in base64, has to start a word.
bool may_start_at(std::string_view text, std::size_t at, std::string_view anchor) {
  const bool distinctive = anchor.size() > 4 && anchor.find_first_of("_-/") != npos;
  const bool github = anchor.starts_with("gh");
  const bool after_escape = at >= 2 && text[at - 2] == '\\';
  const bool after_url_escape = at >= 3 && text[at - 3] == '%';
  const char previous = char_before(text, at);
  return distinctive || github || after_escape || after_url_escape ||
         (!is_alnum(previous) && previous != '+');
}

struct ShapeMatch {
  std::size_t begin = 0;
  std::size_t end = 0; // if it failed, how far it read
  bool matched = false;
};

// Matches a shape whose anchor is at `at`.
ShapeMatch match_shape(std::string_view text, std::size_t at, std::string_view shape) {
  ShapeMatch match{.begin = at, .end = at};
  if (shape.starts_with('{')) {
    const auto run = take_run(shape);
    while (at - match.begin < run.longest && run.allows(char_before(text, match.begin))) {
      --match.begin;
    }
    if (at - match.begin < run.shortest) {
      return match;
    }
  }
  while (!shape.empty()) {
    if (shape.starts_with('{')) {
      const auto run = take_run(shape);
      const auto window = from(text, match.end).substr(0, run.longest);
      const auto size = skip(window, 0, [&](char c) { return run.allows(c); });
      match.end += size;
      if (size < run.shortest) {
        return match;
      }
    } else if (char_at(text, match.end) == shape.front()) {
      ++match.end;
      shape.remove_prefix(1);
    } else {
      return match;
    }
  }
  match.matched = !is_alnum(char_at(text, match.end));
  return match;
}

// `hf_hub_download_with_progress_bars` and `ghp_xxxxxxxx...` have a token's shape too.
bool is_made_up_body(std::string_view body) {
  const bool several_words = mixes_cases(body) || body.find_first_of("-_./") != npos;
  const bool identifier = several_words && std::ranges::none_of(body, is_digit) && !looks_random(body);
  return identifier || is_example(body);
}

// AWS prints a key's secret half after its id, with no name, in CSV files and in text output.
void find_aws_secret(std::string_view text, std::size_t id_end, Spans& found) {
  constexpr std::size_t k_secret_size = 40;
  const auto line = line_after(text, id_end);
  for (std::size_t at = 0; at < line.size(); ++at) {
    const auto end = skip(line, at, [](char c) { return is_base64(c) && c != '='; });
    if (const auto run = slice(line, at, end);
        run.size() == k_secret_size && !is_hex(run) && looks_random(run)) {
      found.push_back({id_end + at, id_end + end, "aws-key"});
    }
    at = end;
  }
}

class TokenFinder {
public:
  explicit TokenFinder(std::string_view text) : m_text(text) {}

  // The longest token whose anchor is at `at`, or an empty span.
  Span token_at(std::size_t at) {
    Span longest;
    for (std::size_t row = k_shape_index.first[bucket_of(m_text[at], m_text[at + 1])]; row < k_shape_count;
         row = k_shape_index.next[row]) {
      if (at >= m_resume[row] && m_text.substr(at).starts_with(k_shape_index.anchors[row])) {
        longest = std::ranges::max(longest, try_row(row, at), {}, &Span::end);
      }
    }
    return longest;
  }

private:
  Span try_row(std::size_t row, std::size_t at) {
    const auto& [id, shape] = k_token_shapes[row];
    const auto anchor = k_shape_index.anchors[row];
    const bool anchor_leads = !shape.starts_with('{');
    if (anchor_leads && !may_start_at(m_text, at, anchor)) {
      return {};
    }
    auto match = match_shape(m_text, at, shape);
    if (match.end - at > k_max_look) {
      m_resume[row] = match.end;
    }
    const auto body = anchor_leads ? at + anchor.size() : match.begin;
    if (!match.matched || is_made_up_body(slice(m_text, body, match.end))) {
      return {};
    }
    while (m_text[match.end - 1] == '.') { // the end of a sentence
      --match.end;
    }
    const bool is_address = anchor.ends_with('/');
    return {is_address ? body : match.begin, match.end, id};
  }

  std::string_view m_text;
  // A long run that failed a shape is not read again for each anchor inside it.
  std::array<std::size_t, k_shape_count> m_resume{};
};

} // namespace

bool CharacterRun::allows(char c) const {
  switch (alphabet) {
  case 'd': return is_digit(c);
  case 'h': return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f');
  case 'U': return is_digit(c) || is_upper(c);
  case 'u': return is_identifier_char(c) || c == '-';
  case 't': return is_name_char(c) || c == '~' || c == '=';
  case 'b': return is_base64(c);
  default: return is_alnum(c);
  }
}

CharacterRun take_run(std::string_view& shape) {
  const auto spelling = before(shape, "}");
  shape.remove_prefix(spelling.size() + 1);
  const auto number = [](std::string_view digits) {
    return static_cast<std::size_t>(leading_integer(digits).value_or(0));
  };
  CharacterRun run{.alphabet = spelling[1], .shortest = number(spelling.substr(2))};
  if (contains(spelling, '-')) {
    run.longest = number(after(spelling, "-"));
  } else if (!spelling.ends_with('+')) {
    run.longest = run.shortest;
  }
  return run;
}

std::span<const TokenShape> token_shapes() {
  return k_token_shapes;
}

void find_tokens(std::string_view text, Spans& found) {
  TokenFinder finder{text};
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    const auto token = finder.token_at(at);
    if (token.end == 0) {
      continue;
    }
    found.push_back(token);
    if (token.rule == "aws-key") {
      find_aws_secret(text, token.end, found);
    }
    at = token.end - 1;
  }
}

} // namespace cmdwake::redact
