#include "cmdwake/render/fields.hpp"

#include "cmdwake/render/printable.hpp"

#include <utility>

namespace cmdwake::render {

namespace {

std::string margin_for(const Terminal& out, std::string_view label) {
  constexpr std::size_t k_label_width = 13;
  return out.styled(Style::faint, padded(std::string{label}, k_label_width));
}

} // namespace

void print_field(Terminal& out, std::string_view label, const std::string& printable, Style style) {
  if (!printable.empty()) {
    out.line(margin_for(out, label) + out.styled(style, printable));
  }
}

void print_wrapped_field(Terminal& out, std::string_view label, const std::string& printable, Style style) {
  out.paragraph(margin_for(out, label), printable, style);
}

void print_fields(Terminal& out, std::string_view label, const Strings& printables) {
  for (const auto& printable : printables) {
    print_field(out, std::exchange(label, {}), printable);
  }
}

// The margin keeps recorded lines from passing for ours.
void print_block(Terminal& out, std::string_view title, std::string_view text) {
  if (!text.empty()) {
    out.line();
    out.line(out.styled(Style::bold, title));
    out.line(block(text, out.styled(Style::faint, "  │ ")));
  }
}

std::string full_time(Time time) {
  return format_local(time, "%a %d %b %Y %H:%M:%S %Z");
}

} // namespace cmdwake::render
