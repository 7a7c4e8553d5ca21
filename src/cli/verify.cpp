#include "cmdwake/store/verify.hpp"

#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/record/comparison.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::cli {
namespace {

using render::one_line;
using render::Style;

struct Outside {
  Strings faults;
  Strings notes;
  Seq vouched = 0;
};

Outside check_outside(const Arguments& arguments, const std::vector<store::Head>& anchors,
                      store::Store& store) {
  Outside result;
  for (const auto& anchor : anchors) {
    const auto fault = store::check_head(store, anchor);
    if (fault.empty()) {
      result.notes.push_back(format("The chain passes through the anchor at event {}.", anchor.seq));
      result.vouched = std::max(result.vouched, anchor.seq);
    } else {
      result.faults.push_back("by the anchor, " + fault);
    }
  }
  for (const auto& path : arguments.all("--against")) {
    const auto found = record::compare_with(path, store, render::progress_line("Comparing"));
    result.faults.insert(result.faults.end(), found.faults.begin(), found.faults.end());
    result.notes.push_back(format("Compared with {} and {} in {}{}.", counted(found.events, "event"),
                                  counted(found.heads, "head"), path,
                                  found.unreadable == 0 ? ""
                                                        : format(", of which {} could not be read",
                                                                 counted(found.unreadable, "more record"))));
    result.vouched = std::max(result.vouched, found.vouched);
  }
  return result;
}

std::string unproved(Seq vouched, Seq last) {
  if (vouched == 0) {
    return "Not proved: that the tail was not cut, or the whole chain made anew, which anyone who can write "
           "the store can do. Keep the head where the agent cannot reach it, and "
           "check it later with --anchor, or check a mirror with --against.";
  }
  return format("Not proved: {}that hooks saw everything that ran.",
                vouched < last ? format("that the events after {} are the original ones, or ", vouched)
                               : "that no later events were cut off, or ");
}

int run_verify(const Arguments& arguments) {
  std::vector<store::Head> anchors;
  for (const auto& text : arguments.all("--anchor")) {
    const auto head = store::Head::parse(text);
    if (!head) {
      throw Error{"cannot use --anchor " + text, "it is not SEQ:HASH",
                  "give a head in full, as `cmdwake verify` printed it"};
    }
    anchors.push_back(*head);
  }
  Workspace workspace{arguments};
  auto& out = workspace.out;
  // With something to compare against, a store that is gone is a finding.
  if (anchors.empty() && !arguments.has("--against")) {
    workspace.require_store();
  }

  store::Verdict verdict;
  Outside outside;
  try {
    store::Store store{workspace.store_file};
    verdict = store::verify(store, render::progress_line("Verifying"));
    outside = check_outside(arguments, anchors, store);
  } catch (const store::StoreError& error) {
    if (error.kind() != store::StoreError::Kind::damaged) {
      throw;
    }
    verdict.journal_sound = false;
    add_unique(verdict.faults, verdict.faults.empty() ? error.what() : "");
  }

  const bool sound = verdict.faults.empty() && outside.faults.empty();
  for (const auto* faults : {&verdict.faults, &outside.faults}) {
    std::ranges::for_each(
        *faults, [&](const std::string& fault) { out.paragraph("FAILED: ", one_line(fault), Style::red); });
  }
  if (sound) {
    out.paragraph(
        "",
        format("OK: {}. The file, the chain, the output, the derived tables and the search index agree.",
               counted(static_cast<std::uint64_t>(verdict.head.seq), "event")),
        Style::green);
  }
  if (verdict.head.seq > 0 || sound) {
    out.line("Head: " + verdict.head.text());
  }
  for (const auto& erasure : verdict.erasures) {
    out.paragraph(
        "Erasure: ",
        one_line(format("event {}, at {}: {}; it changed {}", erasure.seq, rfc3339(erasure.time),
                        erasure.reason, counted(static_cast<std::uint64_t>(erasure.events), "event"))));
  }
  std::ranges::for_each(outside.notes, [&](const std::string& text) { out.paragraph("", one_line(text)); });
  out.paragraph("",
                sound ? unproved(outside.vouched, verdict.head.seq)
                : verdict.journal_sound && outside.faults.empty()
                    ? "The journal itself is sound. Keep a copy (`cmdwake export --sqlite FILE`), then "
                      "`cmdwake rebuild` derives the rest again."
                    : "Keep the store as evidence. `cmdwake import --db NEW` of a mirror, an export or the "
                      "agents' logs makes a new one.",
                Style::faint);
  out.flush();
  return sound ? 0 : 1;
}

} // namespace

Command verify_command() {
  return {"verify",
          "Check that the record has not been changed",
          "It checks the SQLite file, the hash chain, the stored output, and that all that is derived "
          "follows from the journal, and prints the chain's head. "
          "A cut tail or a chain made anew shows only against a head or a copy that was kept elsewhere.",
          {{"--anchor", "SEQ:HASH", "A head that was noted earlier", "", true},
           {"--against", "FILE", "A mirror or an export, or - for stdin", "", true}},
          {"cmdwake verify", "cmdwake verify --against ci-job.jsonl"},
          run_verify};
}

} // namespace cmdwake::cli
