#include "cmdwake/store/erasure.hpp"

#include "cmdwake/model/call_id.hpp"
#include "cmdwake/model/prompt.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/json_writer.hpp"

namespace cmdwake::store {
namespace {

Strings as_texts(const std::vector<std::int64_t>& numbers) {
  Strings texts;
  std::ranges::transform(numbers, std::back_inserter(texts),
                         [](std::int64_t number) { return std::to_string(number); });
  return texts;
}

std::vector<std::int64_t> as_numbers(const Strings& texts) {
  std::vector<std::int64_t> numbers;
  std::ranges::transform(texts, std::back_inserter(numbers),
                         [](const std::string& text) { return whole_integer(text).value_or(0); });
  return numbers;
}

} // namespace

std::string seal_of(std::string_view digests) {
  return to_hex(sha256({digests})).substr(0, 32);
}
std::int64_t session_number(std::string_view session) {
  return numeric_fingerprint({"session", session});
}

std::vector<std::int64_t> marks_of(const Event& event, int shift) {
  if (event.is_about_a_call() && is_unique_id(event.call)) {
    return {numeric_fingerprint({"call", event.agent, event.call})};
  }
  if (event.is_about_a_call() && !event.estimated) {
    const auto size = (event.kind == EventKind::call_ended ? event.output : event.command).size();
    return {numeric_fingerprint(
        {event.kind_name(), event.agent, event.call, rfc3339(event.time), std::to_string(size)})};
  }
  std::vector<std::int64_t> marks;
  if (event.kind == EventKind::prompt) {
    const auto size = std::to_string(event.text.size());
    if (!event.estimated) {
      const auto period = event.time.time_since_epoch() / k_same_prompt_window + shift;
      marks.push_back(numeric_fingerprint({"prompt", event.agent, std::to_string(period), size}));
    }
    if (is_unique_id(event.turn)) {
      marks.push_back(numeric_fingerprint({"turn", event.agent, event.turn, size}));
    }
  }
  return marks;
}

void add_note(std::vector<ErasureNote>& notes, const ErasureNote& next) {
  const bool continues_last =
      !notes.empty() && notes.back().reason == next.reason && notes.back().last_seq + 1 == next.seq;
  if (!continues_last) {
    notes.push_back(next);
    return;
  }
  auto& note = notes.back();
  note.last_seq = next.last_seq;
  note.events += next.events;
  note.first_changed = std::min(note.first_changed, next.first_changed);
  note.last_changed = std::max(note.last_changed, next.last_changed);
}

bool Erasure::changed(Seq seq) const {
  const auto covers_it = [&](const auto& range) { return range.first <= seq && seq <= range.second; };
  const auto names_it = [&](const auto& entry) { return entry.first == seq; };
  return std::ranges::any_of(dropped, covers_it) || std::ranges::any_of(replaced, names_it);
}

ErasureNote Erasure::note(Seq seq, Time time) const {
  ErasureNote note{.seq = seq, .last_seq = seq, .time = time, .reason = reason};
  const auto add_range = [&](Seq first, Seq last) {
    // A forged event may hold any numbers. They must not overflow the count and make it look small.
    first = std::max<Seq>(first, 1);
    last = std::min(last, seq - 1);
    if (first <= last) {
      note.events += last - first + 1;
      note.first_changed = std::min(note.first_changed, first);
      note.last_changed = std::max(note.last_changed, last);
    }
  };
  for (const auto& [first, last] : dropped) {
    add_range(first, last);
  }
  for (const auto& [changed_seq, seal] : replaced) {
    add_range(changed_seq, changed_seq);
  }
  return note;
}

Event Erasure::to_event() const {
  Event event{.key = to_hex(random_bytes(16)), .time = now(), .kind = EventKind::erasure, .text = reason};
  for (const auto& [first, last] : dropped) {
    event.targets.push_back(format("{}-{}", first, last));
  }
  for (const auto& [seq, seal] : replaced) {
    event.targets.push_back(format("{}:{}", seq, seal));
  }
  if (!sessions.empty() || !marks.empty()) {
    event.arguments = JsonWriter{}
                          .add("before", before)
                          .add("output_only", output_only)
                          .add("sessions", as_texts(sessions))
                          .add("marks", as_texts(marks))
                          .finish();
  }
  return event;
}

Erasure Erasure::from_event(const Event& event) {
  Erasure erasure{.reason = event.text};
  for (const auto& entry : event.targets) {
    const auto seq = leading_integer(entry).value_or(0);
    if (contains(entry, ':')) {
      erasure.replaced.emplace_back(seq, after(entry, ":"));
    } else {
      erasure.dropped.emplace_back(seq, whole_integer(after(entry, "-")).value_or(0));
    }
  }
  const JsonDocument prune{event.arguments};
  erasure.before = parse_timestamp(prune.root()["before"].text()).value_or(k_earliest);
  erasure.output_only = prune.root()["output_only"].is_true();
  erasure.sessions = as_numbers(prune.root()["sessions"].texts());
  erasure.marks = as_numbers(prune.root()["marks"].texts());
  return erasure;
}

} // namespace cmdwake::store
