#include "cmdwake/record/difference.hpp"

#include "cmdwake/merge/identity.hpp"
#include "cmdwake/model/event_json.hpp"
#include "cmdwake/record/mirror.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/text.hpp"

#include <algorithm>
#include <set>

namespace cmdwake::record {
namespace {

using Kind = Difference::Kind;

Kind compare_texts(std::string_view stored, std::string_view copy) {
  if (stored == copy) {
    return Kind::none;
  }
  const bool was_cut = copy.ends_with(k_cut_for_syslog);
  if (was_cut) {
    copy.remove_suffix(k_cut_for_syslog.size());
    if (stored.starts_with(copy)) {
      return Kind::none;
    }
    // Behind a mask, the two no longer run side by side.
    const auto mask = stored.find(k_mask_start);
    return mask != npos && copy.starts_with(stored.substr(0, mask)) ? Kind::erased : Kind::changed;
  }
  const bool may_be_scrubbed = contains(stored, k_mask_start) && merge::could_have_become(copy, stored);
  return may_be_scrubbed ? Kind::erased : Kind::changed;
}

Kind compare_values(Json stored, Json copy, bool copy_was_shortened) {
  if (stored.is_string() && copy.is_string()) {
    return compare_texts(stored.text(), copy.text());
  }
  if (!stored.is_array()) {
    return stored.dump() == copy.dump() ? Kind::none : Kind::changed;
  }
  const auto sent_count = copy.is_array() ? copy.size() : 0;
  if (sent_count > stored.size() || (sent_count < stored.size() && !copy_was_shortened)) {
    return Kind::changed;
  }
  auto worst = Kind::none;
  auto kept = stored.items().begin();
  for (const auto sent : copy.items()) {
    worst = std::max(worst, compare_values(*kept++, sent, false));
  }
  return worst;
}

Difference compare_bodies(const Event& stored, const Event& copy) {
  const auto stored_body = encode_body(stored);
  const auto copy_body = encode_body(copy);
  if (stored_body == copy_body) {
    return {};
  }
  const JsonDocument kept{stored_body};
  const JsonDocument sent{copy_body};
  std::set<std::string_view> fields;
  for (const auto body : {kept.root(), sent.root()}) {
    for (const auto& [name, value] : body.members()) {
      fields.insert(name);
    }
  }
  fields.erase("repeats"); // the store adds it, after the mirror was told
  // An event that is too long for syslog is marked as opaque, and may lose the end of a list.
  const bool shortened = copy.opaque && stored_body.size() > k_max_syslog_message / 2;
  if (shortened) {
    fields.erase("opaque");
  }
  Difference difference;
  for (const auto field : fields) {
    if (const auto kind = compare_values(kept.root()[field], sent.root()[field], shortened);
        kind > difference.kind) {
      difference = {kind, std::string{field}};
    }
  }
  return difference;
}

} // namespace

Difference difference_between(const store::Remains& stored, const Event& copy) {
  if (stored.event.kind_name() != copy.kind_name()) {
    return {Kind::changed, "kind"};
  }
  if (stored.event.time != copy.time) {
    return {Kind::changed, "time"};
  }
  if (stored.pruned) {
    return {Kind::erased, {}};
  }
  auto difference = compare_bodies(stored.event, copy);
  if (copy.output.empty()) { // as in a mirror
    return difference;
  }
  const bool output_was_pruned = stored.erased && stored.event.output.empty();
  const auto output = output_was_pruned ? Kind::erased : compare_texts(stored.event.output, copy.output);
  if (output > difference.kind) {
    difference = {output, "output"};
  }
  return difference;
}

} // namespace cmdwake::record
