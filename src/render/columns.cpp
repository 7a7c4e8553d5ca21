#include "cmdwake/render/columns.hpp"

#include <algorithm>
#include <numeric>

namespace cmdwake::render {
namespace {

constexpr std::size_t k_gap = 2;
constexpr std::size_t k_widest = 32; // so that one long name does not crowd out the rest
constexpr std::size_t k_widest_path = 48;
constexpr std::size_t k_shortest_path = 22;
constexpr std::size_t k_wanted_after_paths = 28;
constexpr std::size_t k_narrowest = 8;

std::size_t sum_of(const std::vector<std::size_t>& widths) {
  return std::accumulate(widths.begin(), widths.end(), std::size_t{0});
}

std::string fitted_cell(const Columns::Cell& cell, std::size_t width) {
  if (cell.is_path && width_of(cell.text) > width) {
    return "…" + last_columns(cell.text, width - 1);
  }
  return fitted(cell.text, width);
}

} // namespace

Columns::Columns(const Strings& header, std::size_t wanted_for_last)
    : m_rows(1), m_wanted_for_last(wanted_for_last) {
  for (const auto& title : header) {
    m_rows[0].push_back({title, Style::faint});
  }
}

std::vector<std::size_t> Columns::widths_for(std::size_t line_width, std::size_t margin,
                                             const std::vector<std::size_t>& optional) const {
  std::vector<std::size_t> widths(m_rows[0].size() - 1);
  for (const auto& row : m_rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(
          widths[i], std::min(width_of(row[i].text), row[i].is_path ? k_widest_path : k_widest) + k_gap);
    }
  }
  for (const auto column : m_left_out) {
    widths[column] = 0;
  }
  for (const auto column : optional) {
    if (margin + sum_of(widths) + m_wanted_for_last > line_width) {
      widths[column] = 0;
    }
  }
  // The end of a path says the most, so paths give way to the last column.
  for (std::size_t i = 0; i < widths.size(); ++i) {
    while (m_rows.back()[i].is_path && widths[i] > k_shortest_path &&
           margin + sum_of(widths) + k_wanted_after_paths > line_width) {
      --widths[i];
    }
  }
  // If that is not enough, the widest column shrinks.
  while (margin + sum_of(widths) + k_narrowest > line_width) {
    auto& widest = *std::ranges::max_element(widths);
    if (widest <= k_narrowest) {
      break;
    }
    --widest;
  }
  return widths;
}

Strings Columns::lines(const Terminal& out, std::string_view margin,
                       const std::vector<std::size_t>& optional) const {
  Strings texts;
  const auto widths = widths_for(out.width(), margin.size(), optional);
  const auto room_for_last = out.room_after(margin.size() + sum_of(widths));
  for (const auto& row : m_rows) {
    std::string text{margin};
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] == 0) {
        continue;
      }
      const auto cell = out.is_terminal() ? fitted_cell(row[i], widths[i] - k_gap) : row[i].text;
      text += out.styled(row[i].style, padded(cell + std::string(k_gap, ' '), widths[i]));
    }
    text += out.styled(row.back().style, fitted(row.back().text, room_for_last));
    text.erase(text.find_last_not_of(' ') + 1);
    texts.push_back(std::move(text));
  }
  return texts;
}

} // namespace cmdwake::render
