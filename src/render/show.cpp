#include "cmdwake/render/phrases.hpp"
#include "cmdwake/render/views.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::render {
namespace {

constexpr std::size_t k_label_width = 13;

void print_field(Terminal& out, std::string_view label, const std::string& printable,
                 Style style = Style::plain) {
  if (!printable.empty()) {
    out.line(out.styled(Style::faint, padded(std::string{label}, k_label_width)) +
             out.styled(style, printable));
  }
}

// The margin keeps recorded lines from passing for ours.
void print_block(Terminal& out, std::string_view title, std::string_view text) {
  if (!text.empty()) {
    out.line();
    out.line(out.styled(Style::bold, title));
    out.line(block(text, out.styled(Style::faint, "  │ ")));
  }
}

std::string full_time(Time time) {
  return format_local(time, "%a %d %b %Y %H:%M:%S %Z");
}

std::string ending_of(const Call& call) {
  Strings parts{std::string{name_of(call.outcome)}};
  add_unique(parts, call.exit_code ? format("exit code {}", *call.exit_code) : "");
  add_unique(parts,
             call.duration_ms ? format("{:.2f} s", static_cast<double>(*call.duration_ms) / 1000) : "");
  add_unique(parts, call.background ? "in the background" : "");
  return join(parts, ", ");
}

} // namespace

void print_call(Terminal& out, const timeline::Entry& entry, const std::optional<Commit>& commit,
                std::string_view output) {
  const auto& call = entry.call;
  out.line(out.styled(Style::bold, format("Call {}: {}", call.id, one_line(call.tool))));
  print_field(out, "Time", full_time(call.time) + (call.time_estimated ? " (estimated)" : ""));
  print_field(out, "Outcome", ending_of(call), outcome_style(call.outcome));
  print_field(out, "Description", one_line(call.description));
  print_field(out, "Session",
              one_line(format("{} {}{}", call.agent, call.session,
                              call.subagent.empty() ? "" : ", sub-agent " + call.subagent)));
  print_field(out, "Host", one_line(call.host));
  print_field(out, "Folder", place_text(call.cwd));
  print_field(out, "Repository",
              call.repo.empty()
                  ? ""
                  : place_text(call.repo) + (call.branch.empty() ? "" : ", branch " + one_line(call.branch)));
  if (commit) {
    print_field(out, "Commit",
                format("{}  {}{}{}", short_hash(commit->hash), one_line(commit->subject),
                       commit->reachable == false ? " (rewritten or dropped)" : "",
                       entry.commit_estimated ? " (estimated from clocks)" : ""),
                Style::yellow);
  } else if (!call.repo.empty()) {
    print_field(out, "Commit", "none yet");
  }
  print_field(out, "Permissions", one_line(call.permission_mode));
  print_field(out, "Sandbox",
              one_line(call.sandbox + (entry.network.empty() ? "" : ", network " + entry.network)));
  print_field(out, "Sources", one_line(join(call.sources, ", ")));
  print_field(out, "Note",
              call.understood ? "" : "the command was not fully understood, so findings may be missing");
  std::string_view label = "Names";
  for (const auto& target : entry.assessment.targets) {
    print_field(out, std::exchange(label, ""), place_text(target));
  }
  label = "Findings";
  for (const auto& [rule, message] : entry.assessment.findings) {
    print_field(out, std::exchange(label, ""),
                format("{} ({}, {})", one_line(message), rule->id, name_of(rule->severity)),
                severity_style(rule->severity));
  }
  print_block(out, "Prompt", entry.prompt);
  print_block(out, "Command", call.command);
  print_block(out, "Arguments", call.arguments);
  print_block(out, "Typed into it", call.input);
  print_block(out, "Output", output);
}

void print_commit(Terminal& out, Table& table, const Commit& commit, const Strings& files,
                  const std::vector<Contribution>& contributions) {
  constexpr std::size_t k_max_files = 20;
  out.line(
      out.styled(Style::bold, format("Commit {}: {}", short_hash(commit.hash), one_line(commit.subject))));
  print_field(out, "Hash",
              one_line(commit.hash) + (commit.reachable == false ? " (rewritten or dropped)" : ""));
  print_field(out, "Time", full_time(commit.time));
  print_field(out, "Author", one_line(commit.author));
  print_field(out, "Repository", place_text(commit.repo));
  print_field(out, "Made by", commit.made_by ? format("call {}", *commit.made_by) : "");
  for (std::size_t i = 0; i < std::min(files.size(), k_max_files + 1); ++i) {
    print_field(out, i == 0 ? "Files" : "",
                i == k_max_files ? format("and {} more", files.size() - i) : one_line(files[i]));
  }

  for (const auto& [entries, written] : contributions) {
    const auto& first = entries.front().call;
    out.line();
    out.line(out.styled(Style::cyan, one_line(format("{} {}", first.agent, first.session))));
    out.paragraph("",
                  format("From {}; {}", date_and_time(first.time),
                         written.empty() ? "named none of its files in a write"
                                         : "wrote " + one_line(join(written, ", "))),
                  Style::faint);
    std::optional<Seq> prompt;
    for (const auto& entry : entries) {
      if (std::exchange(prompt, entry.prompt_id) != entry.prompt_id && !entry.prompt.empty()) {
        out.line("   " + quoted(entry.prompt, out.room_after(3)));
      }
      table.print_row(entry);
    }
  }
}

} // namespace cmdwake::render
