#include "cmdwake/cli/filters.hpp"
#include "cmdwake/cli/messages.hpp"
#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/model/event_json.hpp"
#include "cmdwake/timeline/export_scope.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

namespace cmdwake::cli {
namespace {

std::string line_for(const store::JournalRow& row, const std::string& host) {
  // Written anew rather than copied, so that an edited store cannot put anything but JSON here.
  const auto event = row.event();
  auto record = portable_header(event.key, event.time, event.kind_name());
  record.add("seq", row.seq)
      .add("hash", to_hex(row.hash))
      .add("exported_by", host)
      .add_raw("body", row.body.empty() ? "null" : encode_body(event));
  if (!event.output.empty()) {
    record.add("output", event.output);
  }
  return record.finish();
}

void print_journal(store::Store& store, Seq after_seq, const std::optional<timeline::ExportScope>& scope,
                   render::Terminal& out) {
  constexpr std::int64_t k_batch = 1000;
  auto journal = store.journal();
  const auto last = journal.head().seq;
  const auto host = host_name();
  const auto progress = out.is_terminal() ? no_progress : render::progress_line("Exporting");
  auto seq = after_seq;
  while (seq < last) {
    std::string lines; // gathered first, so that a slow reader does not keep a transaction open
    seq = journal.scan(seq, k_batch, [&](const store::JournalRow& row) {
      if (!scope || scope->includes(row)) {
        lines.append(line_for(row, host)).append("\n");
      }
    });
    out.write(lines);
    progress(static_cast<std::uint64_t>(seq), static_cast<std::uint64_t>(last));
  }
  out.flush();
  if (after_seq > last) {
    note(format("The journal ends at event {}, before --after {}: it was cut, or this is another store.",
                last, after_seq));
  }
}

int run_export(const Arguments& arguments) {
  Workspace workspace{arguments};
  workspace.out.stop_when_reader_goes();
  workspace.require_store();
  store::Store store{workspace.store_file};
  const auto options = scope_options();
  const bool is_narrowed =
      std::ranges::any_of(options, [&](const Option& option) { return arguments.has(option.name); });
  if (arguments.has("--sqlite")) {
    if (arguments.has("--after") || is_narrowed) {
      throw Error{arguments.has("--after") ? "cannot use --after" : "cannot use a filter",
                  "--sqlite copies the whole store", "give one of the two"};
    }
    store.copy_to(real_path(arguments.text("--sqlite")));
    note(format("Copied the store to {}; `--db` reads it.", arguments.text("--sqlite")));
    return 0;
  }
  std::optional<timeline::ExportScope> scope;
  if (is_narrowed) {
    timeline::Timeline timeline{store, workspace.config, render::progress_line("Reading")};
    scope.emplace(scope_of(arguments, store), timeline);
  }
  print_journal(store, static_cast<Seq>(arguments.number("--after").value_or(0)), scope, workspace.out);
  if (scope) {
    note(format("The filters let through {} of {}.", counted(scope->calls(), "call"),
                counted(scope->sessions(), "session")));
  }
  return 0;
}

} // namespace

Command export_command() {
  auto options = scope_options();
  options.push_back({"--after", "SEQ", "Only the events after this number"});
  options.push_back({"--sqlite", "FILE", "Write a complete copy of the store to this new file instead"});
  return {
      "export",
      "Print the record as JSON Lines, or copy the store safely",
      "`cmdwake import` reads the lines on another machine, and keeps their host names. With filters they "
      "hold "
      "only the matching calls, with their prompts and commits. `cmdwake verify --against` checks a store "
      "against the lines. Do not copy a store with cp: its newest events may still be in the file beside it.",
      std::move(options),
      {"cmdwake export > ci-job.jsonl", "cmdwake export --repo . --since monday > incident.jsonl",
       "cmdwake export --after 20", "cmdwake export --sqlite backup.db"},
      run_export};
}

} // namespace cmdwake::cli
