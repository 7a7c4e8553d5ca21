#include "../common/session_reader.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cursor.hpp"

// A saved transcript. It has no results, no call ids and no times of calls.
namespace cmdwake::agents::cursor {
namespace {

bool is_transcript_line(Json record) {
  if (record["type"]) {
    return record["type"].text() == "turn_ended";
  }
  const auto content = record["message"]["content"];
  return listed(record["role"].text(), "user assistant") && (content.is_array() || content.is_string());
}

// As in "Friday, Dec 25, 2026, 4:12 PM (UTC+3)".
std::optional<Time> parse_prompt_time(std::string_view text) {
  constexpr std::string_view k_months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const auto words = split(text, ' ');
  if (words.size() != 7 || words[1].size() < 3 || !contains(k_months, words[1].substr(0, 3))) {
    return std::nullopt;
  }
  const auto number = [](std::string_view word) {
    return static_cast<int>(std::clamp<std::int64_t>(leading_integer(word).value_or(0), 0, 9999));
  };
  const auto as_utc = from_utc({.year = number(words[3]),
                                .month = static_cast<int>(k_months.find(words[1].substr(0, 3)) / 3 + 1),
                                .day = number(words[2]),
                                .hour = number(words[4]) % 12 + (words[5] == "PM" ? 12 : 0),
                                .minute = number(after(words[4], ":"))});
  if (!as_utc) {
    return std::nullopt;
  }
  const bool is_west = contains(words[6], '-');
  const auto zone = after(words[6], is_west ? "-" : "+");
  const Duration offset = std::chrono::hours{number(zone)} + std::chrono::minutes{number(after(zone, ":"))};
  return checked_time(to_millis(is_west ? *as_utc + offset : *as_utc - offset));
}

class Transcript : public SessionReader {
public:
  explicit Transcript(Context& context) : SessionReader(context, k_id, Route::transcript) {}

  void read(Json record) override {
    const auto content = record["message"]["content"];
    if (m_session.empty()) {
      name_session(record);
    }
    if (m_nameless_session.empty() && m_named_by_folder && !content.is_string()) {
      m_nameless_session = m_context.id_for(record.dump());
    }
    if (record["role"].text() == "user") {
      read_prompt(content);
    } else if (record["type"]) {
      add(blank(EventKind::turn_ended), next_number(), "turn_ended");
    }
    for (const auto part : content.items()) {
      if (part["type"].text() == "tool_use" && !part["name"].text().empty()) {
        const auto number = next_number();
        auto start = blank(EventKind::call_started);
        start.call = fingerprint({m_session, number});
        start.lane = Lane::listed;
        describe_call(start, part["name"].text(), part["input"]);
        add(std::move(start), number, "start");
      } else {
        m_context.pass_over(part);
      }
    }
  }

  void finish() override { append(m_context.events, std::exchange(m_undated, {})); }

  // Its ids count from the start of the file.
  bool at_rest() const override { return false; }

private:
  // Only the path says which it is: ID/ID.jsonl or ID/transcript.jsonl. A sub-agent is a session of its own,
  // as it is for the hooks.
  void name_session(Json first) {
    constexpr std::size_t k_id_size = 36;
    const auto& path = m_context.origin.name;
    m_cwd = m_context.origin.cwd;
    m_session = before(base_name(path), ".jsonl");
    if (m_session == "transcript" && base_name(parent_of(path)).size() == k_id_size) {
      m_session = base_name(parent_of(path));
      m_named_by_folder = true;
    } else if (m_session.size() != k_id_size) { // it was renamed or piped, and many such files have one name
      m_session = m_context.id_for(first.dump());
    }
  }

  std::string next_number() { return std::to_string(++m_count); }

  // Until a prompt states a time there is only the file's, which is that of its last change.
  void add(Event event, const std::string& number, std::string_view phase) {
    event.key = sources::key_for(event, fingerprint({m_session, number}), phase);
    if (!m_nameless_session.empty()) {
      const Event nameless{.agent = event.agent, .route = event.route, .session = m_nameless_session};
      event.former_key = sources::key_for(nameless, fingerprint({m_nameless_session, number}), phase);
    }
    m_context.last_session = m_session;
    m_context.last_agent = k_id;
    const bool waits = m_last_prompt == k_earliest && !m_context.origin.live;
    (waits ? m_undated : m_context.events).push_back(std::move(event));
  }

  void date_earlier_events(Time first_known) {
    auto time = first_known - Duration{std::ssize(m_undated)};
    for (auto& event : m_undated) {
      event.time = std::min(event.time, time);
      time += 1ms;
    }
    finish();
  }

  // The time has only minutes, and the calls have none, so it is their turn that ties them to the prompt.
  void read_prompt(Json content) {
    const auto text = text_of(content);
    if (const auto time = parse_prompt_time(between(text, "<timestamp>", "</timestamp>"))) {
      date_earlier_events(*time);
      m_context.begin_record(std::max(*time, m_last_prompt + 1s));
      m_last_prompt = blank(EventKind::prompt).time;
      m_context.begin_record(std::nullopt);
    }
    // Stores hold ids that were counted without the prompts that are bare strings.
    const auto number = content.is_string() ? format("text {}", ++m_bare_prompts) : next_number();
    m_turn = fingerprint({m_session, number});
    auto prompt = blank(EventKind::prompt);
    prompt.text =
        trim(contains(text, "<user_query>") ? between(text, "<user_query>", "</user_query>") : text);
    if (!prompt.text.empty()) {
      add(std::move(prompt), number, "prompt");
    }
  }

  bool m_named_by_folder = false;
  std::string m_nameless_session; // what such a session is called in a store from before 2.0.0
  std::uint64_t m_count = 0;
  std::uint64_t m_bare_prompts = 0;
  Time m_last_prompt = k_earliest;
  std::vector<Event> m_undated;
};

} // namespace

const FormatEntry k_transcript{sources::certain_if<is_transcript_line>, sources::make_format<Transcript>};

} // namespace cmdwake::agents::cursor
