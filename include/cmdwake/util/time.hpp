#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cmdwake {

using namespace std::chrono_literals;
using Duration = std::chrono::milliseconds;
using Time = std::chrono::time_point<std::chrono::system_clock, Duration>;

constexpr Time from_millis(std::int64_t count) {
  return Time{Duration{count}};
}
constexpr std::int64_t to_millis(Time time) {
  return time.time_since_epoch().count();
}

// 1970 to 9999. Readers refuse other times, so arithmetic on them cannot overflow.
inline constexpr Time k_earliest = from_millis(0);
inline constexpr Time k_latest = from_millis(253'402'300'799'999);

Time now();
// The time for a count of milliseconds found in input, if it lies in range.
std::optional<Time> checked_time(std::optional<std::int64_t> millis);

// A point on the monotonic clock after which to stop waiting or working.
class Deadline {
public:
  explicit Deadline(Duration from_now) : m_end(std::chrono::steady_clock::now() + from_now) {}
  Duration left() const { return std::chrono::ceil<Duration>(m_end - std::chrono::steady_clock::now()); }
  bool passed() const { return left() <= 0ms; }

private:
  std::chrono::steady_clock::time_point m_end;
};

struct CivilTime {
  int year = 0;
  int month = 0;
  int day = 0;
  int hour = 0;
  int minute = 0;
  int second = 0;
};

// Both return nothing for a date or clock time that does not exist.
std::optional<Time> from_utc(const CivilTime& civil);
std::optional<Time> from_local(const CivilTime& civil);
CivilTime to_local(Time time);

// Takes a timestamp such as 2026-10-06T14:30:00.5+02:00 off the front of `text`. A space may stand
// for the T, seconds are optional, and without an offset the time is local.
std::optional<Time> take_timestamp(std::string_view& text);
std::optional<Time> parse_timestamp(std::string_view text);

std::string rfc3339(Time time);
std::string format_local(Time time, const char* strftime_pattern);

} // namespace cmdwake
