#pragma once

#include "cmdwake/config/config.hpp"
#include "cmdwake/model/event.hpp"
#include "cmdwake/redact/scrubbed.hpp"

namespace cmdwake::redact {

inline constexpr std::size_t k_max_command = std::size_t{1} << 20U;
inline constexpr std::size_t k_max_arguments = 4096;

// Makes events fit to be written: masked first, then cut to size, so that no cut leaves half a secret.
class Redactor {
public:
  Redactor() = default;
  Redactor(const Config& config, std::vector<Scrubbed> scrubbed)
      : m_patterns(config.secret_patterns), m_scrubbed(std::move(scrubbed)),
        m_output_bytes(config.output_bytes) {}

  // Returns false if the command was over the limit and had to be cut.
  bool redact(Event& event) const;

  // The masked text, or if it is longer than `limit` its head and tail with a note in between.
  std::string mask(std::string_view text, Syntax syntax, std::size_t limit = npos) const;

private:
  Spans find(std::string_view text, Syntax syntax) const;

  std::vector<Pattern> m_patterns;
  std::vector<Scrubbed> m_scrubbed;
  std::size_t m_output_bytes = Config{}.output_bytes;
};

// Masks just these texts in an event that is otherwise done. Returns whether it held any.
bool scrub(Event& event, const std::vector<Scrubbed>& secrets);

} // namespace cmdwake::redact
