#include "cmdwake/redact/redactor.hpp"

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"
#include "contents.hpp"
#include "decoded.hpp"
#include "printed.hpp"
#include "scan.hpp"
#include "values.hpp"

#include <array>
#include <functional>

namespace cmdwake::redact {
namespace {

// How far beyond a cut we look for the rest of a secret that straddles it.
constexpr std::size_t k_margin = 32768;

// Sorts the spans and joins those that overlap. The earliest found names the rule.
void normalise(Spans& spans) {
  std::ranges::stable_sort(spans, {}, &Span::begin);
  Spans joined;
  for (const auto& span : spans) {
    if (!joined.empty() && span.begin < joined.back().end) {
      joined.back().end = std::max(joined.back().end, span.end);
    } else if (span.begin < span.end) {
      joined.push_back(span);
    }
  }
  spans = std::move(joined);
}

// The text from `from` to `to`, with a mask for each span that touches that part.
std::string apply_masks(std::string_view text, const Spans& spans, std::size_t from, std::size_t to) {
  std::string masked;
  for (const auto& span : spans) {
    if (span.end > from && span.begin < to) {
      masked.append(text.substr(from, std::max(span.begin, from) - from))
          .append(k_mask_start)
          .append(span.rule)
          .append("]");
      from = std::min(span.end, to);
    }
  }
  return masked.append(text.substr(from, to - from));
}

// Whether the span takes in several words, or touches the word that names a program.
bool is_more_than_an_argument(std::string_view command, const Span& span) {
  constexpr std::size_t k_longest_program = 256;
  if (command.substr(span.begin, span.end - span.begin).find_first_of(" \t\n;|&") != npos) {
    return true;
  }
  const auto lead = tail_of(command.substr(0, span.begin), k_longest_program);
  const auto in_statement = lead.substr(lead.find_last_of("\n;|&(`") + 1);
  const auto first_word = in_statement.find_first_not_of(" \t");
  return in_statement.find_first_of(" \t=", first_word) == npos;
}

// Ids and hashes tie events to each other and to commits. They are no secrets, whatever they look like.
bool is_link(const Event& event, const std::string& field) {
  const std::array links{&event.session, &event.call,    &event.turn, &event.run,          &event.agent,
                         &event.trail,   &event.repeats, &event.head, &event.previous_head};
  return &field == &event.lines ||
         (field.size() <= k_max_arguments && std::ranges::count(links, &field) != 0);
}

bool is_script(const Event& event, const std::string& field) {
  return std::ranges::any_of(event.scripts, [&](const std::string& script) { return &script == &field; });
}

bool is_often_repeated(const Event& event, const std::string& field) {
  const std::array repeated{&event.cwd,  &event.repo,     &event.branch,         &event.host,
                            &event.tool, &event.subagent, &event.permission_mode};
  return std::ranges::count(repeated, &field) != 0;
}

// The secret's start before each cut in the text, and its end after one.
Spans pieces_beside_cuts(std::string_view text, std::string_view secret) {
  constexpr std::size_t k_shortest_piece = 4;
  Spans spans;
  for (auto cut = text.find(k_cut_start); cut != npos; cut = text.find(k_cut_start, cut + 1)) {
    const auto cut_end = text.find("]\n", cut);
    if (cut == 0 || cut_end == npos) {
      continue;
    }
    const auto head = text.substr(0, cut - 1); // a cut has a line of its own
    const auto tail_begin = cut_end + 2;
    for (auto size = k_shortest_piece; size < secret.size(); ++size) {
      if (head.ends_with(secret.substr(0, size))) {
        spans.push_back({head.size() - size, head.size(), "scrubbed"});
      }
      if (text.substr(tail_begin).starts_with(secret.substr(secret.size() - size))) {
        spans.push_back({tail_begin, tail_begin + size, "scrubbed"});
      }
    }
  }
  return spans;
}

void add_matches(const Pattern& pattern, std::string_view text, std::string_view rule, Spans& spans) {
  for (const auto match : pattern.matches_in(text)) {
    spans.push_back({offset_in(text, match), offset_in(text, match) + match.size(), rule});
  }
}

// How much of a text that is longer than `limit` is kept at either end.
std::size_t kept_at_each_end(std::size_t limit) {
  constexpr std::size_t k_note_size = 48; // so that a text which was cut once is not cut again
  return (limit - std::min(limit, k_note_size)) / 2;
}

using Finder = std::function<Spans(std::string_view)>;

// Searches and listings take the colours off a text, so what they would show in one piece counts as one.
Spans find_also_under_colours(std::string_view text, const Finder& find) {
  auto spans = find(text);
  if (contains(text, '\x1b')) {
    const auto plain = Decoded::without_colours(text);
    plain.report(find(plain.text()), spans);
  }
  return spans;
}

// Masks what `find` finds in each of the event's texts. Returns whether it found anything.
bool mask_everywhere(Event& event, const Finder& find) {
  bool found = false;
  const auto mask_text = [&](std::string& text) {
    auto spans = find_also_under_colours(text, find);
    if (!spans.empty()) {
      normalise(spans);
      text = apply_masks(text, spans, 0, text.size());
      found = true;
    }
  };
  for_each_body_text(event, mask_text);
  mask_text(event.output);
  return found;
}

} // namespace

Spans Redactor::find_users_own(std::string_view text) const {
  if (m_patterns.empty() && m_scrubbed.empty()) {
    return {};
  }
  return find_also_under_colours(text, [&](std::string_view plain) {
    Spans spans;
    for (const auto& pattern : m_patterns) {
      add_matches(pattern, plain, "custom", spans);
    }
    for (const auto& scrubbed : m_scrubbed) {
      scrubbed.find(plain, spans);
    }
    return spans;
  });
}

Spans Redactor::find(std::string_view text, Syntax syntax) const {
  auto spans = find_secrets(text, syntax);
  append(spans, find_users_own(text));
  normalise(spans);
  for (auto& span : spans) {
    const auto value = slice(text, span.begin, span.end);
    if (goes_by_name(span.rule) && (describes_itself(value) || is_sealed_or_public(value))) {
      span.rule = k_plain_value_rule;
    }
  }
  return spans;
}

bool Redactor::would_hide_action(const Event& event) const {
  const auto hidden_in = [&](std::string_view text) {
    auto spans = find_users_own(text);
    normalise(spans);
    return spans;
  };
  for (const auto& span : hidden_in(event.command)) {
    if (is_more_than_an_argument(event.command, span)) {
      return true;
    }
  }
  for (const auto& target : event.targets) {
    const auto spans = hidden_in(target);
    if (!spans.empty() && spans.front().begin == 0) {
      return true;
    }
  }
  return !hidden_in(event.tool).empty();
}

std::string Redactor::mask(std::string_view text, Syntax syntax, std::size_t limit) const {
  if (text.size() <= limit) {
    return apply_masks(text, find(text, syntax), 0, text.size());
  }
  const auto half = kept_at_each_end(limit);
  const auto head = head_of(text, half).size();
  const auto tail = tail_of(text, half).size();
  const auto first = text.substr(0, head + k_margin);
  const auto last = text.substr(text.size() - std::min(text.size(), tail + k_margin));
  return format("{}\n{}{} bytes left out]\n{}", apply_masks(first, find(first, syntax), 0, head), k_cut_start,
                text.size() - head - tail,
                apply_masks(last, find(last, syntax), last.size() - tail, last.size()));
}

std::string Redactor::mask_output(std::string_view output) const {
  constexpr std::size_t k_max_kept = 65536;
  const bool was_cut_before =
      contains(head_of(output, m_output_bytes), k_cut_start) && output.size() <= m_output_bytes + k_max_kept;
  if (output.size() <= m_output_bytes || was_cut_before) {
    return mask(output, Syntax::text);
  }
  // The middle, from the start of its first line to the end of its last.
  const auto half = kept_at_each_end(m_output_bytes);
  auto middle = slice(output, output.rfind('\n', half) + 1, output.find('\n', output.size() - half));
  std::string kept;
  bool all_fit = true;
  for (; !middle.empty(); middle = after(middle, "\n")) {
    const auto line = before(middle, "\n");
    if (m_must_keep(line)) {
      all_fit = all_fit && kept.size() + line.size() < k_max_kept - k_max_look;
      if (all_fit) {
        kept.append(line).append("\n");
      }
    }
  }
  auto masked = mask(output, Syntax::text, m_output_bytes);
  if (!kept.empty() || !all_fit) {
    const auto end_of_cut = masked.find("]\n", masked.find(format("\n{}", k_cut_start))) + 2;
    masked.insert(end_of_cut, format("{}{}\n", mask(kept, Syntax::text),
                                     all_fit ? k_end_of_kept_lines : k_end_of_some_kept_lines));
  }
  return masked;
}

bool Redactor::redact(Event& event) const {
  Strings harmless;
  return redact(event, harmless);
}

bool Redactor::redact(Event& event, Strings& harmless) const {
  constexpr std::size_t k_shortest_secret = 6;
  constexpr std::size_t k_max_harmless = 32;
  const bool whole = event.command.size() <= k_max_command;
  event.opaque = event.opaque || !whole;
  if (!event.copied) { // a copy has to stay comparable with its original
    leave_out_file_contents(event);
  }
  for_each_body_text(event, [&](std::string& text) {
    if (text.empty()) {
      return;
    }
    make_utf8(text);
    if (text.size() < k_shortest_secret || is_link(event, text)) {
      return;
    }
    const bool runs =
        &text == &event.command || (&text == &event.text && event.kind == EventKind::call_input);
    if (runs) {
      text = mask(text, Syntax::command, k_max_command);
    } else if (is_script(event, text)) {
      event.opaque = event.opaque || text.size() > k_max_script;
      text = mask(text, Syntax::command, k_max_script);
    } else if (std::ranges::count(harmless, text) == 0) {
      auto masked = mask(text, Syntax::text, &text == &event.text ? k_max_command : k_max_arguments);
      if (masked == text && is_often_repeated(event, text) && harmless.size() < k_max_harmless) {
        harmless.push_back(text);
      }
      text = std::move(masked);
    }
  });
  if (m_output_bytes == 0) {
    event.output.clear();
  } else if (!event.output.empty()) {
    event.output = mask_output(event.output);
  }
  make_utf8(event.output);
  return whole;
}

bool scrub(Event& event, std::span<const Scrubbed> secrets) {
  return !secrets.empty() && mask_everywhere(event, [&](std::string_view text) {
    Spans spans;
    for (const auto& secret : secrets) {
      secret.find(text, spans);
    }
    return spans;
  });
}

bool scrub_as_searched(Event& event, std::string_view secret, const Pattern& search) {
  return mask_everywhere(event, [&](std::string_view text) {
    auto spans = pieces_beside_cuts(text, secret);
    add_matches(search, text, "scrubbed", spans);
    return spans;
  });
}

void mask_printed_secret(std::string& output, const PrintedSecret& printed) {
  const auto plain = Decoded::without_colours(output);
  Spans spans;
  plain.report(find_printed_secrets(plain.text(), printed), spans);
  normalise(spans);
  output = apply_masks(output, spans, 0, output.size());
}

} // namespace cmdwake::redact
