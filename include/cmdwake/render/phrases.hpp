#pragma once

#include "cmdwake/render/terminal.hpp"
#include "cmdwake/timeline/entry.hpp"

// The ways of saying things that several views share. All results are safe to print.
namespace cmdwake::render {

// "ok", "exit 1", "denied" and so on; at most eight columns for usual exit codes.
std::string outcome_text(Outcome outcome, std::optional<std::int64_t> exit_code, bool background = false);
Style outcome_style(Outcome outcome);
Style severity_style(review::Severity severity);

// With a tilde if only clocks support it; "-" if there is none.
std::string short_hash(std::string_view hash, bool estimated = false);
std::string date_and_time(Time time);
std::string place_text(std::string_view path);
// The prompt in quotes, cut to fit.
std::string quoted(std::string_view prompt, std::size_t width);

// Rows under a header, each column as wide as its widest cell. The last column takes what room is left.
class Columns {
public:
  struct Cell {
    std::string text;
    Style style = Style::plain;
  };

  explicit Columns(const Strings& header);
  void add(std::vector<Cell> row) { m_rows.push_back(std::move(row)); }
  // On a narrow terminal the columns in `optional` are left out, one by one.
  void print(Terminal& out, std::string_view margin = {},
             const std::vector<std::size_t>& optional = {}) const;

private:
  std::vector<std::vector<Cell>> m_rows;
};

} // namespace cmdwake::render
