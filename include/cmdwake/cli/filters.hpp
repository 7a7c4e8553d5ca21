#pragma once

#include "cmdwake/cli/command.hpp"
#include "cmdwake/render/records.hpp"
#include "cmdwake/timeline/timeline.hpp"

// The filters that `query`, `sessions`, `packages` and `review` share.
namespace cmdwake::cli {

// --since, --until, --session and --repo, which `export` has too.
std::vector<Option> scope_options();
store::CallFilter scope_of(const Arguments& arguments, store::Store& store);

Option no_pager_option();

// PATTERN, all filters, --format and --no-pager.
std::vector<Option> filter_options(std::string_view pattern_help, std::string_view more_formats = {});
render::OutputFormat format_of(const Arguments& arguments);

// The filters that were given, as they were typed; empty if none was.
std::string filters_given(const Arguments& arguments);
// The words that a suggested command needs in order to ask about the same calls in the same store. Those in
// the space-separated `except` are left out.
std::string options_for_hint(const Arguments& arguments, std::string_view except = {});

// Only --db, if it was given, with a space in front.
std::string store_option_of(const Arguments& arguments);

// It asks about the calls of every tool; `query` narrows that.
timeline::Question question_of(const Arguments& arguments, timeline::Timeline& timeline);

// The root of the work tree at --repo or else here, even if it is gone; empty if there is none here.
std::string repo_of(const Arguments& arguments, store::Store& store);

// Says on stderr why there is nothing to show, and what to try. `what` is a plural.
void explain_empty(std::string_view what, const Arguments& arguments, const timeline::Question& question,
                   timeline::Timeline& timeline);

// Says so on stderr if --db names no store. Returns whether it did.
bool note_missing_store(const Arguments& arguments, const store::Store& store);

void note_git_failures(timeline::Timeline& timeline);

} // namespace cmdwake::cli
