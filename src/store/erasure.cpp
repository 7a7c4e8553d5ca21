#include "cmdwake/store/erasure.hpp"

#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/json_writer.hpp"

namespace cmdwake::store {

std::string seal_of(std::string_view digests) {
  return to_hex(sha256({digests})).substr(0, 32);
}
std::int64_t session_number(std::string_view session) {
  return numeric_fingerprint({"session", session});
}

std::int64_t Erasure::size() const {
  auto count = std::ssize(replaced);
  for (const auto& [first, last] : dropped) {
    count += last - first + 1;
  }
  return count;
}

Event Erasure::to_event() const {
  Event event{.key = to_hex(random_bytes(16)), .time = now(), .kind = EventKind::erasure, .text = reason};
  for (const auto& [first, last] : dropped) {
    event.targets.push_back(format("{}-{}", first, last));
  }
  for (const auto& [seq, seal] : replaced) {
    event.targets.push_back(format("{}:{}", seq, seal));
  }
  if (!sessions.empty()) {
    Strings numbers;
    std::ranges::transform(sessions, std::back_inserter(numbers),
                           [](std::int64_t number) { return std::to_string(number); });
    event.arguments =
        JsonWriter{}.add("before", before).add("output_only", output_only).add("sessions", numbers).finish();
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
  for (const auto& number : prune.root()["sessions"].texts()) {
    erasure.sessions.push_back(whole_integer(number).value_or(0));
  }
  return erasure;
}

} // namespace cmdwake::store
