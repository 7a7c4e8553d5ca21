#pragma once

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/config/config.hpp"
#include "cmdwake/sources/reader.hpp"

namespace cmdwake::cli {

// Stops an install whose name looks like another's. It reads the payload for itself, so that it works
// whatever happens to the recording.
class Guard {
public:
  Guard(const Config& config, std::string agent, std::string store)
      : m_config(config), m_store(std::move(store)),
        m_reader({.live = true, .agent = std::move(agent)}, agents::formats()) {}

  // Prints a verdict if there is one to give. Its own failure lets the command go on.
  void feed(std::string_view bytes) noexcept;
  bool gave_verdict() const { return m_gave_verdict; }

private:
  void judge(Event event);

  const Config& m_config;
  std::string m_store;
  sources::Reader m_reader;
  bool m_gave_verdict = false;
};

} // namespace cmdwake::cli
