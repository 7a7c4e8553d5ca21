#pragma once

#include "cmdwake/sources/reader.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/json.hpp"

#include <deque>
#include <stdexcept>
#include <unordered_map>

namespace cmdwake::sources {

// Thrown by a format for a record that is its own but cannot be used. It becomes a gap.
struct BadRecord : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `id` and `phase` tell the event from the others of its route and session.
std::string key_for(const Event& event, std::string_view id, std::string_view phase);

// What all formats share: the clock, the making of keys, and the place for results.
class Context {
public:
  explicit Context(Origin source) : origin(std::move(source)), m_clock(origin.modified) {}

  // Called before each record, with the time that it or its line states.
  void begin_record(std::optional<Time> stated);
  // A UUIDv7 starts with its own time, which beats the file's as a guess.
  void estimate_from(std::string_view uuid);

  // An event at the current record's time.
  Event event(EventKind kind, std::string_view agent, Route route, std::string_view session) const;
  void emit(Event event, std::string_view id, std::string_view phase);
  // A key outlives a scrub, so one that was made of a prompt would let anyone confirm a guess at a secret in
  // it. Release 1 made such keys, of `former_id`, and what it stored has to be recognised.
  void emit_renamed(Event event, std::string_view id, std::string_view former_id, std::string_view phase);
  // For a record that has no id and may hold a prompt.
  void emit_unnamed(Event event, std::string_view record, std::string_view phase);
  // For an event whose id is that of its call.
  void emit_call(Event event, std::string_view phase);
  // For a `title` event. Leaves out an empty title, and that of a sub-agent.
  void emit_title(Event event, std::string_view title);
  // For a record, or a part of one, of a kind that the format does not know. Most say nothing that we keep,
  // but one that holds a call with a command leaves a gap, unless that call was just read from another
  // record.
  void pass_over(Json unknown);

  // An id for a record that has none: new if it is live, else the same at each reading of the file.
  std::string id_for(std::string_view record);

  Origin origin;
  std::vector<Event> events;
  std::vector<SessionFile> session_files;
  std::vector<NotedHead> heads;
  Strings losses;           // in the current record
  std::string last_session; // to which a gap most likely belongs
  std::string last_agent;

private:
  Time m_clock;
  bool m_estimated = true;
  bool m_anchored = false; // the input itself has given a time
  std::unordered_map<std::int64_t, std::uint32_t> m_occurrences;
  std::deque<std::string> m_recent_calls; // their ids
};

// How sure a format is that a record is its own. The surest reads it, and of equals the first.
enum class Match { none, possible, likely, certain };

// Reads the records of one format, in order.
class Format {
public:
  explicit Format(Context& context) : m_context(context) {}
  virtual ~Format() = default;

  virtual void read(Json record) = 0;
  virtual void finish() {}
  // Whether later records can be understood without those read so far, but for the first.
  virtual bool at_rest() const { return true; }
  // Asked first if it read the last record. Several agents write lines that only the start of their file
  // tells apart.
  virtual Match continues_with(Json /*record*/) const { return Match::none; }

protected:
  Context& m_context;
};

struct FormatEntry {
  Match (*recognises)(Json record, const Origin& origin);
  std::unique_ptr<Format> (*make)(Context& context);
};

// For a format whose records cannot be mistaken.
template <bool (*IsOwn)(Json)>
Match certain_if(Json record, const Origin& /*origin*/) {
  return IsOwn(record) ? Match::certain : Match::none;
}

template <typename Type>
std::unique_ptr<Format> make_format(Context& context) {
  return std::make_unique<Type>(context);
}

// Reads a file of plain text. Its lines may quote JSON, so it is recognised before any is looked for.
class TextFormat {
public:
  virtual ~TextFormat() = default;
  virtual void feed(std::string_view bytes) = 0;
  virtual void finish() = 0;
  virtual std::uint64_t entries() const = 0;
};

// Gives a reader for the file that starts with `sample`, or null if that is not in its format.
using TextFormatEntry = std::unique_ptr<TextFormat> (*)(Context& context, std::string_view sample);

// All that a Reader can read.
struct Formats {
  std::vector<FormatEntry> records;
  std::vector<TextFormatEntry> texts;
  std::string writers; // who writes them, for messages
};

// Exports and mirrors.
extern const FormatEntry k_portable;

} // namespace cmdwake::sources
