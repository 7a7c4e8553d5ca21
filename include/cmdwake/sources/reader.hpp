#pragma once

#include "cmdwake/model/event.hpp"

#include <memory>

namespace cmdwake::sources {

// Raise it when a reader learns to get more from the same bytes. Files are then read again.
inline constexpr int k_reader_version = 5;

// What is known about a stream of bytes before reading it.
struct Origin {
  std::string name = "stdin"; // for messages
  bool live = false;          // it arrives as it happens, so the clock gives its times
  std::string agent;          // whose hook payloads these are; if empty, told by content
  Time modified;              // for saved input without times
  bool growing = false;       // it may still be being written, so a cut last record makes no gap
  bool chosen = true;         // the user named it, so it is a plain log if it looks like one
  std::string cwd;            // where the agent worked, if only the files beside the log say so
};

// The agent's own file about a session, which may tell what a hook or a stream did not.
struct SessionFile {
  std::string agent;
  std::string session;
  std::string path;      // empty if it has to be found by the session's id
  bool turn_over = true; // otherwise only a call has ended

  bool operator==(const SessionFile&) const = default;
};

// A head of the hash chain that a mirror or an export noted.
struct NotedHead {
  std::string text;   // SEQ:HASH
  std::string origin; // as in an event
};

struct Tally {
  std::uint64_t records = 0;    // in a format that we know
  std::uint64_t unreadable = 0; // damaged, over a limit, or of the wrong shape
  std::uint64_t ignored = 0;    // lines of text between the records
  std::uint64_t first_ignored_line = 0;
  Strings problems; // the first few, each with its line
};

struct Formats;

// Turns bytes in any of some formats into events, telling the format by content. Does no I/O.
// The events are not masked yet.
class Reader {
public:
  // `formats` must outlive it.
  Reader(Origin origin, const Formats& formats);
  ~Reader();
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  void feed(std::string_view bytes);
  void finish();
  // Makes a gap for a loss that the caller found.
  void report(const std::string& reason);

  std::vector<Event> take_events();
  std::vector<SessionFile> take_session_files();
  std::vector<NotedHead> take_heads();
  const Tally& tally() const;
  // Whether it was given no byte at all.
  bool is_empty() const;
  // Why nothing was read, once finished with no record.
  std::string why_nothing() const;

  // A reader that is given the first record and then everything from this offset on misses nothing.
  std::uint64_t resume_offset() const;

private:
  class Implementation;
  std::unique_ptr<Implementation> m_implementation;
};

} // namespace cmdwake::sources
