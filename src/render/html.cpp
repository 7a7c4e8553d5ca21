#include "cmdwake/render/html.hpp"

#include "cmdwake/render/records.hpp"
#include "cmdwake/render/views.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/embedded.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"

namespace cmdwake::render {
namespace {

template <typename Items, typename ToRecord>
std::string json_array(const Items& items, ToRecord to_record) {
  Strings objects;
  std::ranges::transform(items, std::back_inserter(objects),
                         [&](const auto& item) { return to_json(to_record(item)); });
  return format("[{}]", join(objects, ","));
}

} // namespace

void Page::add(const std::string& json) {
  m_items.append(m_items.empty() ? "" : ",\n").append(json);
}

void Page::on_call(const timeline::Entry& entry) {
  auto record = full_record_of(entry, m_output_of(entry.call));
  Strings messages;
  std::ranges::transform(entry.assessment.findings, std::back_inserter(messages), [](const auto& finding) {
    return format("{} {}", finding.rule->id, finding.message);
  });
  record.emplace_back("messages", std::move(messages));
  record.emplace_back("action", entry.call.kind == ToolKind::shell ? "" : timeline::action_of(entry.call));
  std::erase_if(record,
                [](const auto& field) { return std::holds_alternative<std::monostate>(field.second); });
  add(to_json(record));
}

void Page::on_commit(const Commit& commit, bool opening) {
  auto record = record_of(commit);
  record.emplace_back("opening", opening);
  add(to_json(record));
}

void Page::on_gap(const Gap& gap) {
  add(to_json(record_of(gap)));
}

std::string Page::finish(const timeline::Summary& summary, std::string_view scope) const {
  JsonWriter data;
  data.add("coverage", coverage_of(summary, scope)).add("doubts", doubts_about(summary));
  data.add_raw(
      "rules", json_array(review::rules(), [](const review::Rule& rule) {
        return Record{{"id", rule.id}, {"severity", name_of(rule.severity)}, {"reason", rule.reason}};
      }));
  data.add_raw("sessions", json_array(summary.sessions, [](const timeline::SessionSummary& session) {
                 auto record = record_of(session);
                 record.insert(record.end(), {{"label", session.label}, {"networks", session.networks}});
                 return record;
               }));
  data.add_raw("findings", json_array(summary.findings, [](const timeline::FindingGroup& group) {
                 return Record{{"rule", group.finding.rule->id},
                               {"message", group.finding.message},
                               {"call", group.first.call},
                               {"times", group.first.times}};
               }));
  data.add_raw("packages", json_array(summary.packages, [](const timeline::PackageGroup& group) {
                 const auto& package = group.package;
                 return Record{{"ecosystem", package.ecosystem}, {"name", package.name},
                               {"version", package.version},     {"looks_like", package.looks_like},
                               {"requested", package.requested}, {"call", group.first.call}};
               }));
  data.add_raw("items", format("[{}]", m_items));

  const auto page = replace_all(embedded::review_page(), "@NONCE@", to_hex(random_bytes(16)));
  // Inside a script element only `<` can end the data early.
  return format("{}{}{}", before(page, "@DATA@"), replace_all(data.finish(), "<", "\\u003c"),
                after(page, "@DATA@"));
}

} // namespace cmdwake::render
