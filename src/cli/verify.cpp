#include "cmdwake/store/verify.hpp"

#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/record/comparison.hpp"
#include "cmdwake/util/format.hpp"

namespace cmdwake::cli {
namespace {

using render::one_line;
using render::Style;

// What came of comparing the store with things kept outside it: anchors, mirrors and exports.
struct Outside {
  Strings faults;
  Strings erasures; // of what they vouch for
  Strings notes;
  bool erasures_accepted = false;
  Seq vouched = 0; // they prove that the events up to this one are unchanged
};

std::string describe(const record::Comparison& found, const std::string& path) {
  auto text = format("Compared with {} and {} in {}", counted(found.events, "event"),
                     counted(found.heads, "head"), path);
  if (found.unreadable > 0) {
    text += format(", of which {} could not be read", counted(found.unreadable, "more record"));
  }
  if (found.other_stores > 0) {
    text += format(". The lines of {} were passed over", counted(found.other_stores, "other store"));
  }
  return text + ".";
}

// An erasure excuses a change to older events, yet anyone who can write the store can add one.
void add_erasures_after(const std::vector<store::ErasureNote>& erasures, Seq anchor, Strings& found) {
  for (const auto& erasure : erasures) {
    if (erasure.last_seq > anchor && erasure.first_changed <= anchor) {
      add_unique(found,
                 format("the erasure in event {} is newer than the head {}, and changed events that it "
                        "vouches for, from event {} on. If nobody meant to scrub or prune at {}, the "
                        "record has been tampered with.",
                        erasure.seq, anchor, erasure.first_changed, rfc3339(erasure.time)));
    }
  }
}

Outside check_outside(const Arguments& arguments, const std::vector<store::ChainHead>& anchors,
                      const store::Verdict& verdict, store::Store& store) {
  Outside result{.erasures_accepted = arguments.has("--accept-erasures")};
  for (const auto& anchor : anchors) {
    const auto fault = store::check_head(store, anchor);
    if (fault.empty()) {
      result.notes.push_back(format("The chain passes through the anchor at event {}.", anchor.seq));
      result.vouched = std::max(result.vouched, anchor.seq);
      add_erasures_after(verdict.erasures, anchor.seq, result.erasures);
    } else {
      result.faults.push_back("by the anchor, " + fault);
    }
  }
  for (const auto& path : arguments.all("--against")) {
    const auto found = record::compare_with(path, store, render::progress_line("Comparing"));
    append(result.faults, found.faults);
    result.notes.push_back(describe(found, path));
    if (found.erased > 0) {
      result.erasures.push_back(format("{} holds more than the store of {}. Read there what was erased.",
                                       path, counted(found.erased, "event")));
    }
    result.vouched = std::max(result.vouched, found.vouched);
    add_erasures_after(verdict.erasures, found.vouched, result.erasures);
  }
  return result;
}

std::string unproved(Seq vouched, Seq last) {
  if (vouched == 0) {
    return "Not proved: that the tail was not cut, or the whole chain made anew, which anyone who can write "
           "the store can do. Keep the head where the agent cannot reach it, and "
           "check it later with --anchor, or check a mirror with --against.";
  }
  if (vouched < last) {
    return format(
        "Not proved: that the events after {} are the original ones, or that hooks saw everything that ran.",
        vouched);
  }
  return "Not proved: that no later events were cut off, or that hooks saw everything that ran.";
}

std::string next_step(const store::Verdict& verdict, const Outside& outside) {
  if (verdict.faults.empty() && outside.faults.empty()) {
    return "If you know that these erasures were meant, add --accept-erasures, and keep the new head. Anyone "
           "who can write the store can disguise a change as one.";
  }
  if (verdict.journal_sound && outside.faults.empty()) {
    return "The journal itself is sound. Keep a copy (`cmdwake export --sqlite FILE`), then "
           "`cmdwake rebuild` derives the rest again.";
  }
  return "Keep the store as evidence. `cmdwake import --db NEW` of a mirror, an export or the agents' logs "
         "makes a new one.";
}

std::vector<store::ChainHead> anchors_of(const Arguments& arguments) {
  std::vector<store::ChainHead> anchors;
  for (const auto& text : arguments.all("--anchor")) {
    const auto head = store::ChainHead::parse(text);
    if (!head) {
      throw Error{"cannot use --anchor " + text, "it is not SEQ:HASH",
                  "give a head in full, as `cmdwake verify` printed it"};
    }
    anchors.push_back(*head);
  }
  return anchors;
}

bool is_sound(const store::Verdict& verdict, const Outside& outside) {
  return verdict.faults.empty() && outside.faults.empty() &&
         (outside.erasures.empty() || outside.erasures_accepted);
}

void print_result(render::Terminal& out, const store::Verdict& verdict, const Outside& outside,
                  bool outdated) {
  const bool sound = is_sound(verdict, outside);
  for (const auto& fault : verdict.faults) {
    out.paragraph("FAILED: ", one_line(fault), Style::red);
  }
  for (const auto& fault : outside.faults) {
    out.paragraph("FAILED: ", one_line(fault), Style::red);
  }
  for (const auto& erasure : outside.erasures) {
    out.paragraph(outside.erasures_accepted ? "WARNING: " : "FAILED: ", one_line(erasure), Style::red);
  }
  if (sound) {
    const std::string_view checked =
        outdated ? "The file, the chain and the output agree; the rest is derived again when the store is "
                   "upgraded."
                 : "The file, the chain, the output, the derived tables and the search index agree.";
    const auto events = counted(static_cast<std::uint64_t>(verdict.head.seq), "event");
    out.paragraph("", format("OK: {}. {}", events, checked),
                  outside.erasures.empty() ? Style::green : Style::plain);
  }
  if (verdict.head.seq > 0 || sound) {
    out.line("Head: " + verdict.head.text());
  }
  for (const auto& erasure : verdict.erasures) {
    const auto text = format("event {}, at {}: {}; it changed {}", erasure.seq, rfc3339(erasure.time),
                             erasure.reason, counted(static_cast<std::uint64_t>(erasure.events), "event"));
    out.paragraph("Erasure: ", one_line(text));
  }
  for (const auto& text : outside.notes) {
    out.paragraph("", one_line(text));
  }
  out.paragraph("", sound ? unproved(outside.vouched, verdict.head.seq) : next_step(verdict, outside),
                Style::faint);
}

int run_verify(const Arguments& arguments) {
  const auto anchors = anchors_of(arguments);
  Workspace workspace{arguments};
  // With something to compare against, a store that is gone is a finding.
  if (anchors.empty() && !arguments.has("--against")) {
    workspace.require_store();
  }

  workspace.remove_cache(); // whoever can edit it could hide a finding
  store::Verdict verdict;
  Outside outside;
  bool outdated = false;
  try {
    store::Store store{workspace.store_file};
    verdict = store::verify(store, render::progress_line("Verifying"));
    outside = check_outside(arguments, anchors, verdict, store);
    outdated = store.is_outdated();
  } catch (const store::StoreError& error) {
    if (error.kind() != store::StoreError::Kind::damaged) {
      throw;
    }
    verdict.journal_sound = false;
    if (verdict.faults.empty()) {
      verdict.faults.emplace_back(error.what());
    }
  }
  print_result(workspace.out, verdict, outside, outdated);
  workspace.out.flush();
  return is_sound(verdict, outside) ? 0 : 1;
}

} // namespace

Command verify_command() {
  return {"verify",
          "Check that the record has not been changed",
          "It checks the SQLite file, the hash chain, the stored output, and that all that is derived "
          "follows from the journal, and prints the chain's head. "
          "A cut tail or a chain made anew shows only against a head or a copy that was kept elsewhere. It "
          "also removes the cache, so that later answers rest on the record alone.",
          {{"--anchor", "SEQ:HASH", "A head that was noted earlier", "", true},
           {"--against", "FILE", "A mirror or an export, or - for stdin", "", true},
           {"--accept-erasures", "", "Only warn if a scrub or a prune has changed what those vouch for"}},
          {"cmdwake verify", "cmdwake verify --against ci-job.jsonl"},
          run_verify};
}

} // namespace cmdwake::cli
