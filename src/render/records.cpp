#include "cmdwake/render/records.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/report/sessions.hpp"
#include "cmdwake/timeline/liveness.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"

namespace cmdwake::render {
namespace {

// A spreadsheet runs a cell that starts like a formula, even in quotes. An apostrophe makes it text.
std::string csv_text(std::string_view text) {
  auto cell = block(text, "");
  if (starts_with_any(trim(cell), {"=", "+", "-", "@", "＝", "＋", "－", "＠"}) || cell.starts_with('\t')) {
    cell.insert(0, "'");
  }
  const bool needs_quotes = cell.find_first_of(",\";\t\n") != npos;
  if (needs_quotes) {
    return format("\"{}\"", replace_all(cell, "\"", "\"\""));
  }
  return cell;
}

std::string csv_cell(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return csv_text(*text);
  }
  if (const auto* list = std::get_if<Strings>(&value)) {
    return csv_text(join(*list, "\n"));
  }
  if (const auto* changes = std::get_if<std::vector<FileChange>>(&value)) {
    Strings lines;
    for (const auto& [path, kind] : *changes) {
      lines.push_back(format("{} {}", name_of(kind), path));
    }
    return csv_text(join(lines, "\n"));
  }
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    return std::to_string(*number);
  }
  if (const auto* truth = std::get_if<bool>(&value)) {
    return *truth ? "true" : "false";
  }
  return {};
}

std::string json_of(const std::vector<FileChange>& changes) {
  Strings objects;
  for (const auto& [path, kind] : changes) {
    objects.push_back(JsonWriter{}.add("path", path).add("change", name_of(kind)).finish());
  }
  return format("[{}]", join(objects, ","));
}

} // namespace

Record record_of(const timeline::Entry& entry) {
  const auto& call = entry.call;
  Strings findings;
  for (const auto& finding : entry.assessment.findings) {
    add_unique(findings, finding.rule->id);
  }
  return {{"type", "call"},
          {"id", call.id},
          {"time", call.time},
          {"time_estimated", call.time_estimated},
          {"host", call.host},
          {"agent", call.agent},
          {"session", call.session},
          {"subagent", call.subagent},
          {"prompt", entry.prompt},
          {"tool", call.tool},
          {"kind", name_of(call.kind)},
          {"command", call.command},
          {"targets", entry.assessment.targets},
          {"description", call.description},
          {"cwd", call.cwd},
          {"outcome", name_of(call.outcome)},
          {"exit_code", call.exit_code},
          {"duration_ms", call.duration_ms},
          {"background", call.background},
          {"permission_mode", call.permission_mode},
          {"sandbox", call.sandbox},
          {"repo", call.repo},
          {"branch", call.branch},
          {"commit", entry.commit},
          {"commit_estimated", entry.commit_estimated},
          {"sources", call.sources},
          {"findings", std::move(findings)},
          {"understood", call.understood},
          {"commit_evidence", entry.commit_evidence ? name_of(*entry.commit_evidence) : ""},
          {"task", entry.task},
          {"running", entry.running},
          {"asked", call.asked},
          {"refused_by", call.refused_by == Refuser::unknown ? "" : name_of(call.refused_by)},
          {"changed", call.changes.evidence == ChangeEvidence::none ? std::nullopt
                                                                    : std::optional{call.changes.by_path()}},
          {"changed_evidence", name_of(call.changes.evidence)},
          {"changed_count", call.changes.count},
          {"tests", name_of(call.tests)}};
}

Record full_record_of(const timeline::Entry& entry, std::string_view output) {
  auto record = record_of(entry);
  // Release 1 had these right after `understood`, and a script may read CSV's columns by number.
  record.insert(std::ranges::find(record, "commit_evidence", &Record::value_type::first),
                {{"arguments", entry.call.arguments}, {"input", entry.call.input}, {"output", output}});
  return record;
}

Record record_of(const Commit& commit) {
  return {
      {"type", "commit"},          {"hash", commit.hash},           {"time", commit.time},
      {"repo", commit.repo},       {"subject", commit.subject},     {"author", commit.author},
      {"made_by", commit.made_by}, {"reachable", commit.reachable}, {"rewritten_as", commit.rewritten_as}};
}

Record record_of(const timeline::LineReport& report) {
  return {{"type", "line"},
          {"path", report.path},
          {"line", report.number},
          {"text", report.text},
          {"commit", report.commit ? report.commit->hash : ""},
          {"call", report.writer ? std::optional{report.writer->call.id} : std::nullopt}};
}

Record record_of(const Gap& gap) {
  return {{"type", "gap"}, {"time", gap.time}, {"reason", gap.reason}, {"session", gap.session}};
}

Record record_of(const report::CommandGroup& group) {
  return {{"type", "group"},
          {"command", group.command},
          {"calls", group.calls},
          {"failed", group.failed},
          {"sessions", group.sessions},
          {"newest_id", group.newest},
          {"last_line", group.last_line},
          {"last_line_calls", group.last_line_calls}};
}

Record record_of(const report::SessionSummary& summary) {
  const auto& session = summary.session;
  return {{"type", "session"},
          {"session", session.id},
          {"agent", session.agent},
          {"started", session.first},
          {"ended", session.last},
          {"repo", session.repo},
          {"cwd", session.cwd},
          {"prompt", summary.first_prompt},
          {"prompts", summary.prompts},
          {"calls", summary.calls},
          {"commands", summary.commands},
          {"failed", summary.failed},
          {"flagged", summary.flagged},
          {"commits", summary.commits},
          {"permission_modes", summary.permission_modes},
          {"sandboxes", summary.sandboxes},
          {"sources", session.sources},
          {"partial", !report::doubt_about(session).empty()},
          {"partial_reason", report::doubt_about(session)},
          {"host", session.host},
          {"running", timeline::is_live(session, now())},
          {"closed", session.ended()},
          {"resume", agents::resume_command(session)},
          {"title", summary.title}};
}

std::string to_json(const Record& record) {
  JsonWriter object;
  for (const auto& field : record) {
    std::visit(
        [&]<typename Type>(const Type& value) {
          if constexpr (std::is_same_v<Type, std::monostate>) {
            object.add_raw(field.first, "null");
          } else if constexpr (std::is_same_v<Type, std::vector<FileChange>>) {
            object.add_raw(field.first, json_of(value));
          } else {
            object.add(field.first, value);
          }
        },
        static_cast<const Value::variant&>(field.second));
  }
  return object.finish();
}

RecordWriter::RecordWriter(Terminal& out, OutputFormat chosen, const Record& sample)
    : m_out(out), m_format(chosen), m_columns(sample.size()) {
  if (chosen == OutputFormat::csv) {
    Strings names;
    for (const auto& field : sample) {
      names.emplace_back(field.first);
    }
    out.line(join(names, ","));
  }
}

void RecordWriter::write(const Record& record) {
  if (m_format == OutputFormat::jsonl) {
    m_out.line(to_json(record));
  } else if (m_format == OutputFormat::json) {
    m_out.write(m_started ? ",\n" : "[\n");
    m_started = true;
    m_out.write(to_json(record));
  } else if (record.size() == m_columns) {
    Strings cells;
    for (const auto& field : record) {
      cells.push_back(csv_cell(field.second));
    }
    m_out.line(join(cells, ","));
  }
}

void RecordWriter::finish() {
  if (m_format == OutputFormat::json) {
    m_out.line(m_started ? "\n]" : "[]");
  }
}

} // namespace cmdwake::render
