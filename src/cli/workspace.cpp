#include "cmdwake/cli/workspace.hpp"

#include "cmdwake/cli/messages.hpp"
#include "cmdwake/record/recorder.hpp"
#include "cmdwake/rules/assess.hpp"
#include "cmdwake/store/cache.hpp"
#include "cmdwake/store/files.hpp"
#include "cmdwake/store/upgrade.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::cli {

namespace {

// Tells of spooled events that the command will not see. If the spool was `drained`, the events in it came
// after the command began, and are not worth a word. Returns whether there are any.
bool note_backlog(const std::string& store_file, bool drained) {
  try {
    const auto backlog = store::Spool{store_file}.backlog();
    if (backlog.events > 0 && !drained) {
      note(format("{} in the spool, and left out here: the store is locked or cannot be written.",
                  backlog.events == 1 ? "1 event waits" : format("{} events wait", backlog.events)));
    }
    if (backlog.unreadable_files > 0) {
      note(format("Left out {} in {} that cannot be read; another user or a later release wrote there.",
                  counted(backlog.unreadable_files, "file"), store::spool_folder(store_file)));
    }
    return (backlog.events > 0 && !drained) || backlog.unreadable_files > 0;
  } catch (const Error& error) {
    report(error);
    return true;
  }
}

} // namespace

Workspace::Workspace(const Arguments& arguments)
    : config(load_config()), store_file(store_path(arguments.text("--db"))) {
  rules::check_rule_ids(config);
  for (const auto& problem : config.problems) {
    note(problem);
  }
  if (arguments.declares("--no-pager") && !arguments.has("--no-pager")) {
    const bool never_ends = arguments.declares("--follow") && arguments.has("--follow");
    if (!never_ends) {
      out.use_pager();
    }
  }
  bool drained = true;
  try {
    store::upgrade(store_file, render::progress_line("Upgrading the store"));
    record::Recorder{store_file, config, 100ms}.drain(store::k_hook_patience, Deadline{24h},
                                                      render::progress_line("Storing spooled events"));
  } catch (const Error&) {
    drained = false; // the store may still be readable; if not, the command will say why
  }
  lacks_spooled_events = note_backlog(store_file, drained);
}

void Workspace::remove_cache() const {
  if (!store::remove_cache(store_file)) {
    note(format("{} could not be removed, and is not checked. Questions answer from it until it is.",
                store::cache_file(store_file)));
  }
}

void Workspace::require_store() const {
  const auto file = File::open_regular(store_file);
  const bool is_empty = file && file.size() == 0;
  if (!path_exists(store_file) || is_empty) {
    throw Error{"there is no store at " + store_file, "nothing has been recorded there, or it was deleted",
                "name another with --db, or start with `cmdwake install` and `cmdwake import`"};
  }
}

} // namespace cmdwake::cli
