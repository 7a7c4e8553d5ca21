#include "cmdwake/cli/workspace.hpp"

#include "cmdwake/cli/messages.hpp"
#include "cmdwake/record/recorder.hpp"
#include "cmdwake/review/assess.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::cli {

Workspace::Workspace(const Arguments& arguments)
    : config(load_config()), store_file(store_path(arguments.text("--db"))) {
  for (const auto& id : config.muted_rules) {
    if (std::ranges::count(review::rules(), id, &review::Rule::id) == 0) {
      config.problems.push_back(format("{}: muted_rules names \"{}\", which is no rule", config_path(), id));
    }
  }
  std::ranges::for_each(config.problems, note);
  if (const auto waiting = record::Recorder{store_file, config, 100ms}.drain(store::k_hook_patience);
      waiting > 0) {
    note(format("{} in the spool, and left out here: the store is locked or cannot be written.",
                waiting == 1 ? "1 event waits" : format("{} events wait", waiting)));
  }
}

void Workspace::require_store() const {
  if (const auto file = File::open_regular(store_file);
      !path_exists(store_file) || (file && file.size() == 0)) {
    throw Error{"there is no store at " + store_file, "nothing has been recorded there, or it was deleted",
                "name another with --db, or start with `cmdwake install` and `cmdwake import`"};
  }
}

} // namespace cmdwake::cli
