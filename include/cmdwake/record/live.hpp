#pragma once

#include "cmdwake/record/placer.hpp"
#include "cmdwake/record/recorder.hpp"
#include "cmdwake/sources/reader.hpp"

namespace cmdwake::record {

// Records a hook's payload or a piped stream as it arrives. Whatever goes wrong, it takes all input.
class LiveRecording {
public:
  struct Options {
    std::string store;
    std::string agent;
    std::string repo;
    std::function<void(const Event&)> on_event;   // masked, before it is stored
    std::function<void(const Error&)> on_problem; // once for each kind
  };

  LiveRecording(Options options, const Config& config);

  void feed(std::string_view bytes);
  // Returns whether everything was read, and stored or spooled.
  [[nodiscard]] bool finish(Duration for_catch_up);
  bool store_works() const { return m_store_works; }

private:
  void deliver();
  void write(const std::vector<Event>& events);
  void end_turn(const Deadline& deadline);
  void report(const Error& error);

  Options m_options;
  Recorder m_recorder;
  Placer m_placer;
  sources::Reader m_reader;
  std::vector<sources::SessionFile> m_session_files;
  bool m_turn_ended = false;
  bool m_store_works = true;
  bool m_failed = false;
  Strings m_reported;
  std::optional<Event> m_settings_gap;
};

} // namespace cmdwake::record
