#include "cmdwake/cli/messages.hpp"

#include "cmdwake/redact/redactor.hpp"
#include "cmdwake/util/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

namespace cmdwake::cli {
namespace {

std::string safe(std::string_view text) {
  constexpr std::size_t k_max_message = 4096;
  return render::one_line(redact::Redactor{}.mask(text, redact::Syntax::text, k_max_message));
}

} // namespace

void report(const Error& error) {
  render::Terminal err{STDERR_FILENO};
  err.paragraph("cmdwake: ", safe(error.what()), render::Style::red);
  if (!error.remedy().empty()) {
    err.paragraph("         ", safe(error.remedy()));
  }
}

void note(std::string_view text) {
  render::Terminal{STDERR_FILENO}.paragraph("", safe(text), render::Style::faint);
}

bool confirm(std::string_view question) {
  const auto terminal = File::open("/dev/tty", O_RDWR);
  if (!terminal || !write_all(terminal.descriptor(), std::string{question} + " [y/N] ")) {
    throw Error{"nothing was changed", "there is no terminal on which to ask",
                "add --yes to go ahead without the question"};
  }
  std::array<char, 256> buffer{};
  const auto answer = lower(trim(read_some(terminal.descriptor(), buffer, "the terminal")));
  return answer == "y" || answer == "yes";
}

int status_without_findings(const Strings& doubts) {
  if (doubts.empty()) {
    return 0;
  }
  note("Could not tell: " + join(doubts, ", and ") + ".");
  return 3;
}

} // namespace cmdwake::cli
