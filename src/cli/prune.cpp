#include "cmdwake/cli/erasing.hpp"
#include "cmdwake/render/phrases.hpp"
#include "cmdwake/store/erase.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/time_spec.hpp"

namespace cmdwake::cli {
namespace {

// The time that --before gives, but not later than now.
Time cutoff_of(const Arguments& arguments) {
  if (!arguments.has("--before")) {
    throw Error{"prune", "it needs --before", "give a time, as in `cmdwake prune --before 90d`"};
  }
  const auto text = lower(trim(arguments.text("--before")));
  const bool is_number_and_m = text.ends_with('m') && whole_integer(trim(text.substr(0, text.size() - 1)));
  if (is_number_and_m) {
    throw Error{"cannot use --before " + text, "m means minutes, and is too easily taken for months here",
                "write min for minutes, or give days, as in 90d"};
  }
  return std::min(parse_time_spec(arguments.text("--before"), now()).first, now());
}

int run_prune(const Arguments& arguments) {
  const auto before = cutoff_of(arguments);
  const bool output_only = arguments.has("--output-only");
  Workspace workspace{arguments};
  workspace.require_store();
  const auto plan = store::plan_prune(store::Store{workspace.store_file}.database(), before, output_only,
                                      render::progress_line("Looking"));
  const auto what = format("{}{} from before {}", output_only ? "the output of " : "",
                           counted(plan.events.size(), "event"), render::date_and_time(before));
  if (plan.events.empty()) {
    require_earlier_erasures_finished(workspace);
    workspace.out.line(format("There is no {} from before {}.", output_only ? "output" : "event",
                              render::date_and_time(before)));
    return 0;
  }
  if (!agreed(workspace, arguments,
              format("This erases {}. Their numbers, times and kinds stay, so that the chain still verifies. "
                     "What only installers' output told, such as versions, goes too.",
                     what))) {
    return 0;
  }
  erase_and_compact(workspace, [&](store::Writer& writer) {
    store::apply_prune(writer, plan, before, output_only, render::progress_line("Erasing"));
    return format("Erased {}.", what);
  });
  return 0;
}

} // namespace

Command prune_command() {
  return {"prune",
          "Erase old events, or only their output",
          "Nothing expires by itself. This asks first, and appends an erasure event, which `cmdwake verify` "
          "lists. Importing again does not bring erased text back.",
          {{"--before", "TIME", "Erase what happened before this time"},
           {"--output-only", "", "Keep the commands and prompts"},
           yes_option()},
          {"cmdwake prune --before 90d --output-only", "cmdwake prune --before 2026-01-01 --yes"},
          run_prune};
}

} // namespace cmdwake::cli
