#include "cmdwake/render/phrases.hpp"

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <numeric>

namespace cmdwake::render {

std::string outcome_text(Outcome outcome, std::optional<std::int64_t> exit_code, bool background) {
  switch (outcome) {
  case Outcome::failed: return exit_code ? format("exit {}", *exit_code) : "failed";
  case Outcome::interrupted: return "stopped";
  case Outcome::unknown: return background ? "bg ?" : "?";
  default: return std::string{name_of(outcome)};
  }
}

Style outcome_style(Outcome outcome) {
  return outcome == Outcome::ok        ? Style::green
         : outcome == Outcome::failed  ? Style::red
         : outcome == Outcome::unknown ? Style::faint
                                       : Style::yellow;
}

Style severity_style(review::Severity severity) {
  return severity == review::Severity::high     ? Style::red
         : severity == review::Severity::medium ? Style::yellow
                                                : Style::faint;
}

std::string short_hash(std::string_view hash, bool estimated) {
  return hash.empty() ? "-" : (estimated ? "~" : "") + one_line(hash.substr(0, 7));
}
std::string date_and_time(Time time) {
  return format_local(time, "%Y-%m-%d %H:%M");
}
std::string place_text(std::string_view path) {
  return one_line(abbreviate_home(path));
}

std::string quoted(std::string_view prompt, std::size_t width) {
  return prompt.empty() ? ""
                        : format("\"{}\"", fitted(one_line(trim(prompt)), width == npos ? npos : width - 2));
}

Columns::Columns(const Strings& header) : m_rows(1) {
  for (const auto& title : header) {
    m_rows[0].push_back({title, Style::faint});
  }
}

void Columns::print(Terminal& out, std::string_view margin, const std::vector<std::size_t>& optional) const {
  constexpr std::size_t k_gap = 2;
  constexpr std::size_t k_widest = 32; // on a terminal, so that one long name does not crowd out the rest
  constexpr std::size_t k_last_wants = 20;
  std::vector<std::size_t> widths(m_rows[0].size() - 1);
  for (const auto& row : m_rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(width_of(row[i].text), k_widest) + k_gap);
    }
  }
  const auto used = [&] { return std::accumulate(widths.begin(), widths.end(), margin.size()); };
  for (const auto column : optional) {
    widths[column] = used() + k_last_wants > out.width() ? 0 : widths[column];
  }
  // If that is not enough, the widest gives way.
  constexpr std::size_t k_narrowest = 8;
  for (auto widest = std::ranges::max_element(widths);
       used() + k_narrowest > out.width() && *widest > k_narrowest;
       widest = std::ranges::max_element(widths)) {
    --*widest;
  }
  for (const auto& row : m_rows) {
    std::string text{margin};
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] > 0) {
        const auto cell = fitted(row[i].text, out.is_terminal() ? widths[i] - k_gap : npos);
        text += out.styled(row[i].style, padded(cell + std::string(k_gap, ' '), widths[i]));
      }
    }
    text += out.styled(row.back().style, fitted(row.back().text, out.room_after(used())));
    out.line(std::string_view{text}.substr(0, text.find_last_not_of(' ') + 1));
  }
}

} // namespace cmdwake::render
