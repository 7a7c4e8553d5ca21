#pragma once

#include "cmdwake/model/session.hpp"
#include "cmdwake/render/terminal.hpp"
#include "cmdwake/report/aftermath.hpp"
#include "cmdwake/timeline/commit_report.hpp"
#include "cmdwake/timeline/line_report.hpp"

namespace cmdwake::render {

// What `show` says about a call, a commit or a line, for the terminal and for Markdown alike.

struct CallDetails {
  timeline::Entry entry;
  std::optional<Commit> commit;
  std::string output;
  std::optional<Session> session;
  std::string saved_log;        // the agent's own, if it is still there
  std::vector<Seq> overlapping; // the calls that may have made some of its changes
  Strings scripts;
  std::optional<report::Aftermath> aftermath;
};

struct Fact {
  std::string_view label; // empty if it goes on from the fact before
  std::string printable;
  Style style = Style::plain;
  bool is_code = false; // a path or a command
};

// None of them is empty.
std::vector<Fact> facts_of(const CallDetails& details);
std::vector<Fact> facts_of(const timeline::CommitReport& report);
// Recorded texts are cut to `width`.
std::vector<Fact> facts_of(const timeline::LineReport& report, std::size_t width);

// "calls 7, 9", or that there is none.
std::string writers_text(const timeline::ChangedFile& file, std::uint64_t unwatched_commands);
// Who may have changed the files that no call accounts for; empty if there are none.
std::string doubt_about_writers(std::span<const timeline::ChangedFile> files,
                                std::uint64_t unwatched_commands);

// The call's recorded texts, each with its title.
std::vector<std::pair<std::string_view, std::string>> texts_of(const CallDetails& details);

} // namespace cmdwake::render
