#pragma once

#include "builder.hpp"

#include <tao/pegtl.hpp>
#include <tao/pegtl/version.hpp>

// Each rule is chosen by its first few bytes and then must match, so nothing is read twice: a grammar
// that backtracks takes exponential time on thirty unclosed `"$(`. For the same reason actions never
// need undoing. Keywords such as `if` and `done` are skipped without being paired, since the commands
// between them are the same either way.
namespace cmdwake::shell::grammar {

using namespace tao::pegtl;

// All that differs between releases 3 and 4 of PEGTL.
#if TAO_PEGTL_VERSION_MAJOR >= 4
using Source = view_input<>;

inline Source source_of(std::string_view text) {
  return Source{text.data(), text.size()};
}

inline void advance(Source& in, std::size_t count) {
  in.consume<any>(count);
}
#else
using Source = memory_input<tracking_mode::lazy, eol::lf_crlf, const char*>;

inline Source source_of(std::string_view text) {
  return Source{text.data(), text.size(), ""};
}

inline void advance(Source& in, std::size_t count) {
  in.bump(count);
}
#endif

struct SyntaxError {
  bool at_end;
};

// Like PEGTL's `must`, without composing a message that nobody reads.
struct Reject : success {
  template <apply_mode, rewind_mode, template <typename...> class, template <typename...> class,
            typename Input>
  static bool match(Input& in, Builder& /*unused*/) {
    throw SyntaxError{in.empty()};
  }
};
template <typename... Rules>
struct Need : sor<seq<Rules...>, Reject> {};

// Bounds the recursion. The count is per thread because it spans the inputs of nested parses.
inline thread_local int nesting = 0;
template <typename Rule>
struct Nested : success {
  template <apply_mode A, rewind_mode M, template <typename...> class Action,
            template <typename...> class Control, typename Input>
  static bool match(Input& in, Builder& builder) {
    struct Level {
      Level() { ++nesting; }
      ~Level() { --nesting; }
    } const level;
    if (nesting > k_max_nesting) {
      throw SyntaxError{false};
    }
    return Control<Rule>::template match<A, M, Action, Control>(in, builder);
  }
};

// Takes the bodies of pending heredocs off the front of `rest` and returns their size.
std::size_t read_heredocs(std::string_view rest, Builder& builder);
struct HeredocBodies : success {
  template <apply_mode, rewind_mode, template <typename...> class, template <typename...> class,
            typename Input>
  static bool match(Input& in, Builder& builder) {
    advance(in, read_heredocs({in.current(), in.size()}, builder));
    return true;
  }
};

// Space
struct Continuation : seq<one<'\\'>, opt<one<'\r'>>, one<'\n'>> {};
struct Gap : star<sor<one<' ', '\t', '\r'>, Continuation>> {};
struct Comment : seq<one<'#'>, star<not_one<'\n'>>> {};
struct Newline : seq<one<'\n'>, HeredocBodies> {};
struct Lines : star<sor<one<' ', '\t', '\r'>, Continuation, Comment, Newline>> {};
struct Delimiter : one<' ', '\t', '\r', '\n', ';', '&', '|', '(', ')', '<', '>'> {};
template <typename Text>
struct Keyword : seq<Text, at<sor<Delimiter, eof>>> {};

// Expansions
struct List;
struct Expansion;
struct SingleQuoted;
struct DoubleQuoted;
struct Escaped : any {};
struct Escape : sor<Continuation, seq<one<'\\'>, Need<Escaped>>> {};
struct EnterSubstitution : success {};
struct Leave : success {};
struct Substitution : seq<EnterSubstitution, Nested<List>, Need<one<')'>>, Leave> {};
struct Parenthesized;
struct InParentheses : star<sor<Escape, SingleQuoted, DoubleQuoted, Expansion, Parenthesized, not_one<')'>>> {
};
struct Parenthesized : seq<one<'('>, Nested<InParentheses>, Need<one<')'>>> {};
// `$((a) | b)` is a substitution, not arithmetic. Looking a bounded way ahead tells them apart.
struct ClosesAlone : seq<rep_opt<200, not_one<'(', ')'>>, one<')'>, not_at<one<')'>>> {};
struct Arithmetic : seq<at<two<'('>, not_at<ClosesAlone>>, Parenthesized> {};
struct InBraces : star<sor<Escape, DoubleQuoted, Expansion, not_one<'}'>>> {};
struct Braced : seq<one<'{'>, Nested<InBraces>, Need<one<'}'>>> {};
struct Special : one<'@', '*', '#', '?', '-', '$', '!'> {};
struct BackquotedText : star<sor<seq<one<'\\'>, any>, not_one<'`'>>> {};
struct ExpansionStart : at<sor<one<'`'>, seq<one<'$'>, sor<one<'(', '{'>, identifier_other, Special>>>> {};
struct Expansion : seq<ExpansionStart, sor<seq<one<'`'>, BackquotedText, Need<one<'`'>>>,
                                           seq<one<'$'>, sor<Arithmetic, seq<one<'('>, Substitution>, Braced,
                                                             identifier, digit, Special>>>> {};

// Words
struct SingleQuotedText : star<not_one<'\''>> {};
struct SingleQuoted : seq<one<'\''>, SingleQuotedText, Need<one<'\''>>> {};
struct AnsiText : star<sor<seq<one<'\\'>, any>, not_one<'\''>>> {};
struct AnsiQuoted : seq<string<'$', '\''>, AnsiText, Need<one<'\''>>> {};
struct QuotedText : sor<plus<not_one<'"', '\\', '$', '`'>>, one<'\\', '$'>> {};
struct QuotedEscape : seq<at<one<'\\'>, one<'"', '\\', '$', '`', '\n'>>, Escape> {};
struct DoubleQuoted : seq<one<'"'>, star<sor<QuotedEscape, Expansion, QuotedText>>, Need<one<'"'>>> {};
struct PlainText : sor<plus<not_at<Delimiter>, not_one<'\'', '"', '\\', '$', '`'>>, one<'$'>> {};
struct ProcessStart : at<one<'<', '>'>, one<'('>> {};
struct ProcessSubstitution : seq<ProcessStart, any, any, Substitution> {};
struct Pieces
    : plus<sor<SingleQuoted, DoubleQuoted, AnsiQuoted, Escape, Expansion, ProcessSubstitution, PlainText>> {};
struct IgnoredWord : Pieces {};
struct Argument : seq<not_at<one<'#'>>, Pieces> {};

// Simple commands
struct ArrayValue : seq<one<'('>, Lines, star<IgnoredWord, Lines>, Need<one<')'>>> {};
struct Subscript : seq<one<'['>, star<not_at<Delimiter>, not_one<']'>>, one<']'>> {};
struct AssignedWord : seq<at<identifier, opt<Subscript>, opt<one<'+'>>, one<'='>>, Pieces> {};
struct RedirectOp : sor<three<'<'>, string<'<', '<', '-'>, two<'<'>, two<'>'>, string<'&', '>', '>'>,
                        string<'&', '>'>, seq<one<'<', '>'>, opt<one<'&'>>, opt<one<'|', '>'>>>> {};
struct RedirectTarget : Pieces {};
struct Redirection : seq<star<digit>, not_at<ProcessStart>, RedirectOp, Gap, Need<RedirectTarget>> {};
struct DeclaredArray : seq<at<identifier, opt<one<'+'>>, string<'=', '('>>, Argument, ArrayValue> {};
struct Prefix : sor<Redirection, seq<AssignedWord, opt<ArrayValue>>> {};
struct Suffix : sor<Redirection, DeclaredArray, Argument> {};
struct EmptyParentheses : seq<one<'('>, Gap, one<')'>> {};

// Compound commands
struct EndCommand : success {};
struct Esac : Keyword<TAO_PEGTL_STRING("esac")> {};
struct CaseEnd : sor<string<';', ';', '&'>, two<';'>, string<';', '&'>> {};
struct CaseItem : seq<opt<one<'('>>, Gap, Need<list<seq<IgnoredWord, Gap>, seq<one<'|'>, Gap>>, one<')'>>,
                      EndCommand, Nested<List>, opt<CaseEnd>, EndCommand, Lines> {};
struct Case : seq<Keyword<TAO_PEGTL_STRING("case")>, Gap,
                  Need<IgnoredWord, Lines, Keyword<TAO_PEGTL_STRING("in")>, Lines, until<Esac, CaseItem>>> {};
struct IgnoredArithmetic : Arithmetic {};
struct For : seq<Keyword<sor<TAO_PEGTL_STRING("for"), TAO_PEGTL_STRING("select")>>, Gap,
                 sor<IgnoredArithmetic, star<not_at<one<'#'>>, IgnoredWord, Gap>>> {};
struct Test : seq<Keyword<two<'['>>, Need<until<Keyword<two<']'>>, sor<IgnoredWord, Delimiter>>>> {};
struct EnterSubshell : one<'('> {};
struct Subshell : seq<EnterSubshell, Nested<List>, Need<one<')'>>, Leave> {};
struct Opener : Keyword<sor<TAO_PEGTL_STRING("if"), TAO_PEGTL_STRING("then"), TAO_PEGTL_STRING("elif"),
                            TAO_PEGTL_STRING("else"), TAO_PEGTL_STRING("while"), TAO_PEGTL_STRING("until"),
                            TAO_PEGTL_STRING("do"), one<'{', '!'>>> {};
struct TimedGroup : seq<TAO_PEGTL_STRING("time"), Gap, at<one<'(', '{'>>> {};
struct Closer : Keyword<sor<TAO_PEGTL_STRING("fi"), TAO_PEGTL_STRING("done"), one<'}'>>> {};
struct FunctionName : plus<sor<identifier_other, one<'-', ':', '.'>>> {};
struct FunctionHead
    : sor<seq<Keyword<TAO_PEGTL_STRING("function")>, Gap, FunctionName, Gap, opt<EmptyParentheses>>,
          seq<FunctionName, Gap, EmptyParentheses>> {};
struct Compound
    : seq<sor<IgnoredArithmetic, Subshell, Case, For, Test, Closer>, Gap, star<Redirection, Gap>> {};
struct Simple : sor<seq<plus<Prefix, Gap>, star<Suffix, Gap>>, plus<Suffix, Gap>> {};

// Lists
struct Pipe : seq<one<'|'>, not_at<one<'|'>>, opt<one<'&'>>> {};
struct AndOr : sor<two<'&'>, two<'|'>> {};
struct Terminator : sor<seq<not_at<CaseEnd>, one<';', '&'>>, at<one<'\n', '#'>>> {};
struct Separator : sor<seq<sor<AndOr, Pipe>, Lines, Need<not_at<eof>>>, Terminator> {};
struct Statement
    : seq<not_at<Esac>, sor<Opener, TimedGroup, FunctionHead, seq<Compound, opt<Separator>>,
                            seq<Simple, sor<Separator, Need<at<sor<one<')'>, CaseEnd, eof>>>>>>> {};
struct List : seq<Lines, star<Statement, Lines>> {};
struct Whole : seq<List, Need<eof>> {};

// In the body of a heredoc only expansions mean anything.
struct HeredocText : star<sor<seq<one<'\\'>, any>, Expansion, any>> {};

} // namespace cmdwake::shell::grammar
