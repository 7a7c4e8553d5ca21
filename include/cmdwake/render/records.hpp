#pragma once

#include "cmdwake/render/terminal.hpp"
#include "cmdwake/report/groups.hpp"
#include "cmdwake/report/summary.hpp"
#include "cmdwake/timeline/line_report.hpp"

#include <variant>

// The machine-readable formats. Their fields are a contract; schema/*.schema.json describes them.
namespace cmdwake::render {

enum class OutputFormat { table, json, jsonl, csv, requirements, cyclonedx, markdown };
constexpr auto names_of(OutputFormat /*unused*/) {
  return names("table", "json", "jsonl", "csv", "requirements", "cyclonedx", "markdown");
}

// A field's value. Empty text is null.
struct Value
    : std::variant<std::monostate, std::string, std::int64_t, bool, Strings, std::vector<FileChange>> {
  Value(std::string_view text) : variant(text.empty() ? variant{} : variant{std::string{text}}) {}
  Value(const std::string& text) : Value(std::string_view{text}) {}
  Value(const char* text) : Value(std::string_view{text}) {}
  Value(Strings list) : variant(std::move(list)) {}
  Value(std::vector<FileChange> list) : variant(std::move(list)) {}
  Value(Time time) : variant(rfc3339(time)) {}
  Value(bool truth) : variant(truth) {}
  Value(std::int64_t number) : variant(number) {}
  Value(std::uint64_t number) : variant(static_cast<std::int64_t>(number)) {}
  template <typename Inner>
  Value(const std::optional<Inner>& value) : variant(value ? variant{Value{*value}} : variant{}) {}
};

using Record = std::vector<std::pair<std::string_view, Value>>;

Record record_of(const timeline::Entry& entry);
Record record_of(const Commit& commit);
Record record_of(const Gap& gap);
Record record_of(const report::CommandGroup& group);
Record record_of(const timeline::LineReport& report);
Record record_of(const report::SessionSummary& summary);
Record record_of(const timeline::Entry& entry, const rules::Finding& finding);
// The call's record with all that `show` adds.
Record full_record_of(const timeline::Entry& entry, std::string_view output);

std::string to_json(const Record& record);

class RecordWriter {
public:
  // CSV takes its header from `sample`, and leaves out records with other fields.
  RecordWriter(Terminal& out, OutputFormat chosen, const Record& sample);

  void write(const Record& record);
  void finish();

private:
  Terminal& m_out;
  OutputFormat m_format;
  std::size_t m_columns;
  bool m_started = false;
};

template <typename Item>
void write_records(Terminal& out, OutputFormat chosen, const std::vector<Item>& items) {
  RecordWriter writer{out, chosen, record_of(Item{})};
  for (const auto& item : items) {
    writer.write(record_of(item));
  }
  writer.finish();
}

// Writes a timeline's calls, commits and gaps.
class RecordListener : public timeline::Listener {
public:
  explicit RecordListener(RecordWriter& writer) : m_writer(writer) {}

  void on_call(const timeline::Entry& entry) override { m_writer.write(record_of(entry)); }
  void on_commit(const Commit& commit, bool /*opening*/) override { m_writer.write(record_of(commit)); }
  void on_gap(const Gap& gap) override { m_writer.write(record_of(gap)); }

private:
  RecordWriter& m_writer;
};

} // namespace cmdwake::render
