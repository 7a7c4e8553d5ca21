#pragma once

#include "cmdwake/git/repository.hpp"
#include "cmdwake/model/commit.hpp"
#include "cmdwake/render/terminal.hpp"
#include "cmdwake/timeline/entry.hpp"

// The ways of saying things that several views share. All results are safe to print.
namespace cmdwake::render {

// "ok", "exit 1", "denied" and so on; at most eight columns for usual exit codes.
std::string outcome_text(Outcome outcome, std::optional<std::int64_t> exit_code, bool background = false);
std::string outcome_text(const timeline::Entry& entry); // also "running"
// The same where there is room, with who refused.
std::string outcome_in_words(const timeline::Entry& entry);
Style outcome_style(Outcome outcome);
Style severity_style(rules::Severity severity);

// With a tilde if the link to the commit is an estimate; "-" if there is no hash.
std::string short_hash(std::string_view hash, bool estimated = false);
std::string date_of(Time time);
std::string date_and_time(Time time);
// "Fri 25 Dec 2026 (UTC)".
std::string day_heading(Time time);
std::string place_text(std::string_view path);
// Also in a pipe, where nothing else is cut.
inline constexpr std::size_t k_widest_title = 120;
// In quotes, and cut to fit.
std::string in_quotes(std::string_view title, std::size_t width = k_widest_title);
// The task in quotes, followed by the reply such as "yes" that the call came after, if it did.
std::string task_text(const timeline::Entry& entry, std::size_t width);
// A session's unique prefix; "-" for calls of no known session.
std::string session_label(std::string_view prefix);
// Why no call is listed for `commits`, which is a hash or a count.
std::string untraced_warning(std::string_view commits);
// "rewritten or dropped, now abc1234" and the like; empty for a commit that a branch leads to.
std::string fate_of(const Commit& commit);
// How sure a call's link to its commit is, as a clause.
std::string_view evidence_text(CommitEvidence evidence);
// "a, b and 3 more": the first `count` of the items, which stand for `total`.
std::string some_of(const Strings& items, std::size_t count, std::uint64_t total);
inline constexpr std::size_t k_few = 8;
std::string first_few(const Strings& items);
// "call 7", "calls 7, 9, 12 and 3 more".
std::string calls_text(const std::vector<Seq>& calls, std::size_t count = 3);
// Reading, searching and the agent's own lists are most calls, and say least about what was done.
bool is_routine(const timeline::Entry& entry);
// "looks like requests", "indirect" and so on.
Strings notes_on_package(const packages::Package& package);
// " (3 times)"; empty for once.
std::string times_text(std::uint64_t times);
// "`subject` may be only partly recorded: `reason`."
std::string partly_recorded(std::string_view subject, std::string_view reason);

} // namespace cmdwake::render
