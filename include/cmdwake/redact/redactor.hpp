#pragma once

#include "cmdwake/config/config.hpp"
#include "cmdwake/model/event.hpp"
#include "cmdwake/model/secrecy.hpp"
#include "cmdwake/redact/scrubbed.hpp"

#include <span>

namespace cmdwake::redact {

inline constexpr std::size_t k_max_command = std::size_t{1} << 20U;
inline constexpr std::size_t k_max_script = std::size_t{64} << 10U;
inline constexpr std::size_t k_max_arguments = 4096;

// Makes events fit to be written: masked first, then cut to size, so that no cut leaves half a secret.
class Redactor {
public:
  Redactor() = default;
  // `must_keep` picks the lines that stay when the middle of an output is cut.
  using LineTest = bool (*)(std::string_view line);
  Redactor(const Config& config, std::vector<Scrubbed> scrubbed, LineTest must_keep = keeps_none)
      : m_patterns(config.secret_patterns), m_scrubbed(std::move(scrubbed)),
        m_output_bytes(config.output_bytes), m_must_keep(must_keep) {}

  // Returns false if the command was over the limit and had to be cut.
  bool redact(Event& event) const;
  // The same for one of many events. Most repeat their folder, branch and tool, so `harmless` gathers the
  // short texts that were found to hold no secret.
  bool redact(Event& event, Strings& harmless) const;

  // Whether the user's own patterns or scrubs would hide what a call did, and not just a secret in it.
  bool would_hide_action(const Event& event) const;

  void set_scrubbed(std::vector<Scrubbed> scrubbed) { m_scrubbed = std::move(scrubbed); }
  const std::vector<Scrubbed>& scrubbed() const { return m_scrubbed; }

  // The masked text, or if it is longer than `limit` its head and tail with a note in between.
  std::string mask(std::string_view text, Syntax syntax, std::size_t limit = npos) const;

private:
  static bool keeps_none(std::string_view /*line*/) { return false; }
  Spans find(std::string_view text, Syntax syntax) const;
  Spans find_users_own(std::string_view text) const;
  std::string mask_output(std::string_view output) const;

  std::vector<Pattern> m_patterns;
  std::vector<Scrubbed> m_scrubbed;
  std::size_t m_output_bytes = Config{}.output_bytes;
  LineTest m_must_keep = keeps_none;
};

// Masks just these texts in an event that is otherwise done. Returns whether it held any.
bool scrub(Event& event, std::span<const Scrubbed> secrets);
// For when the secret itself is at hand. Masks all that `search` finds, which may be in another letter case,
// and what a cut has left of the secret on either side. Returns whether there was any.
bool scrub_as_searched(Event& event, std::string_view secret, const Pattern& search);

// For an output that has been through a Redactor.
void mask_printed_secret(std::string& output, const PrintedSecret& printed);

} // namespace cmdwake::redact
