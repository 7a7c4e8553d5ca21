#include "cmdwake/render/html.hpp"

#include "cmdwake/render/coverage.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/records.hpp"
#include "cmdwake/util/colours.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/embedded.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"

// Writes what the scripts in src/render/page read. Unlike those of records.hpp, these fields are no contract.

namespace cmdwake::render {
namespace {

// Null fields are left out, to keep the page small.
void append_element(std::string& array, Record record) {
  std::erase_if(record,
                [](const auto& field) { return std::holds_alternative<std::monostate>(field.second); });
  if (!array.empty()) {
    array += ",\n";
  }
  array += to_json(record);
}

template <typename Items, typename ToRecord>
std::string json_array(const Items& items, ToRecord to_record) {
  std::string elements;
  for (const auto& item : items) {
    append_element(elements, to_record(item));
  }
  return format("[{}]", elements);
}

// The page keeps this machine's zone wherever it is read, so that it agrees with the sentence that opens it.
std::string local_time(Time time) {
  return format_local(time, "%Y-%m-%d %H:%M:%S %Z");
}

std::string zone_of(const report::Summary& summary) {
  const auto first = format_local(summary.first, "%Z");
  const auto last = format_local(summary.last, "%Z");
  return first == last ? last : format("{}/{}", first, last);
}

Record session_record(const report::SessionSummary* session) {
  auto record = record_of(*session);
  record.insert(record.end(), {{"label", session->label},
                               {"local", local_time(session->session.first)},
                               {"networks", session->networks},
                               {"asks_nobody", session->asks_nobody},
                               {"unconfined", session->unconfined}});
  return record;
}

Record finding_record(const rules::Finding& finding, Seq call) {
  return {{"call", call},
          {"rule", finding.rule->id},
          {"severity", name_of(finding.severity)},
          {"message", finding.message},
          {"cause", finding.cause},
          {"repeats", finding.repeats},
          {"begin", std::uint64_t{finding.part.begin}},
          {"end", std::uint64_t{finding.part.end}}};
}

Record group_record(const report::FindingGroup& group) {
  auto record = finding_record(group.finding, group.worst.call);
  record.emplace_back("reason", group.finding.rule->reason);
  return record;
}

Record package_record(const report::PackageGroup& group) {
  const auto& package = group.package;
  return {{"ecosystem", package.ecosystem},   {"name", package.name},           {"version", package.version},
          {"looks_like", package.looks_like}, {"requested", package.requested}, {"call", group.first.call}};
}

Record secret_record(const report::SecretGroup& group) {
  return {{"place", group.place},
          {"origin", origin_of(group)},
          {"names", names_of(group)},
          {"call", group.first.call}};
}

Record host_record(const report::HostGroup& host) {
  return {{"host", host.host},
          {"calls", host.calls},
          {"uploads", host.uploads},
          {"first_call", host.first_call},
          {"first_upload", host.first_upload},
          {"programs", host.programs}};
}

Record task_record(const report::TaskGroup& task) {
  return {{"call", task.first.call}, {"calls", task.first.times}, {"failed", task.failed},
          {"flagged", task.flagged}, {"files", task.files},       {"commits", task.commits}};
}

} // namespace

std::uint64_t Page::index_of_prompt(const std::string& prompt) {
  const auto [entry, is_new] = m_prompt_indexes.try_emplace(prompt, m_prompts.size());
  if (is_new) {
    m_prompts.push_back(prompt);
  }
  return entry->second;
}

void Page::on_call(const timeline::Entry& entry) {
  const auto& call = entry.call;
  auto record = full_record_of(entry, without_colours(m_output_of(call)));
  std::erase_if(record, [](const auto& field) {
    return listed(field.first, "time findings sources understood changed_evidence");
  });
  for (auto& [name, value] : record) {
    if (const auto* text = std::get_if<std::string>(&value); text != nullptr && listed(name, "prompt task")) {
      value = index_of_prompt(*text);
    }
  }
  record.emplace_back("title", index_of_prompt(entry.title()));
  record.emplace_back("local", local_time(call.time));
  if (call.outcome == Outcome::denied) {
    record.emplace_back("refusal", outcome_in_words(entry));
  }
  if (call.kind != ToolKind::shell) {
    record.emplace_back("action", entry.action());
  }
  append_element(m_items, std::move(record));
  for (const auto& finding : entry.assessment.findings) {
    append_element(m_findings, finding_record(finding, call.id));
  }
  for (const auto& read : entry.assessment.read_before) {
    append_element(m_reads, {{"call", call.id}, {"read_by", read.call}, {"source", read.name}});
  }
}

void Page::on_commit(const Commit& commit, bool /*opening*/) {
  append_element(m_items, record_of(commit));
}

void Page::on_gap(const Gap& gap) {
  auto record = record_of(gap);
  record.emplace_back("local", local_time(gap.time));
  append_element(m_items, std::move(record));
}

std::string Page::finish(const report::Summary& summary, std::string_view scope,
                         std::string_view why_empty) const {
  JsonWriter data;
  data.add("coverage", coverage_of(summary, scope)).add("doubts", doubts_about(summary));
  data.add("no_doubts", lack_of_doubts(summary)).add("left_out", left_out_of(summary));
  data.add("verdict", verdict_on(summary)).add("packages_in_short", packages_in_short(summary));
  data.add("only_flagged", summary.only_flagged).add("is_filtered", summary.is_filtered());
  data.add("limits", limits_of(summary)).add("why_empty", why_empty).add("zone", zone_of(summary));
  data.add_raw("sessions", json_array(report::least_restrained_first(summary.sessions), session_record));
  data.add_raw("groups", json_array(summary.findings, group_record));
  data.add_raw("packages", json_array(summary.packages, package_record));
  data.add_raw("secrets", json_array(summary.secrets, secret_record));
  data.add_raw("hosts", json_array(summary.hosts, host_record));
  data.add_raw("tasks", json_array(summary.tasks, task_record)).add("task_count", summary.task_count);
  data.add("prompts", m_prompts);
  data.add_raw("findings", format("[{}]", m_findings));
  data.add_raw("reads", format("[{}]", m_reads));
  data.add_raw("items", format("[{}]", m_items));
  const auto page = replace_all(embedded::review_page(), "@NONCE@", to_hex(random_bytes(16)));
  // Inside a script element only `<` can end the data early.
  return format("{}{}{}", before(page, "@DATA@"), replace_all(data.finish(), "<", "\\u003c"),
                after(page, "@DATA@"));
}

} // namespace cmdwake::render
