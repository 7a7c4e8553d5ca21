#include "cmdwake/cli/erasing.hpp"

#include "cmdwake/cli/messages.hpp"
#include "cmdwake/util/format.hpp"

#include <cstdio>
#include <limits>

namespace cmdwake::cli {
namespace {

void print_other_copies(Workspace& workspace) {
  const auto& mirror = workspace.config.mirror;
  auto copies = mirror.empty() ? "any mirror" : "the mirror " + mirror;
  copies += ", exports, review pages, backups of the store";
  if (const auto lost_log = store::lost_log_file(workspace.store_file); path_exists(lost_log)) {
    copies += ", " + lost_log;
  }
  workspace.out.paragraph(
      "",
      render::one_line(format("Out of reach: {}, and the agents' own transcripts and rollouts.", copies)));
}

// Returns why erased text is still in the files; empty if it is not.
std::string finish_erasure(store::Writer& writer) {
  try {
    return writer.finish_erasure(10s) ? "" : "another program is reading the store";
  } catch (const Error& error) {
    return error.what();
  }
}

void fail_for(const std::string& obstacle) {
  if (!obstacle.empty()) {
    throw Error{"the erased text is still in the store's files", obstacle,
                "mend that, and run `cmdwake rebuild` to rewrite them"};
  }
}

} // namespace

bool agreed(Workspace& workspace, const Arguments& arguments, const std::string& plan) {
  auto& out = workspace.out;
  out.paragraph("", render::one_line(plan));
  out.flush();
  if (arguments.has("--yes") || confirm("This cannot be undone. Go ahead?")) {
    return true;
  }
  out.line("Nothing was changed.");
  return false;
}

void require_earlier_erasures_finished(const Workspace& workspace) {
  if (store::has_unfinished_erasure(store::Store{workspace.store_file}.database())) {
    store::Writer writer{workspace.store_file, store::k_command_patience};
    writer.commit();
    fail_for(finish_erasure(writer));
  }
}

void erase_and_compact(Workspace& workspace, const std::function<std::string(store::Writer&)>& erase) {
  record::Recorder recorder{workspace.store_file, workspace.config, 1s};
  recorder.drain(store::k_command_patience);
  std::string success;
  std::string obstacle;
  std::vector<Event> erasures;
  {
    store::Writer writer{workspace.store_file, store::k_command_patience};
    const auto head = writer.journal().head().seq;
    success = erase(writer);
    writer.journal().scan(head, std::numeric_limits<std::int64_t>::max(),
                          [&](const store::JournalRow& row) { erasures.push_back(row.event()); });
    writer.commit();
    obstacle = finish_erasure(writer);
  }
  for (const auto& erasure : erasures) {
    recorder.mirror().send(erasure);
  }
  // Store what hooks spooled meanwhile, and send the chain's new head to the mirror.
  recorder.spool().remove_unfinished();
  recorder.drain(store::k_command_patience);
  record::Recorder::Transaction{recorder, store::k_command_patience}.commit(true);
  fail_for(obstacle);
  workspace.out.line(success);
  print_other_copies(workspace);
  workspace.out.flush();
}

} // namespace cmdwake::cli
