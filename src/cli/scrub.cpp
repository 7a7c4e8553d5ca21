#include "cmdwake/cli/erasing.hpp"
#include "cmdwake/store/erase.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"

#include <termios.h>

namespace cmdwake::cli {
namespace {

constexpr std::size_t k_shortest = 6;
constexpr std::size_t k_longest = 16384;

// From stdin, since an argument would land in the shell's history and the list of processes.
std::string read_secret() {
  termios saved{};
  const bool typed = tcgetattr(STDIN_FILENO, &saved) == 0;
  if (typed) {
    auto hidden = saved;
    hidden.c_lflag &= ~static_cast<tcflag_t>(ECHO);
    hidden.c_lflag |= ECHONL;
    tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    static_cast<void>(write_all(STDERR_FILENO, "The secret (not shown): "));
  }
  std::string text;
  std::array<char, 4096> buffer{};
  while (text.size() <= k_longest) {
    const auto bytes = read_some(STDIN_FILENO, buffer, "stdin");
    text += bytes;
    if (bytes.empty() || (typed && text.ends_with('\n'))) {
      break;
    }
  }
  if (typed) {
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &saved);
  }
  return text;
}

// Each line counts by itself too, since a key of several lines is seldom recorded in one piece.
std::vector<std::string_view> secrets_in(std::string_view input) {
  const auto text = trim(without_byte_order_mark(input));
  const bool has_usable_size = text.size() >= k_shortest && text.size() <= k_longest;
  const bool is_text = is_utf8(text) && !contains(text, '\0');
  const bool is_part_of_mask = contains("[redacted:scrubbed]", lower(text));
  if (!has_usable_size || !is_text || is_part_of_mask) {
    throw Error{"cannot scrub that",
                format("the secret must be UTF-8 text of {} to {} bytes, and no part of a mask", k_shortest,
                       k_longest),
                "give it on stdin, as in `cmdwake scrub < leaked.txt`"};
  }
  std::vector secrets{text};
  for (const auto line : split(text, '\n')) {
    if (line != text && trim(line).size() >= k_shortest) {
      secrets.push_back(trim(line));
    }
  }
  return secrets;
}

int run_scrub(const Arguments& arguments) {
  Workspace workspace{arguments};
  workspace.require_store();
  const auto input = read_secret();
  const auto texts = secrets_in(input);
  std::vector<redact::Scrubbed> secrets;
  std::vector<Pattern> searches; // as `query` makes them
  for (const auto text : texts) {
    append(secrets, redact::forms_of(text));
    searches.emplace_back(text, Pattern::Syntax::literal, Pattern::Case::blind_unless_capital);
  }
  const store::Edit edit = [&](Event& event) {
    bool found = redact::scrub(event, secrets);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      found |= redact::scrub_as_searched(event, texts[i], searches[i]);
    }
    return found;
  };
  store::ErasurePlan plan;
  store::plan_edits(store::Store{workspace.store_file}.database(), edit, plan,
                    render::progress_line("Looking"));
  if (!agreed(workspace, arguments,
              format("The secret is in {}. This masks it there and whenever it comes again, and rewrites the "
                     "store so that no trace is left.",
                     counted(plan.events.size(), "event")))) {
    return 0;
  }
  // This comes first, so that hooks mask the secret from now on.
  redact::remember_scrubbed(store::scrubbed_file(workspace.store_file), secrets);
  workspace.remove_cache(); // which may have it from git, even if no event does
  erase_and_compact(workspace, [&](store::Writer& writer) {
    // More events may have come while the question was open.
    store::plan_edits(writer.database(), edit, plan, no_progress);
    store::apply_edits(writer, plan, edit, "scrub of a secret", render::progress_line("Erasing"));
    return format("Scrubbed {}. Replace the secret all the same.", counted(plan.events.size(), "event"));
  });
  return 0;
}

} // namespace

Command scrub_command() {
  return {"scrub",
          "Remove a leaked secret, read from stdin, from the whole store",
          "It is removed from the tables, the search index, free pages, the write-ahead log and the spool, "
          "and masked if an import or a hook brings it again. "
          "This asks first, and appends an erasure event, which `cmdwake verify` lists.",
          {yes_option()},
          {"cmdwake scrub", "cmdwake scrub --yes < leaked.txt"},
          run_scrub};
}

} // namespace cmdwake::cli
