#include "cmdwake/render/show.hpp"

#include "cmdwake/render/fields.hpp"
#include "cmdwake/render/next_steps.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/printable.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::render {

void print_call(Terminal& out, const CallDetails& details) {
  const auto& call = details.entry.call;
  out.line(out.styled(Style::bold, format("Call {}: {}", call.id, one_line(call.tool))));
  for (const auto& fact : facts_of(details)) {
    print_field(out, fact.label, fact.printable, fact.style);
  }
  for (const auto& [title, text] : texts_of(details)) {
    print_block(out, title, text);
  }
  if (details.aftermath) {
    out.line("\n" + out.styled(Style::bold, k_next_steps_title));
    for (const auto& fact : next_steps_after(details.entry, *details.aftermath)) {
      if (fact.is_code) { // unbroken, so that it can be copied
        print_field(out, fact.label, fact.printable);
      } else {
        print_wrapped_field(out, fact.label, fact.printable, fact.style);
      }
    }
  }
}

void print_line(Terminal& out, const timeline::LineReport& report, std::string_view options) {
  constexpr std::size_t k_max_width = 200;
  constexpr std::size_t k_margin = 13;
  const auto width = std::min(k_max_width, out.room_after(k_margin));
  out.line(out.styled(Style::bold, format("{}:{}", place_text(report.path), report.number)));
  out.line(out.styled(Style::faint, "  │ ") + fitted(one_line(trim(report.text)), width));
  for (const auto& fact : facts_of(report, width)) {
    print_field(out, fact.label, fact.printable, fact.style);
  }
  if (report.commit) {
    out.line(out.styled(Style::faint, one_line(format("`cmdwake show --commit {}{}` shows the whole commit.",
                                                      short_hash(report.commit->hash), options))));
  }
}

} // namespace cmdwake::render
