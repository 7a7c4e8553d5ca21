#include "cmdwake/shell/parse.hpp"

#include "grammar.hpp"

#include <algorithm>
#include <charconv>

namespace cmdwake::shell {
namespace grammar {
namespace {

template <typename Rule>
void parse_part(std::string_view text, Builder& builder);

// Decodes one escape of $'...' and takes it off the front of `rest`, which starts after the backslash.
char take_ansi_escape(std::string_view& rest) {
  const char letter = rest.front();
  const bool hex = letter == 'x';
  const auto digits = hex ? rest.substr(1, 2) : rest.substr(0, 3);
  unsigned code = 0;
  const auto number = std::from_chars(digits.data(), digits.data() + digits.size(), code, hex ? 16 : 8);
  if (number.ec == std::errc{}) {
    rest.remove_prefix(static_cast<std::size_t>(number.ptr - rest.data()));
    return static_cast<char>(code);
  }
  rest.remove_prefix(1);
  switch (letter) {
  case 'n': return '\n';
  case 'r': return '\r';
  case 't': return '\t';
  case 'e': return '\x1b';
  default: return letter;
  }
}

// The value of $'...'.
std::string decode_ansi(std::string_view text) {
  std::string value;
  while (!text.empty()) {
    const char c = text.front();
    text.remove_prefix(1);
    if (c == '\\' && !text.empty()) {
      value += take_ansi_escape(text);
    } else {
      value += c;
    }
  }
  return value;
}

// What to do with the text that a rule matched.
template <void (*Handle)(Builder&, std::string_view)>
struct On {
  template <typename Input>
  static void apply(const Input& in, Builder& builder) {
    Handle(builder, in.string_view());
  }
};

void append(Builder& builder, std::string_view text) {
  builder.append(text);
}
void append_ansi(Builder& builder, std::string_view text) {
  builder.append(decode_ansi(text));
}
void begin_expansion(Builder& builder, std::string_view /*text*/) {
  builder.begin_expansion();
}
void end_expansion(Builder& builder, std::string_view text) {
  builder.end_expansion(text);
}
void begin_redirect(Builder& builder, std::string_view text) {
  builder.begin_redirect(text);
}
void end_redirect(Builder& builder, std::string_view text) {
  builder.end_redirect(text);
}
void leave(Builder& builder, std::string_view /*text*/) {
  builder.leave();
}

template <Builder::Role Role>
void end_word(Builder& builder, std::string_view text) {
  builder.end_word(text, Role);
}

template <bool Piped>
void end_command(Builder& builder, std::string_view /*text*/) {
  builder.end_command(Piped);
}

template <bool IsSubstitution>
void enter(Builder& builder, std::string_view /*text*/) {
  builder.enter(IsSubstitution);
}

void parse_backquoted(Builder& builder, std::string_view text) {
  builder.enter(true);
  parse_part<Nested<Whole>>(text, builder);
  builder.leave();
}

// clang-format off
template <typename Rule> struct Action : nothing<Rule> {};
template <> struct Action<PlainText> : On<append> {};
template <> struct Action<QuotedText> : On<append> {};
template <> struct Action<SingleQuotedText> : On<append> {};
template <> struct Action<Escaped> : On<append> {};
template <> struct Action<AnsiText> : On<append_ansi> {};
template <> struct Action<ExpansionStart> : On<begin_expansion> {};
template <> struct Action<ProcessStart> : On<begin_expansion> {};
template <> struct Action<Expansion> : On<end_expansion> {};
template <> struct Action<ProcessSubstitution> : On<end_expansion> {};
template <> struct Action<BackquotedText> : On<parse_backquoted> {};
template <> struct Action<EnterSubstitution> : On<enter<true>> {};
template <> struct Action<EnterSubshell> : On<enter<false>> {};
template <> struct Action<Leave> : On<leave> {};
template <> struct Action<Argument> : On<end_word<Builder::Role::argument>> {};
template <> struct Action<AssignedWord> : On<end_word<Builder::Role::assignment>> {};
template <> struct Action<IgnoredWord> : On<end_word<Builder::Role::ignored>> {};
template <> struct Action<IgnoredArithmetic> : On<end_word<Builder::Role::ignored>> {};
template <> struct Action<RedirectOp> : On<begin_redirect> {};
template <> struct Action<RedirectTarget> : On<end_redirect> {};
template <> struct Action<Pipe> : On<end_command<true>> {};
template <> struct Action<AndOr> : On<end_command<false>> {};
template <> struct Action<Terminator> : On<end_command<false>> {};
template <> struct Action<EndCommand> : On<end_command<false>> {};
template <> struct Action<Opener> : On<end_command<false>> {};
// clang-format on

template <typename Rule>
void parse_part(std::string_view text, Builder& builder) {
  auto in = source_of(text);
  tao::pegtl::parse<Rule, Action>(in, builder);
}

struct HeredocEnd {
  std::size_t body_size;
  std::size_t resume_at; // after the delimiter
};

std::optional<HeredocEnd> find_end(std::string_view text, const Builder::Heredoc& heredoc,
                                   bool in_substitution) {
  for (std::size_t start = 0; start < text.size();) {
    const auto next = std::min(text.find('\n', start), text.size() - 1) + 1;
    const auto indent = heredoc.strips_tabs ? std::min(text.find_first_not_of('\t', start), next) : start;
    const auto line = text.substr(indent, next - indent);
    if (line.starts_with(heredoc.delimiter)) {
      const auto rest = line.substr(heredoc.delimiter.size());
      if (rest.empty() || rest == "\n" || rest == "\r\n") {
        return HeredocEnd{start, next};
      }
      if (in_substitution && rest.starts_with(')')) { // bash allows `EOF)`
        return HeredocEnd{start, next - rest.size()};
      }
    }
    start = next;
  }
  return std::nullopt;
}

} // namespace

std::size_t read_heredocs(std::string_view rest, Builder& builder) {
  std::size_t taken = 0;
  for (const auto& heredoc : builder.take_heredocs()) {
    const auto text = rest.substr(taken);
    const auto end = find_end(text, heredoc, builder.depth() > 0);
    builder.script.unfinished |= !end; // bash warns, and takes everything
    const auto [size, next] = end.value_or(HeredocEnd{text.size(), text.size()});
    builder.set_body(heredoc, text.substr(0, size));
    if (heredoc.expands) {
      builder.enter(false);
      parse_part<Nested<HeredocText>>(text.substr(0, size), builder);
      builder.leave();
    }
    taken += next;
  }
  return taken;
}

} // namespace grammar

namespace {

// Whether a `|` stands here that is not half of `||`.
bool is_pipe_at(std::string_view text, std::size_t at) {
  const bool follows_bar = at > 0 && text[at - 1] == '|';
  return text[at] == '|' && !follows_bar && !text.substr(at).starts_with("||");
}

// The fallback for text that the grammar rejects. It splits at white space and operators, and drops quotes.
// So it may mistake data for a command, but it misses no command.
Script scan_words(std::string_view text) {
  constexpr std::string_view k_operators = ";&|(){}`\n";
  Builder builder{text};
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto start = at;
    while (at < text.size() && !is_space(text[at]) && !contains(k_operators, text[at])) {
      ++at;
    }
    const auto word = text.substr(start, at - start);
    const bool only_redirects = word.ends_with(">/dev/null") && word.find('>') <= 1;
    if (!word.empty() && !only_redirects && word != "2>") {
      const auto unquoted = replace_all(replace_all(word, "\"", ""), "'", "");
      if (contains(word, '$')) {
        builder.begin_expansion();
        builder.end_expansion(unquoted);
      } else {
        builder.append(unquoted);
      }
      builder.end_word(word, Builder::Role::argument);
    }
    if (at < text.size() && contains(k_operators, text[at])) {
      builder.end_command(is_pipe_at(text, at));
    }
  }
  builder.script.understood = false;
  return std::move(builder.script);
}

} // namespace

Script parse(std::string_view text) {
  try {
    Builder builder{text};
    grammar::parse_part<grammar::Whole>(text, builder);
    builder.script.unfinished |= !builder.take_heredocs().empty();
    return std::move(builder.script);
  } catch (const grammar::SyntaxError& error) {
    auto script = scan_words(text);
    script.unfinished = error.at_end;
    return script;
  }
}

std::string quote(std::string_view word) {
  const bool plain =
      std::ranges::all_of(word, [](char c) { return is_alnum(c) || contains("_-+=%@:,./", c); });
  if (plain && !word.empty()) {
    return std::string{word};
  }
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

} // namespace cmdwake::shell
