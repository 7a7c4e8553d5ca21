#include "cmdwake/render/terminal.hpp"

#include "cmdwake/render/pager.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace cmdwake::render {
namespace {

// There is one screen, whatever writes to it.
bool progress_showing = false; // NOLINT(*-non-const-global-variables)
bool progress_allowed = true;  // NOLINT(*-non-const-global-variables): not while a pager may have the screen

void wipe_progress() {
  if (std::exchange(progress_showing, false)) {
    static_cast<void>(write_all(STDERR_FILENO, "\r\x1b[K"));
  }
}

bool is_pipe(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
}

std::size_t width_of_terminal(int descriptor) {
  constexpr std::size_t k_usual_width = 80;
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) {
    return k_usual_width;
  }
  return size.ws_col;
}

// A job whose total is not known counts bytes.
std::string amount_done(std::uint64_t done, std::uint64_t total) {
  if (total == 0) {
    return format("{} MB", done >> 20U);
  }
  return format("{}%", std::min(done, total) * 100 / total);
}

} // namespace

Terminal::Terminal(int descriptor)
    : m_descriptor(descriptor), m_is_terminal(isatty(screen_behind(descriptor)) != 0),
      m_colour(m_is_terminal && environment("NO_COLOR").empty() && environment("TERM") != "dumb") {
  if (m_is_terminal) {
    m_width = width_of_terminal(screen_behind(descriptor));
  }
}

Terminal::~Terminal() {
  try {
    flush();
    wipe_progress();
  } catch (...) { // NOLINT(bugprone-empty-catch): a caller that must know of a failure calls flush() itself
  }
}

std::size_t Terminal::room_after(std::size_t used) const {
  constexpr std::size_t k_least_room = 8;
  if (m_width == npos) {
    return npos;
  }
  return std::max(m_width - std::min(m_width, used), k_least_room);
}

std::string Terminal::styled(Style style, std::string_view printable) const {
  constexpr std::array k_codes{0, 2, 1, 31, 33, 32, 36, 7}; // ANSI's, in the order of Style
  if (!m_colour || style == Style::plain || printable.empty()) {
    return std::string{printable};
  }
  return format("\x1b[{}m{}\x1b[0m", k_codes[static_cast<std::size_t>(style)], printable);
}

void Terminal::write(std::string_view text) {
  constexpr std::size_t k_buffer_size = 65536;
  m_buffer += text;
  if (m_buffer.size() >= k_buffer_size) {
    flush();
  }
}

void Terminal::line(std::string_view text) {
  m_buffer += text;
  write("\n");
}

void Terminal::lines(const Strings& texts) {
  for (const auto& text : texts) {
    line(text);
  }
}

void Terminal::paragraph(std::string_view first_margin, std::string_view printable, Style style) {
  lines(wrapped(first_margin, printable, style));
}

Strings Terminal::wrapped(std::string_view first_margin, std::string_view printable, Style style,
                          std::size_t widest) const {
  const auto width = std::min(m_width, widest);
  Strings texts;
  std::string margin{first_margin};
  const auto indent = width_of(margin);
  std::string text;
  for (const auto word : split(printable, ' ')) {
    const bool too_wide = width != npos && indent + width_of(text) + 1 + width_of(word) > width;
    if (too_wide && !text.empty()) {
      texts.push_back(margin + styled(style, text));
      margin.assign(indent, ' ');
      text.clear();
    }
    if (!text.empty()) {
      text += ' ';
    }
    text += word;
  }
  texts.push_back(margin + styled(style, text));
  return texts;
}

void Terminal::flush() {
  const auto text = std::exchange(m_buffer, {});
  if (m_is_terminal) {
    wipe_progress();
  }
  if (m_pages && !text.empty()) {
    m_pages = false;
    start_pager();
  }
  // What goes into a pipe often ends up on the screen, as with `head` and `less`.
  if (progress_allowed && !text.empty() && is_pipe(m_descriptor)) {
    wipe_progress();
    progress_allowed = false;
  }
  const bool written = write_all(m_descriptor, text);
  if (written || m_descriptor == STDERR_FILENO) { // a failure of stderr has nowhere to be reported
    return;
  }
  if (errno != EPIPE) {
    throw os_error("cannot write the output");
  }
  if (m_stops_when_reader_goes) {
    throw ReaderGone{};
  }
}

Progress progress_line(std::string label) {
  if (isatty(STDERR_FILENO) == 0 || environment("TERM") == "dumb") {
    return no_progress;
  }
  return [label = std::move(label), next = Deadline{250ms}](std::uint64_t done, std::uint64_t total) mutable {
    if (progress_allowed && next.passed()) {
      next = Deadline{100ms};
      progress_showing = write_all(STDERR_FILENO, format("\r{}… {}\x1b[K", label, amount_done(done, total)));
    }
  };
}

} // namespace cmdwake::render
