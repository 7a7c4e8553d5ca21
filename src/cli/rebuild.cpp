#include "cmdwake/cli/messages.hpp"
#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/store/upgrade.hpp"
#include "cmdwake/store/writer.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::cli {
namespace {

int run_rebuild(const Arguments& arguments) {
  Workspace workspace{arguments};
  workspace.require_store();
  store::Writer writer{workspace.store_file, store::k_command_patience};
  store::rebuild(writer.database(), render::progress_line("Rebuilding"));
  const auto calls = writer.tables().count_calls(0, std::numeric_limits<Seq>::max());
  const auto events = static_cast<std::uint64_t>(writer.journal().head().seq);
  writer.commit();
  workspace.remove_cache();
  if (!writer.compact()) {
    note("Another program is reading the store, so its files may still hold erased text.");
  }
  workspace.out.line(format("Derived {} from {}.", counted(calls, "call"), counted(events, "event")));
  workspace.out.flush();
  return 0;
}

} // namespace

Command rebuild_command() {
  return {"rebuild",
          "Derive the calls, sessions and search index again from the journal",
          "The journal is not changed, and calls keep their ids. The file is rewritten without its free "
          "pages. Hooks spool their events meanwhile.",
          {},
          {"cmdwake rebuild"},
          run_rebuild};
}

} // namespace cmdwake::cli
