#include "cmdwake/record/comparison.hpp"

#include "cmdwake/record/log_files.hpp"
#include "cmdwake/store/spool.hpp"
#include "cmdwake/store/verify.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"

namespace cmdwake::record {
namespace {

// A text may have been scrubbed since, or cut on its way to syslog.
bool says_the_same(const Event& stored, const Event& copy) {
  const auto same = [&](const std::string& kept, const std::string& sent) {
    return kept == sent || copy.opaque || contains(kept, "[redacted:scrubbed]");
  };
  return stored.kind == copy.kind && same(stored.command, copy.command) && same(stored.text, copy.text) &&
         same(join(stored.targets, "\n"), join(copy.targets, "\n"));
}

std::string describe(const Event& event) {
  const auto& text = event.command.empty() ? event.text : event.command;
  return format("{} of {}{}", name_of(event.kind), rfc3339(event.time),
                text.empty() ? "" : format(": {}", head_of(text, 200)));
}

} // namespace

Comparison compare_with(const std::string& path, store::Store& store, const Progress& progress) {
  Comparison result;
  std::string head_fault;
  std::string first_missing;
  std::string first_changed;
  std::set<std::string> spooled;
  for (const auto& file : store::Spool{store.path()}.files()) {
    std::ranges::transform(store::Spool::read(file), std::inserter(spooled, spooled.end()), &Event::key);
  }

  const auto file = open_log({path});
  sources::Reader reader{{.name = path, .chosen = false}};
  std::uint64_t done = 0;
  read_log(file, path, reader, [&](std::size_t size) {
    const store::Snapshot snapshot{store.database()};
    for (const auto& text : reader.take_heads()) {
      const auto head = store::Head::parse(text);
      const auto fault = head ? store::check_head(store, *head) : "it holds a head that is not SEQ:HASH";
      result.vouched = head && fault.empty() ? std::max(result.vouched, head->seq) : result.vouched;
      head_fault = head_fault.empty() ? fault : head_fault;
      ++result.heads;
    }
    auto journal = store.journal();
    for (const auto& event : reader.take_events()) {
      result.events += event.copied ? 1 : 0;
      if (!event.copied || spooled.contains(event.key)) {
        continue;
      }
      if (const auto stored = journal.event_with_key(event.key)) {
        first_changed =
            first_changed.empty() && !says_the_same(*stored, event) ? describe(event) : first_changed;
      } else if (!journal.has_key(event.key) && result.missing++ == 0) {
        first_missing = describe(event);
      }
    }
    progress(done += size, file.size());
  });
  if (result.events == 0 && result.heads == 0) {
    throw Error{"cannot compare with " + path,
                reader.tally().records == 0 ? reader.why_nothing() : "it holds none of cmdwake's own records",
                "give a mirror, or the output of `cmdwake export`"};
  }
  result.unreadable = reader.tally().unreadable;
  add_unique(result.faults, head_fault.empty() ? "" : format("by {}, {}", path, head_fault));
  add_unique(result.faults, result.missing == 0
                                ? ""
                                : format("the store lacks {} that {} holds; the first is the {}",
                                         counted(result.missing, "event"), path, first_missing));
  add_unique(result.faults,
             first_changed.empty()
                 ? ""
                 : format("an event differs from its copy in {}, which is the {}", path, first_changed));
  return result;
}

} // namespace cmdwake::record
