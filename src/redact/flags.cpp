#include "flags.hpp"

#include "cmdwake/util/path.hpp"
#include "scan.hpp"

#include <array>

namespace cmdwake::redact {
namespace {

// Flags that sound as if a secret followed, but take none with these programs.
struct HarmlessFlag {
  std::string_view programs;
  std::string_view flags;
};
constexpr auto k_harmless_flags = std::to_array<HarmlessFlag>({
    {"psql pg_dump pg_dumpall pg_restore createdb createuser dropdb", "--password"},
    {"gcloud docker podman buildah kubectl oc", "--secret"},
    {"openssl", "-pass -password"},
    {"apksigner", "--ks-pass --key-pass"},
});

// To these, a flag in the arguments is text.
constexpr std::string_view k_searchers = "grep egrep rg ag man";

std::string harmless_flags_of(const std::vector<CommandWord>& words) {
  std::string flags;
  for (const auto& row : k_harmless_flags) {
    if (std::ranges::any_of(words,
                            [&](const auto& word) { return listed(base_name(word.text()), row.programs); })) {
      flags.append(" ").append(row.flags);
    }
  }
  return flags;
}

Secrecy secrecy_of_flag(std::string_view flag) {
  if (!std::ranges::all_of(flag, is_name_char)) {
    return Secrecy::none;
  }
  if (listed(flag, "--token --secret -token -secret")) { // a command line has no parser's tokens
    return Secrecy::certain;
  }
  return listed(flag, "--key -key") ? Secrecy::if_random : secrecy_of(flag);
}

} // namespace

void find_flag_values(const std::vector<CommandWord>& words, Spans& found) {
  if (words.size() < 2 || listed(words.front().text(), k_searchers)) {
    return;
  }
  if (words.size() > 2 && words[1].text() == "=") { // PowerShell's $env:NAME = "x"
    words[2].report_if_secret(words[2].text(), secrecy_of(words[0].text()), "secret-assignment", found);
  }
  const auto harmless = harmless_flags_of(words);
  bool after_setter = false; // only options have come since `set`
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const auto word = words[i].text();
    const auto& next = words[i + 1];
    const bool is_flag = word.starts_with('-');
    const bool is_name = !contains(word, '=') && !contains(word, ' ');
    const bool has_value = !next.text().starts_with('-');
    if (has_value && is_flag && !listed(word, harmless)) {
      next.report_if_secret(next.text(), secrecy_of_flag(word), "password-flag", found);
    } else if (has_value && !is_flag && after_setter && is_name) {
      next.report_if_secret(next.text(), secrecy_of(word), "password-option", found);
    }
    after_setter = listed(word, "set SET setx setenv config config:set") || (after_setter && is_flag);
  }
}

} // namespace cmdwake::redact
