#include "cmdwake/sources/reader.hpp"

#include "cmdwake/sources/format.hpp"
#include "cmdwake/sources/framer.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"

#include <utility>

namespace cmdwake::sources {
namespace {

constexpr std::size_t k_sample_size = 65536;
constexpr std::size_t k_max_problems = 5;

std::optional<Time> time_in_prefix(std::string_view prefix) {
  prefix.remove_prefix(std::min(prefix.find_first_not_of("[ \t"), prefix.size()));
  return take_timestamp(prefix);
}

std::optional<Time> time_in_record(Json record) {
  const auto value = record.any({"timestamp", "written_at", "logged_at", "time", "ts"});
  if (const auto number = value.amount()) {
    constexpr std::int64_t k_surely_millis = 100'000'000'000;
    return checked_time(*number < k_surely_millis ? *number * 1000 : *number);
  }
  return parse_timestamp(value.text());
}

} // namespace

class Reader::Implementation : public Framer::Listener {
public:
  Implementation(Origin origin, const Formats& known)
      : context(std::move(origin)), formats(known), m_decided(context.origin.live),
        m_readers(known.records.size()) {}

  void feed(std::string_view bytes) {
    const auto sampled = bytes.substr(0, k_sample_size - sample.size());
    sample += sampled;
    if (!m_decided) {
      if (sample.size() < k_sample_size) {
        return;
      }
      decide();
      bytes.remove_prefix(sampled.size());
    }
    pass_on(bytes);
  }

  void finish() {
    if (!m_decided) {
      decide();
    }
    if (m_text) {
      m_text->finish();
      tally.records = m_text->entries();
      return;
    }
    end_gap();
    const auto before_last = tally.records;
    const bool unfinished = context.origin.growing && m_framer.in_record() && tally.records > 0;
    m_framer.finish();
    if (unfinished && tally.records == before_last) { // the rest of it is yet to be written
      m_gap_size = 0;
    }
    for (const auto& reader : m_readers) {
      if (reader) {
        reader->finish();
      }
    }
    end_gap();
  }

  void on_record(Json record, std::string_view prefix) override {
    const auto index = format_of(record);
    if (!index) {
      // JSON inside another program's message is noise, like the rest of it.
      if (trim(prefix).size() > 3) {
        on_text();
      } else {
        on_damage("a JSON object is in no format that cmdwake knows");
      }
      return;
    }
    m_last_format = index;
    auto& reader = m_readers[*index];
    if (!reader) {
      reader = formats.records[*index].make(context);
    }
    end_gap();
    const auto stated = time_in_record(record);
    context.begin_record(stated ? stated : time_in_prefix(prefix));
    try {
      reader->read(record);
      ++tally.records;
    } catch (const BadRecord& error) {
      on_damage(error.what());
    }
    for (const auto& loss : std::exchange(context.losses, {})) {
      on_damage(loss);
    }
    if (reader->at_rest()) {
      resume_offset = m_framer.offset();
    }
  }

  void on_damage(const std::string& reason) override {
    note_loss(format("line {}: {}", m_framer.line(), reason));
  }

  void on_text() override {
    if (tally.ignored++ == 0) {
      tally.first_ignored_line = m_framer.line();
    }
  }

  void note_loss(const std::string& problem) {
    if (++tally.unreadable <= k_max_problems) {
      tally.problems.push_back(problem);
    }
    if (m_gap_size++ == 0) {
      m_gap_reason = problem;
    }
  }

  // Neighbouring losses make one gap, so that a file of rubbish does not make a million.
  void end_gap() {
    if (m_gap_size == 0) {
      return;
    }
    if (context.origin.live) {
      context.begin_record(std::nullopt);
    }
    auto gap = context.event(EventKind::gap, context.last_agent, Route::hook, context.last_session);
    gap.text = format("{}: {}{}", context.origin.name, m_gap_reason,
                      m_gap_size == 1 ? "" : format(" (and {} more)", m_gap_size - 1));
    const auto first_line =
        before(sample, "\n"); // stands for the file, wherever it is kept and however it grows
    context.emit(std::move(gap), context.id_for(std::string{first_line} + m_gap_reason), "gap");
    m_gap_size = 0;
  }

  Context context;
  const Formats& formats;
  Tally tally;
  std::string sample;
  std::uint64_t resume_offset = 0;

private:
  std::optional<std::size_t> format_of(Json record) const {
    std::optional<std::size_t> surest;
    auto best = m_last_format ? m_readers[*m_last_format]->continues_with(record) : Match::none;
    if (best != Match::none) {
      surest = m_last_format;
    }
    for (std::size_t i = 0; i < formats.records.size() && best != Match::certain; ++i) {
      if (const auto match = formats.records[i].recognises(record, context.origin); match > best) {
        best = match;
        surest = i;
      }
    }
    return surest;
  }

  // Between plain text and JSON, by the sample.
  void decide() {
    m_decided = true;
    for (const auto open : formats.texts) {
      if (!m_text) {
        m_text = open(context, sample);
      }
    }
    pass_on(sample);
  }

  void pass_on(std::string_view bytes) {
    if (m_text) {
      m_text->feed(bytes);
      tally.records = m_text->entries();
    } else {
      m_framer.feed(bytes);
    }
  }

  bool m_decided;
  Framer m_framer{*this};
  std::unique_ptr<TextFormat> m_text;
  std::vector<std::unique_ptr<Format>> m_readers; // for each format, made at its first record
  std::optional<std::size_t> m_last_format;
  std::string m_gap_reason;
  std::uint64_t m_gap_size = 0;
};

Reader::Reader(Origin origin, const Formats& formats)
    : m_implementation(std::make_unique<Implementation>(std::move(origin), formats)) {}
Reader::~Reader() = default;

void Reader::feed(std::string_view bytes) {
  m_implementation->feed(bytes);
}
void Reader::finish() {
  m_implementation->finish();
}

void Reader::report(const std::string& reason) {
  m_implementation->note_loss(reason);
  m_implementation->end_gap();
}

std::vector<Event> Reader::take_events() {
  return std::exchange(m_implementation->context.events, {});
}
std::vector<SessionFile> Reader::take_session_files() {
  return std::exchange(m_implementation->context.session_files, {});
}
std::vector<NotedHead> Reader::take_heads() {
  return std::exchange(m_implementation->context.heads, {});
}
const Tally& Reader::tally() const {
  return m_implementation->tally;
}
bool Reader::is_empty() const {
  return m_implementation->sample.empty();
}

std::uint64_t Reader::resume_offset() const {
  return m_implementation->resume_offset;
}

std::string Reader::why_nothing() const {
  const std::string_view sample = m_implementation->sample;
  if (trim(sample).empty()) {
    return "it is empty";
  }
  if (sample.starts_with("\x1f\x8b")) {
    return "it is compressed with gzip; unpack it, as in `zcat FILE | cmdwake import -`";
  }
  if (sample.starts_with("SQLite format 3")) {
    return "it is a database; name an agent's as a file, and for a store, use `cmdwake export --db FILE | "
           "cmdwake import -`";
  }
  const bool is_whole_input = sample.size() < k_sample_size;
  const auto whole_lines = is_whole_input ? sample : sample.substr(0, sample.rfind('\n') + 1);
  if (contains(sample.substr(0, 16), '\0') || !is_utf8(whole_lines)) {
    return "it is not UTF-8 text; if it is UTF-16, convert it with `iconv -f UTF-16 -t UTF-8`";
  }
  if (!tally().problems.empty()) {
    return tally().problems.front();
  }
  return "it holds no JSON object from " + m_implementation->formats.writers;
}

} // namespace cmdwake::sources
