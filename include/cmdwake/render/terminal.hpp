#pragma once

#include "cmdwake/render/printable.hpp"
#include "cmdwake/util/progress.hpp"
#include "cmdwake/util/time.hpp"

namespace cmdwake::render {

enum class Style { plain, faint, bold, red, yellow, green, cyan, match };

// Of a report that is for reading even when it is piped.
inline constexpr std::size_t k_widest_line = 200;

// Thrown when whoever reads our output has gone, as `head` does. See Terminal::stop_when_reader_goes.
struct ReaderGone {};

// Buffered output that knows whether it is a terminal.
class Terminal {
public:
  explicit Terminal(int descriptor);
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  bool is_terminal() const { return m_is_terminal; }
  // Unlimited unless it is a terminal, so that nothing piped is cut.
  std::size_t width() const { return m_width; }
  // What is left of the width, but at least enough to be worth reading.
  std::size_t room_after(std::size_t used) const;

  std::string styled(Style style, std::string_view printable) const;
  // The text must be safe already.
  void write(std::string_view text);
  void line(std::string_view text = {});
  void lines(const Strings& texts);
  // Breaks between words to fit the terminal and `widest`, indenting later lines.
  Strings wrapped(std::string_view first_margin, std::string_view printable, Style style = Style::plain,
                  std::size_t widest = npos) const;
  void paragraph(std::string_view first_margin, std::string_view printable, Style style = Style::plain);
  void flush();

  // By default, output that nobody reads is dropped, so that a command finishes its work and gives its true
  // exit status. One that only lists things calls this, and is then ended by ReaderGone.
  void stop_when_reader_goes() { m_stops_when_reader_goes = true; }
  // If this is a terminal, starts a pager once there is something to show.
  void use_pager() { m_pages = m_is_terminal; }

private:
  int m_descriptor;
  bool m_is_terminal;
  bool m_colour;
  bool m_stops_when_reader_goes = false;
  bool m_pages = false;
  std::size_t m_width = npos;
  std::string m_buffer;
};

// Shows how far a job is on stderr, if that is a terminal and the job takes a while. Any other output
// through a Terminal wipes it.
Progress progress_line(std::string label);

} // namespace cmdwake::render
