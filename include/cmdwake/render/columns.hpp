#pragma once

#include "cmdwake/render/terminal.hpp"

namespace cmdwake::render {

// Rows under a header, each column as wide as its widest cell. The last column takes what room is left.
class Columns {
public:
  struct Cell {
    std::string text;
    Style style = Style::plain;
    bool is_path = false; // and so loses its start if it is too long
  };

  // `wanted_for_last` is the room for which optional columns give way.
  explicit Columns(const Strings& header, std::size_t wanted_for_last = 20);
  void leave_out(std::size_t column) { m_left_out.push_back(column); }
  void add(std::vector<Cell> row) { m_rows.push_back(std::move(row)); }
  // On a narrow terminal the columns whose indexes are in `optional` are left out, in that order, until it
  // fits.
  Strings lines(const Terminal& out, std::string_view margin = {},
                const std::vector<std::size_t>& optional = {}) const;
  void print(Terminal& out, std::string_view margin = {},
             const std::vector<std::size_t>& optional = {}) const {
    out.lines(lines(out, margin, optional));
  }

private:
  // Of every column but the last, with the gap after it. 0 for a column that is left out.
  std::vector<std::size_t> widths_for(std::size_t line_width, std::size_t margin,
                                      const std::vector<std::size_t>& optional) const;

  std::vector<std::vector<Cell>> m_rows;
  std::size_t m_wanted_for_last;
  std::vector<std::size_t> m_left_out;
};

} // namespace cmdwake::render
